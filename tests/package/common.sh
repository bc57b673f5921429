# shellcheck shell=bash
# CMakeLists.txt names the check to run, and sets the environment.
set -euo pipefail

: "${SOURCE:?}" "${BUILD:?}" "${CMAKE:?}" "${CPACK:?}" "${DETOUR_HEADERS:=}" "${DETOUR_LIBRARY:=}"
work=$(mktemp -d "${TMPDIR:-/tmp}/vicinity package XXXXXX")
trap 'rm -rf "$work"' EXIT
cd "$work"

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

skip() {
    echo "skipped: $*"
    exit 77
}

expect_line() {
    grep -qx -- "$1" "$2" || fail "no line '$1' in $2"
}
