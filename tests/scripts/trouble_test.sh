#!/usr/bin/env bash
# The machine's trouble gets exit code 2 and a reason, and is no finding.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "${BASH_SOURCE[0]}")/harness.sh"

# troubled REASON COMMAND...
troubled() {
    expect_exit 2 "${@:2}"
    expect_line "^fuzz: .*$1"
    expect test "$(grep -c 'FINDING\|Traceback' <<<"$output")" = 0
}

# limited OPTION VALUE COMMAND...
limited() (ulimit -c 0 "$1" "$2" && exec "${@:3}")

# stand_in LINE: the fuzzer is this line of shell, in which $real is the real one.
stand_in() {
    printf '#!/usr/bin/env bash\n%s\n' "$1" >bin/fuzz_overlap
    chmod +x bin/fuzz_overlap
}

export real=$VICINITY_FUZZ_BIN/fuzz_overlap
run=("$root/scripts/fuzz" run overlap --seed 1 --seconds 3)

troubled 'cannot get memory' limited -v 2000000 "${run[@]}"
troubled 'cannot get memory' limited -v 2000000 "$root/scripts/fuzz" repro "$root/fuzz/smallest.case"
troubled 'File too large' limited -f 1 "${run[@]}"
touch file
troubled 'Not a directory' env VICINITY_FUZZ_WORK=file/work "${run[@]}"

# A disk that fills during the run, where the system lets a user mount one.
mkdir disk
if unshare -rm mount -t tmpfs none disk 2>/dev/null; then
    troubled 'No space left' env VICINITY_FUZZ_WORK=disk \
        unshare -rm sh -c 'mount -t tmpfs -o size=128k none disk && exec "$@"' - "${run[@]}"
else
    echo 'No tmpfs can be mounted here, so a full disk was not tried.'
fi

mkdir bin
ln -s "$VICINITY_FUZZ_BIN/vicinity" bin
export VICINITY_FUZZ_BIN=$PWD/bin
troubled 'fuzz_overlap: No such file' "${run[@]}"

# shellcheck disable=SC2016
{
    stand_in 'ulimit -c 0 -v 2000000; exec "$real" "$@"'
    troubled 'cannot get memory' "${run[@]}"
    stand_in 'ulimit -c 0 -f 1; exec "$real" "$@"'
    troubled 'left no input' "${run[@]}"
    stand_in '(sleep 0.5; kill -KILL $$) & exec "$real" "$@"'
    troubled 'signal 9' "${run[@]}"
    stand_in 'echo "vicinity: out of memory" >&2; exit 2'
    troubled 'out of memory' "${run[@]}"
    troubled 'out of memory' "$root/scripts/fuzz" merge overlap

    # The fuzzer's own limit is another matter.
    stand_in 'exec "$real" "$@" -rss_limit_mb=1'
    expect_exit 1 "${run[@]}" --seconds 60
    expect_line '^FINDING oom '
}
