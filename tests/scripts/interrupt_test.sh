#!/usr/bin/env bash
# Ctrl-C ends a run with its figures and its corpus, and the next run goes on from there.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "${BASH_SOURCE[0]}")/harness.sh"

grown=$VICINITY_FUZZ_WORK/corpus/node_pool
mkdir -p "$grown"

# Job control gives the run a process group to signal, as a terminal does.
set -m
env --default-signal=INT "$root/scripts/fuzz" run node_pool hash --seconds 120 >run.log 2>&1 &
run=$!
set +m
until (($(count_files "$grown") >= 20 || SECONDS > 60)); do sleep 0.1; done
kill -INT -- "-$run"
status=0
wait "$run" || status=$?
output=$(<run.log)
expect test "$status" = 130 -a "$SECONDS" -lt 100
expect_line '^node_pool +[1-9][0-9]* .*%\) +none$'
expect test "$(grep -c '^hash' run.log)" = 0

saved=$(count_files "$grown")
expect test "$saved" -ge 20
fuzz 0 run node_pool --seconds 1
expect grep -rq "seed corpus: files: $saved " "$VICINITY_FUZZ_WORK/runs"
