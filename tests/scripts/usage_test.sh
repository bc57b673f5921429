#!/usr/bin/env bash
# Bad usage gets exit code 2 and a reason, and starts nothing.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "${BASH_SOURCE[0]}")/harness.sh"

# refused REASON ARGUMENT...
refused() {
    fuzz 2 "${@:2}"
    expect_line "$1"
}

refused "no command 'rnu'" rnu
refused "run needs 'all'" run
refused "no target 'portals'; there are: .*portal" run portals
refused 'whole number' run hash --seconds 0
refused 'whole number' run hash --seconds 1m
refused 'whole number' run hash --jobs
refused "no option '--second'" run hash --second 1
refused "no engine 'hongg'" run hash --engine hongg
refused 'does not hold both' run hash --detour .
refused '--flag needs --detour' run hash --flag -DDT_POLYREF64
refused "no subject 'detuor'" run hash --subject detuor
refused "cannot accept 'all'" run hash --accept all
expect test ! -e "$VICINITY_FUZZ_WORK"

echo 'not a case' >notes.txt
refused 'no such file' repro missing.case
refused 'not a case' show notes.txt
refused 'not a case' keep notes.txt notes
refused 'usage: keep FILE NAME' keep notes.txt
refused 'is no name' keep "$root/fuzz/smallest.case" ../outside
refused 'is a folder' minimise .
refused 'only repro' show notes.txt --gdb
refused "no target 'regressions'" merge regressions
refused 'usage: coverage' coverage --corpus
expect test ! -e "$VICINITY_CORPUS"
