#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Write the OpenCL C programs, includes expanded, as a C table.

Usage: embed.py OUTPUT.c FILE...
"""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent


def expand(path: Path, seen: set[Path]) -> list[str]:
    """The lines of path, with each header in place of its first include."""
    seen.add(path)
    name = path.relative_to(ROOT)
    lines = [f'#line 1 "{name}"']
    for number, line in enumerate(path.read_text("ascii").splitlines(), 1):
        include = re.fullmatch(r'#include "(.+)"', line)
        if not include:
            lines.append("" if line == "#pragma once" else line)
            continue
        header = ROOT / include[1]
        if header not in seen:
            lines += expand(header, seen)
        lines.append(f'#line {number + 1} "{name}"')
    return lines


def main(output: str, *files: str) -> None:
    table = [
        '#include "runtime/gstclconvsources.h"',
        "const GstClconvSource gst_clconv_sources[] = {",
    ]
    for path in (Path(file).resolve() for file in files):
        if path.suffix == ".cl":
            table.append(f'{{ "{path.relative_to(ROOT)}",')
            for line in expand(path, set()):
                table.append('"' + re.sub(r'(["\\?])', r"\\\1", line) + '\\n"')
            table.append("},")
    table.append("{ 0, 0 } };\n")
    Path(output).write_text("\n".join(table), "ascii")


if __name__ == "__main__":
    main(*sys.argv[1:])
