# shellcheck shell=bash
# Runs scripts/fuzz from a folder of the test's own, whose name a careless script would trip on.

set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch/the user's folder"
cd "$scratch/the user's folder"

export VICINITY_FUZZ_WORK="$PWD/fuzz work" VICINITY_CORPUS="$PWD/tracked corpus"
unset VICINITY_SUBJECT VICINITY_ACCEPT VICINITY_CANARY VICINITY_EXPLORE_BIN
output=''

fail() {
    printf 'FAILED: %s\nThe last output:\n%s\n' "$1" "$output"
    exit 1
}

# expect_exit CODE COMMAND...: leaves what it printed in `output`.
expect_exit() {
    local expected=$1 status=0
    shift
    output=$("$@" 2>&1) || status=$?
    ((status == expected)) || fail "'$*' gave exit code $status, not $expected"
}

# fuzz CODE ARGUMENT...
fuzz() { expect_exit "$1" "$root/scripts/fuzz" "${@:2}"; }

expect_line() { grep -qE -- "$1" <<<"$output" || fail "no line matches '$1'"; }

expect() { "$@" || fail "not true: $*"; }

# printed LABEL: what follows it, such as the file after "saved".
printed() { sed -n "s/^  $1: *//p" <<<"$output"; }

printed_path() { eval "echo $(printed "$1")"; }

# follow CODE COMMAND: types the last line's command as a user would. It must be that one.
follow() {
    [[ ${output##*$'\n'} == '  next:  '*" $2 "* ]] || fail "the last line does not lead to $2"
    expect_exit "$1" bash -c "$(printed next)"
}

count_files() { find "$1" -type f | wc -l; }
