#!/usr/bin/env bash
# fuzzer_test.sh TARGET SUBJECT: with a fixed seed, its fuzzer runs cases, finds nothing, and saves inputs that replay.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "${BASH_SOURCE[0]}")/harness.sh"

fuzz 0 list
expect_line "^$1 "

# Counted in runs and not in seconds, so that every machine tries the same inputs.
mkdir inputs
dictionary=$root/fuzz/$1.dict
[[ -f $dictionary ]] || dictionary=''
accept=known
[[ $2 != drop-in ]] || accept=missing-link,false-link,outside-cell
expect_exit 0 env "VICINITY_SUBJECT=$2" "VICINITY_ACCEPT=$accept" \
    "VICINITY_FINDINGS=${VICINITY_FINDINGS:-$VICINITY_FUZZ_BIN/../findings}" \
    "$VICINITY_FUZZ_BIN/fuzz_$1" -seed=1 -runs=300 -reload=0 -max_len=512 ${dictionary:+"-dict=$dictionary"} inputs
expect_line '^vicinity: [1-9][0-9]{2} cases, '

# A mutation may copy a header into the choices, which would then not be bare without their own.
for first in inputs/*; do
    cmp -s -n 2 -i 0:4 "$first" "$first" || break
done
fuzz 0 show "$first"
expect_line "^target $1\$"

# The script must give bare bytes the fuzzer's number, and version 1 whichever the fuzzer writes.
mkdir -p "$VICINITY_CORPUS/$1"
tail -c +5 "$first" >"$VICINITY_CORPUS/$1/bare"
fuzz 0 merge "$1"
expect cmp <(printf '\x89V\x01' && tail -c +4 "$first") "$VICINITY_CORPUS/$1"/*
