# SPDX-License-Identifier: LGPL-2.1-or-later
"""clconv-qc: from video files and clstats logs to a quality report.

    video (containers, thumbnails) --+             +--> text   the verdict
                                     +--> report --+--> export the JSON
    logs ----------------------------+             +--> page (plots)

command reads the arguments and joins them. None of this is a public interface.
"""
