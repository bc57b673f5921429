#!/usr/bin/env bash
# The printed commands alone lead from a run to a picture and a regression case.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "${BASH_SOURCE[0]}")/harness.sh"

export VICINITY_CANARY=wrong-answer
fuzz 1 run overlap --empty --seed 1 --jobs 2 --accept false-overlap
expect test "$(grep -c '^FINDING overlap-answer ' <<<"$output")" = 1
expect_line '^  expected: they overlap'
expect_line '^  came: +they are apart'
expect test ! -e "$VICINITY_CORPUS"
crash=$(printed_path file)

follow 0 minimise
# The fault needs 5 corners, and the other outline needs 3.
expect test "$(grep -c corner "$(printed_path saved)")" -le 9
follow 0 show
expect_line '^target overlap'
expect grep -q '^<svg' "$(printed_path drawn)"
follow 0 keep
kept=$VICINITY_CORPUS/regressions/overlap-answer.case
expect grep -q '^# overlap-answer: ' "$kept"
expect_line ' --accept false-overlap$'
follow 1 repro
expect_line '^FINDING overlap-answer '

# A second case of the same check takes no other's place.
cp "$kept" before.case
fuzz 2 keep "$crash" overlap-answer
expect cmp "$kept" before.case
fuzz 0 show "$crash"
expect_line ' overlap-answer-2$'

# Bytes with no header need their target named, all the way. They mean version 1, whichever the fuzzer writes.
printf 'b%.0s' {1..40} >'bare bytes'
fuzz 2 repro 'bare bytes'
fuzz 1 repro 'bare bytes' --target overlap
follow 0 minimise

unset VICINITY_CANARY
fuzz 0 repro "$kept"
fuzz 2 minimise "$kept"
expect_line 'does not fail'

# The comments of a text case outlive its fault.
fuzz 0 keep before.case mended
expect cmp "$VICINITY_CORPUS/regressions/mended.case" before.case
