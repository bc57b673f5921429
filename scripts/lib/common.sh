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

# A path, relative to the caller's directory if it lies under it.
short_path() { printf '%s\n' "${1#"$PWD"/}"; }

# need_value "$@", with an option first.
need_value() { [[ -n ${2-} ]] || die "$1 needs a value"; }

need_count() {
    [[ ${2-} =~ ^[1-9][0-9]{0,8}$ ]] || die "$1 needs a whole number from 1 to 999999999, not '${2-}'"
}

# Prints the command's output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1) && return
    say "$output"
    return 1
}
