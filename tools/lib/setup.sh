# shellcheck shell=bash
# Set-up shared by the commands in tools/: finds what the machine lacks,
# installs it on Debian and Ubuntu, and configures a build. Source it.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
build=$(realpath -m "${BUILD_DIR:-$root/build}")

# A need is "DEBIAN-PACKAGE KIND NAME". It is the thing that is looked for, not
# the package, so a GStreamer or a driver from anywhere else counts.
BUILD_NEEDS=(
  "build-essential program cc"
  "meson program meson"
  "ninja-build program ninja"
  "pkg-config program pkg-config"
  "libgstreamer1.0-dev library gstreamer-1.0 >= 1.22"
  "libgstreamer-plugins-base1.0-dev library gstreamer-video-1.0 >= 1.22"
  "ocl-icd-opencl-dev library OpenCL"
)
DEMO_NEEDS=(
  "${BUILD_NEEDS[@]}"
  "gstreamer1.0-tools program gst-launch-1.0"
  "gstreamer1.0-plugins-base element videotestsrc"
  "gstreamer1.0-plugins-good element vp8enc"
  "gstreamer1.0-plugins-bad element h264parse"
  "gstreamer1.0-libav element avdec_h264"
  "clinfo program clinfo"
  "pocl-opencl-icd device OpenCL"
)
# What clconv-qc needs, and what it needs with --html.
QC_NEEDS=(
  "python3-gi module gi"
  "gir1.2-gstreamer-1.0 typelib Gst"
  "python3-tqdm module tqdm"
)
# shellcheck disable=SC2034 # read by the scripts that source this one
PAGE_NEEDS=(
  "${QC_NEEDS[@]}"
  "python3-jinja2 module jinja2"
  "python3-matplotlib module matplotlib"
  "python3-numpy module numpy"
  "python3-pil module PIL"
)
# shellcheck disable=SC2034 # read by the scripts that source this one
TEST_NEEDS=(
  "${DEMO_NEEDS[@]}"
  "${QC_NEEDS[@]}"
  "gstreamer1.0-plugins-ugly element x264enc"
  "gstreamer1.0-x element ximagesink"
  "oclgrind program oclgrind"
  "ffmpeg program ffmpeg"
  "xvfb program Xvfb"
  "xauth program xauth"
  "jq program jq"
  "locales file /usr/share/i18n/locales/de_DE"
  "python3-imageio module imageio"
  "gir1.2-gst-plugins-base-1.0 typelib GstVideo"
)

say() {
  printf '== %s\n' "$*"
}

die() {
  printf '%s: %s\n' "${0##*/}" "$*" >&2
  exit 1
}

# have KIND NAME
have() {
  case $1 in
    program) command -v "$2" ;;
    library) pkg-config --exists "$2" ;;
    element) gst-inspect-1.0 --exists "$2" ;;
    file) test -e "$2" ;;
    module) /usr/bin/python3 -c "import $2" ;;
    typelib) /usr/bin/python3 -c "import gi; gi.require_version('$2', '1.0')" ;;
    device)
      if command -v clinfo; then
        [[ $(clinfo -l) == *"Device #"* ]]
      else
        compgen -G '/etc/OpenCL/vendors/*.icd'
      fi
      ;;
  esac >/dev/null 2>&1
}

# missing NEED...: prints the needs that are not met, one a line.
missing() {
  local need kind name
  for need in "$@"; do
    read -r _ kind name <<<"$need"
    have "$kind" "$name" || echo "$need"
  done
}

# give_up REASON MISSING
give_up() {
  local package kind name
  echo "These are missing:" >&2
  while read -r package kind name; do
    printf '  %-8s %-32s (Debian: %s)\n' "$kind" "$name" "$package" >&2
  done <<<"$2"
  die "$1"
}

# require NEED...: returns once every need is met, and exits if one cannot be.
require() {
  local absent packages as_root=()
  ((EUID == 0)) || as_root=(sudo)

  # A driver with no device shows only once clinfo is there: hence two rounds.
  for _ in 1 2; do
    absent=$(missing "$@")
    [[ -n $absent ]] || return 0
    have program apt-get ||
      give_up "install them with your package manager, then run this again" "$absent"
    ((EUID == 0)) || have program sudo ||
      give_up "run this as root, or install sudo" "$absent"

    mapfile -t packages < <(cut -d' ' -f1 <<<"$absent")
    say "About to install with ${as_root[*]:+sudo }apt-get: ${packages[*]}"
    # One unreachable source fails the update; the install decides.
    "${as_root[@]}" apt-get update -qq || true
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
      apt-get install -y -qq --no-install-recommends -o Dpkg::Use-Pty=0 \
      "${packages[@]}" >/dev/null || give_up "apt-get could not install them" "$absent"
  done
  absent=$(missing "$@")
  [[ -z $absent ]] || give_up "this system's packages do not provide them" "$absent"
}

# quietly COMMAND...: shows the command's output only if it fails.
quietly() {
  local output status=0
  output=$("$@" 2>&1) || status=$?
  ((status == 0)) || printf '%s\n' "$output" >&2
  return "$status"
}

# Sets up $build with the options in $MESON_OPTIONS.
configure() {
  local options
  read -r -a options <<<"${MESON_OPTIONS:-}"
  # Reconfiguring finds the programs and libraries installed since last time.
  [[ ! -e $build/build.ninja ]] || options+=(--reconfigure)
  quietly meson setup "${options[@]}" "$build" "$root"
}
