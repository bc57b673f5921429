#!/usr/bin/env bash
# explore_test.sh SOUND_PROGRAMS: the sanitised fuzzer judges what the fast one keeps, and either may find a fault.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "${BASH_SOURCE[0]}")/harness.sh"

# brief FOLDER PROGRAM RUNS: a fuzzer that ends after so many runs.
brief() {
    mkdir -p "$1"
    printf '#!/usr/bin/env bash\nexec %q "$@" -runs=%d\n' "$2" "$3" >"$1/fuzz_overlap"
    chmod +x "$1/fuzz_overlap"
}

canary=$VICINITY_FUZZ_BIN
brief fast "$1/fuzz_overlap" 3000
brief judging "$canary/fuzz_overlap" 0
ln -s "$canary/vicinity" judging
export VICINITY_EXPLORE_BIN=fast VICINITY_FUZZ_BIN=judging VICINITY_CANARY=memory-error

# The sanitised one makes no input of its own, so it finds nothing alone.
fuzz 0 run overlap --seed 1 --sanitised
fuzz 0 run overlap --seed 1 --seconds 19
fuzz 1 run overlap --seed 1
expect_line '^overlap +3[0-9]{3} .* heap-buffer-overflow$'

VICINITY_EXPLORE_BIN=$canary VICINITY_CANARY=wrong-answer fuzz 1 run overlap --empty --seed 1
expect_line '^FINDING overlap-answer '
expect_line '^  file: .*/explore/artifacts/crash-'
