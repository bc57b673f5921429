#!/usr/bin/env bash
# A merge keeps every edge and loses no input, and one that fails changes nothing.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "${BASH_SOURCE[0]}")/harness.sh"

tracked=$VICINITY_CORPUS/overlap grown=$VICINITY_FUZZ_WORK/corpus/overlap
edges_of() { "$VICINITY_FUZZ_BIN/fuzz_overlap" -runs=0 "$@" 2>&1 | sed -nE 's/.*DONE +cov: ([0-9]+).*/\1/p'; }
inputs() { find "$@" -type f -exec sha1sum {} + | cut -d ' ' -f 1 | sort -u; }

mkdir -p "$grown"
expect_exit 0 "$VICINITY_FUZZ_BIN/fuzz_overlap" -seed=1 -runs=5000 -max_len=512 "$grown"
edges=$(edges_of "$grown") all=$(inputs "$grown")

fuzz 0 merge overlap
expect test "$(count_files "$tracked")" -ge 100 -a "$(count_files "$tracked")" -le 250
expect test "$(edges_of "$tracked")" -ge "$edges"
expect test "$(inputs "$grown" "$tracked")" = "$all"

# A file that a person put there gets a header, so that it replays with no --target.
rm -r "$grown" "$tracked"
mkdir "$tracked"
printf 'bare choices' >"$tracked/by hand"
fuzz 0 merge overlap
fuzz 0 repro "$tracked"
expect_line '^1 case: 0 failed'

expect_exit 0 "$VICINITY_FUZZ_BIN/fuzz_overlap" -seed=1 -runs=2000 -max_len=512 "$grown"
before=$(inputs "$tracked")
head -c 2000000 /dev/zero >"$VICINITY_CORPUS/ballast"
fuzz 2 merge overlap
expect_line 'over its limit'
expect test "$(inputs "$tracked")" = "$before"
rm "$VICINITY_CORPUS/ballast"

# A thread that is still starting when a short merge ends would be taken for a leak.
VICINITY_CANARY=second-thread fuzz 0 merge overlap
before=$(inputs "$tracked")

export VICINITY_CANARY=wrong-answer
fuzz 1 merge overlap
expect test "$(inputs "$tracked")" = "$before"
follow 1 repro
