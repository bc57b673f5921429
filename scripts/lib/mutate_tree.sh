# shellcheck shell=bash disable=SC2034,SC2154
# One job's copy of the project, in `tree`: building it, and running its programs under limits.

export CCACHE_DEPEND=1 CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime

# Writes only the files that differ, so the rest is not rebuilt. This also undoes an interrupted mutant.
copy_sources() {
    local file
    mkdir -p "$tree/source"
    while IFS= read -r -d '' file; do
        cmp -s "$snapshot/$file" "$tree/source/$file" || install -D "$snapshot/$file" "$tree/source/$file"
    done < <(cd "$snapshot" && find . -type f -print0)
}

configure_tree() {
    local options=() link=''
    [[ ! -f $tree/build/build.ninja ]] || return 0
    if command -v ccache >/dev/null; then options+=(-DCMAKE_CXX_COMPILER_LAUNCHER=ccache); fi
    if command -v ld.lld-19 >/dev/null; then link+=' -fuse-ld=lld'; fi
    quietly cmake -S "$tree/source" -B "$tree/build" -G Ninja "${options[@]}" "-DCMAKE_EXE_LINKER_FLAGS=$link" \
        -DCMAKE_CXX_COMPILER=clang++-19 -DCMAKE_BUILD_TYPE=Mutant '-DCMAKE_CXX_FLAGS=-O1 -g0 -D_GLIBCXX_ASSERTIONS' \
        -DVICINITY_BUILD_FUZZERS=ON -DVICINITY_BUILD_TESTS=ON -DVICINITY_INSTALL=OFF \
        "-DCMAKE_PROJECT_vicinity_INCLUDE=$tree/source/tests/mutants/quick_build.cmake" ||
        die "cannot configure the copy; scripts/setup installs what it needs"
}

compile() { ninja -C "$tree/build" -j1 "$@" >"$tree/build.log" 2>&1; }

# run_limited SECONDS COMMAND...: sets `status` and `seconds`, with the output in run.log.
# Both the limit and `seconds` are processor time, so that a busy machine does not pass for a hang.
run_limited() {
    local limit=$1 TIMEFORMAT='%U %S'
    shift
    status=0
    { time { (
        cd "$tree"
        ulimit -c 0 -v 4000000
        ulimit -S -t "$limit"
        timeout --foreground $((20 * limit)) "$@"
    ) >"$tree/run.log" 2>&1; }; } 2>"$tree/time.log" || status=$?
    seconds=$(awk 'END { printf "%.2f", $1 + $2 }' "$tree/time.log")
}

ran_out_of_time() { ((status == 124 || status == 128 + $(kill -l XCPU))); }

# The name of the check that failed in the latest run, if one did.
finding() { sed -n '/^FINDING /{s/^FINDING \([^ ]*\).*/\1/p;q}' "$tree/run.log"; }
