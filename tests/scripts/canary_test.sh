#!/usr/bin/env bash
# canary_test.sh FAULT CHECK: the fault fails a run, as one finding under that name.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "${BASH_SOURCE[0]}")/harness.sh"

export VICINITY_CANARY=$1
fuzz 1 run overlap --empty --seed 1 --seconds 60
expect_line "^overlap .* $2\$"
expect_line "^FINDING $2 "
expect test "$(grep -c '^FINDING' <<<"$output")" = 1
expect test -s "$(printed_path file)"

# Without the fault, the same file passes.
unset VICINITY_CANARY
fuzz 0 repro "$(printed_path file)"
