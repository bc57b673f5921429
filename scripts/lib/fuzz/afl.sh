# shellcheck shell=bash disable=SC2154
# AFL++ as the engine of a run. Its findings are judged by the sanitize build, like any others.

afl_prepare() {
    "$root/scripts/setup" afl
    prepare vicinity
    # Its compiler takes this from the environment, which a compiler cache does not see.
    local -x AFL_LLVM_ALLOWLIST=$root/fuzz/afl.allowlist AFL_QUIET=1 CMAKE_CXX_COMPILER_LAUNCHER=''
    { configure afl && build afl "${targets[@]/#/fuzz_}"; } || die "the build for AFL++ failed"
}

# afl_import TARGET DESTINATION PREFIX FILE...: names them as libFuzzer would.
afl_import() {
    local target=$1 destination=$2 prefix=$3 file name
    shift 3
    for file; do
        name=$(as_input "$target" "$file" | sha1sum)
        as_input "$target" "$file" >"$destination/$prefix${name%% *}"
    done
}

# afl_work TARGET FOLDER JOB
afl_work() {
    local target=$1 folder=$2 seeds=$2/seeds-$3 output=$2/afl/$3 dictionary corpus fuzzer status=0
    dictionary=$(dictionary_of "$target")
    mkdir -p "$seeds"
    as_input "$target" /dev/null >"$seeds/empty"
    for corpus in "${corpora[@]}"; do cp -R "$corpus/." "$seeds"; done

    # It wants sanitizer options of its own, and would have the machine's settings changed for speed.
    env -u ASAN_OPTIONS -u UBSAN_OPTIONS AFL_NO_UI=1 AFL_NO_AFFINITY=1 AFL_SKIP_CPUFREQ=1 \
        AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES=1 AFL_BENCH_UNTIL_CRASH=1 AFL_FAST_CAL=1 \
        afl-fuzz -i "$seeds" -o "$folder/afl" "$( (($3 == 0)) && echo -M || echo -S)" "$3" -V "$seconds" \
        -t "${input_seconds}000" -G "$(max_length_of "$target")" ${dictionary:+-x "$dictionary"} \
        ${seed:+-s $((seed + $3))} -- "$root/build/afl/bin/fuzz_$target" &
    fuzzer=$!
    while kill -0 "$fuzzer" 2>/dev/null; do
        [[ ! -e $stop_file ]] || kill "$fuzzer"
        sleep 0.5
    done
    wait "$fuzzer" || status=$?

    afl_import "$target" "${corpora[0]}" '' "$output"/queue/id:*,src:*
    afl_import "$target" "$folder/artifacts" crash- "$output"/crashes/id:*
    afl_import "$target" "$folder/artifacts" timeout- "$output"/hangs/id:*
    # It passes over a seed that fails, with only a warning.
    while read -r corpus; do
        afl_import "$target" "$folder/artifacts" crash- "$seeds/$corpus"
    done < <(sed -nE "s/.*Test case '[^']*orig:([^']*)' results in a (crash|timeout).*/\1/p" "$folder/$3.log")
    rm -r "$seeds"
    return "$status"
}

# Prints the runs and the edges reached.
afl_figures() {
    awk '$1 == "execs_done" { runs += $3 }
         $1 == "edges_found" && $3 > edges { edges = $3 }
         END { printf "%.0f %s\n", runs, edges ? edges : "-" }' /dev/null "$1"/afl/*/fuzzer_stats
}
