# shellcheck shell=bash
# What every script starts with. None of them changes directory, so relative arguments keep their meaning.

set -euo pipefail
shopt -s nullglob inherit_errexit
unset CDPATH

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
cores=$(nproc)
# shellcheck disable=SC2034
readonly root cores

say() { printf '%s\n' "$*" >&2; }

# Exit code 1 is kept for checks that fail.
die() {
    say "${0##*/}: $*"
    exit 2
}

# The arguments as a line for a shell, quoted only where need be.
shell_words() {
    local word words=()
    for word; do
        [[ $word =~ ^[[:alnum:]_./,=+:@-]+$ ]] || word="'${word//\'/\'\\\'\'}'"
        words+=("$word")
    done
    printf '%s\n' "${words[*]}"
}

# need_value "$@", with an option first.
need_value() { [[ -n ${2-} ]] || die "$1 needs a value"; }

# Prints the command's output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1) && return
    say "$output"
    return 1
}

has_python() { python3 -c 'import json, sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; }

# exec_python MODULE ARGUMENT...: becomes that module of vicinity_tools, and tells it how this script was called.
exec_python() {
    has_python || { "$root/scripts/setup" python && has_python; } || die "this needs Python 3.11 or later, as python3"
    PYTHONPATH=$root/scripts exec python3 -B -P -u -X utf8 -m "vicinity_tools.$1" "$0" "${@:2}"
}

# configure PRESET [CMAKE_OPTION...]
configure() (exec_python build configure "$@")

# build PRESET [TARGET...]
build() (exec_python build build "$@")
