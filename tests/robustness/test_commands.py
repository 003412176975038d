"""gst-inspect and clconv-info, on machines with and without a device."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

INFO, LAYER = map(os.path.abspath, sys.argv[1:3])
del sys.argv[1:3]

LAUNCH = ["gst-launch-1.0", "-m", "videotestsrc", "num-buffers=1", "!"]
ELEMENTS = ["clconvolve", "clstats"]
ON_DEVICE = "video/x-raw(memory:ClconvMemory)"


def run(*command, **environment):
    return subprocess.run(
        command,
        env=os.environ | environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=200,
    )


class Commands(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)
        os.environ.pop("GST_CLCONV_DEVICE", None)

    def test_inspect_makes_no_opencl_call(self):
        # With a new registry and no other plugins, so that ours is scanned too.
        watched = {"OPENCL_LAYERS": LAYER, "LAYER_ANNOUNCE": "1"}
        alone = {
            "GST_REGISTRY_1_0": str(self.folder / "registry.bin"),
            "GST_PLUGIN_SYSTEM_PATH_1_0": "",
        }
        for name in ["clconv", "clmask", *ELEMENTS]:
            result = run("gst-inspect-1.0", name, **watched, **alone)
            self.assertEqual(result.returncode, 0, result.stdout)
            self.assertNotIn("OpenCL was called", result.stdout)
            self.assertNotIn("Unknown package origin", result.stdout)
        self.assertIn("OpenCL was called", run(INFO, "--list", **watched).stdout)

    def test_the_context_shows_the_name_of_the_device(self):
        name = re.search(r"^\d+: (.*)  \[auto\]", run(INFO, "--list").stdout, re.MULTILINE)[1]
        shown = run(*LAUNCH, "clstats", "!", "fakesink").stdout.replace("\\", "")
        self.assertRegex(shown, rf'Got context.* device=\(GstClconvDevice\)"?{re.escape(name)}')

    def test_the_log_says_what_was_chosen_and_why(self):
        def log(*elements, **environment):
            return run(*LAUNCH, "video/x-raw,format=GRAY8", "!", *elements, "!", "fakesink",
                       GST_DEBUG="clconv*:5", GST_DEBUG_NO_COLOR="1", **environment).stdout

        said = log("clconvolve", "name=a", "device=cpu", "!", "clstats", "name=b",
                   GST_CLCONV_ZERO_COPY="0")
        said += log("identity", "drop-allocation=1", "!", "clstats", "name=c",
                    GST_CLCONV_ZERO_COPY="0")
        said += log("clstats", "name=d", "!", ON_DEVICE, GST_CLCONV_ZERO_COPY="1")
        said += log("clstats", "name=e", GST_CLCONV_ZERO_COPY="1")
        for line in [
            r'clconvdevice .*\d: .* \(CPU, \d+ compute units\) matches "cpu"',
            r"clconvdevice .* wins: .* best kind \(CPU\)",
            r"clconvdevice .* a takes .*: its own choice",
            r"clconvdevice .* b takes .*: a neighbour names it",
            r"clconvbase .*<a> input caps video/x-raw, format=\(string\)GRAY8",
            r"clconvbase .*<d> output caps video/x-raw\(memory:ClconvMemory\)",
            r"clconvmemory .*<a> the output stays on the device: all of downstream asks",
            r"clconvmemory .*<a> the input is uploaded directly, .* is left on the device",
            r"clconvmemory .*<b> the output goes to host memory: not all of downstream",
            r"clconvmemory .*<b> the input is on the device already; the output is downloaded",
            r"clconvmemory .*<c> the input is staged, as .*; the output is the input",
            r"clconvmemory .*<d> the output stays on the device: the caps name",
            r"clconvmemory .*<e> the input is used where it lies",
        ]:
            self.assertRegex(said, line)

    def test_without_a_device_the_error_says_what_to_install(self):
        for command in [[INFO], *([*LAUNCH, name, "!", "fakesink"] for name in ELEMENTS)]:
            result = run(*command, OCL_ICD_VENDORS=str(self.folder))
            self.assertNotEqual(result.returncode, 0)
            self.assertIn("pocl-opencl-icd", result.stdout)

    def test_an_unwritable_cache_is_named(self):
        # Not even root can write to these. PoCL shows no device if it cannot make
        # its folder, and builds nothing if the folder is there but read-only.
        for variable, value, folder in [
            ("HOME", "/dev/null", "/dev/null/.cache/pocl"),
            ("XDG_CACHE_HOME", "/dev/null", "/dev/null/pocl"),
            ("POCL_CACHE_DIR", "/proc", "/proc"),
        ]:
            alone = ["env", "-uPOCL_CACHE_DIR", "-uXDG_CACHE_HOME", f"{variable}={value}"]
            for command in [[INFO], *([*LAUNCH, name, "!", "fakesink"] for name in ELEMENTS)]:
                result = run(*alone, *command, GST_CLCONV_DEVICE="cpu")
                self.assertNotEqual(result.returncode, 0)
                self.assertIn(f"cannot write to its cache folder {folder}", result.stdout)
                self.assertIn("Set POCL_CACHE_DIR", result.stdout)

    def test_running_out_of_memory_is_an_error(self):
        # First the pool that upstream gets, then device frames that a sink hoards.
        for side, sink in [(16384, ["fakesink"]), (4096, [ON_DEVICE, "!", "appsink", "sync=0"])]:
            frames = f"video/x-raw,format=I420,width={side},height={side}"
            result = run("prlimit", "--as=1600000000", "gst-launch-1.0", "videotestsrc",
                         "pattern=black", "num-buffers=100", "!", frames, "!", "clconvolve",
                         "device=cpu", "kernel=1", "stats=none", "!", *sink,
                         POCL_MAX_PTHREAD_COUNT="2", MALLOC_ARENA_MAX="2")
            self.assertGreater(result.returncode, 0, result.stdout)
            self.assertIn("clconvolve0: Out of memory for a", result.stdout)

    def test_info_checks_every_device_and_marks_one(self):
        result = run(INFO)
        self.assertEqual(result.returncode, 0, result.stdout)
        self.assertEqual(result.stdout.count("[auto]"), 1)
        devices = re.findall(r"^\d+: ", result.stdout, re.MULTILINE)
        self.assertEqual(result.stdout.count("self-check passed"), len(devices))

    def test_info_numbers_devices_as_the_elements_do(self):
        # PoCL then shows two devices with different names.
        two = {"POCL_DEVICES": "basic pthread"}
        listing = run(INFO, "--list", **two).stdout
        devices = re.findall(r"^(\d+): (.*?)(  \[auto\])?$", listing, re.MULTILINE)
        self.assertTrue(devices, listing)
        for index, name, picked in devices:
            for selector in [index, "auto"] if picked else [index]:
                element = ["clstats", f"device={selector}"]
                result = run("gst-launch-1.0", "-m", "fakesrc", "num-buffers=0", "!", *element,
                             "!", "fakesink", **two)
                # A refusal lists every name too.
                self.assertIn(f"Using OpenCL device {name}", result.stdout)

    def test_info_fails_with_the_self_check(self):
        result = run(INFO, GST_CLCONV_KERNELS="none")
        self.assertEqual(result.returncode, 1)
        self.assertIn("self-check FAILED", result.stdout)

    def test_info_diagnoses_an_unregistered_driver(self):
        # Any library will do: the loader is never told about it.
        shutil.copy(LAYER, self.folder / "libnvidia-opencl.so.1")
        path = os.pathsep.join(filter(None, [str(self.folder), os.getenv("LD_LIBRARY_PATH")]))
        result = run(INFO, OCL_ICD_VENDORS=str(self.folder), LD_LIBRARY_PATH=path)
        self.assertEqual(result.returncode, 1)
        self.assertIn("/etc/OpenCL/vendors/nvidia.icd", result.stdout)


if __name__ == "__main__":
    unittest.main()
