# shellcheck shell=bash disable=SC2034,SC2154
# Runs the checks on a mutant.

# A stage is a test program and a filter.
declare -rA stages=(
    [hash]='properties Hash.*'
    [pool]='properties Pool.*'
    [overlap]='properties Overlap.*'
    [classic]='properties Classic.*'
    [query]='properties Query.MatchesTheReference'
    [portals]='properties Portals.*'
    [laws]='properties Query.*-Query.MatchesTheReference'
    [allocation]='allocation_property *'
    [filters]='filters_test *'
    [core]='core_test *'
    [drop-in]='drop_in_test *'
    [io]='io_test *'
)
declare -A stage_limit=()
readonly fuzzer_seconds=60

# The stages for a mutant: properties before unit tests, and the likeliest first.
stages_for() {
    local order
    case ${mutant[$1 file]} in
        core/hash.hpp) order='hash pool query classic core' ;;
        core/node_pool.hpp) order='pool query classic laws core drop-in' ;;
        core/tile.cpp | core/mesh_options.cpp) order='query io core' ;;
        *classic*) order='classic overlap query portals core drop-in' ;;
        detour/*) order='query classic laws portals drop-in core' ;;
        */box_tree.hpp) order='query filters laws core drop-in' ;;
        */kernels* | */lanes.hpp) order='overlap query filters laws core drop-in' ;;
        core/overlap.cpp | */exact* | */floats.hpp) order='overlap query laws portals core drop-in' ;;
        core/mesh.cpp | *_links.cpp | */nearest.*) order='portals query classic laws core drop-in' ;;
        *) order='query portals classic laws core drop-in' ;;
    esac
    # shellcheck disable=SC2086
    printf '%s\n' ${mutant[$1 first]-} $order | awk '!seen[$0]++'
}

# run_stage STAGE SECONDS
run_stage() {
    run_limited "$2" env VICINITY_SEED=1 "VICINITY_SCALE=$scale" VICINITY_NO_SHRINK=1 \
        "$tree/build/bin/${stages[$1]% *}" "--gtest_filter=${stages[$1]#* }" --gtest_fail_fast --gtest_color=no
}

# The unmutated copy must pass, and its times set the limits for a hang. A program that has passed is not rerun.
check_unmutated() {
    local stage program passed
    mkdir -p "$tree/passed"
    for stage in "${!stages[@]}"; do
        program=${stages[$stage]% *}
        compile "$program" || die "the unmutated copy does not build: see $(short_path "$tree/build.log")"
        passed=$tree/passed/$stage-$scale-$(cksum <"$tree/build/bin/$program" | tr ' ' -)
        if [[ ! -s $passed ]]; then
            run_stage "$stage" 3600
            ((status == 0)) || die "the unmutated copy fails: see $(short_path "$tree/run.log")"
            echo "$seconds" >"$passed"
        fi
        stage_limit[$stage]=$(awk '{ print int(3 * $1) + 3 }' "$passed")
    done
}

# keep_unmutated PROGRAM...: what a mutant's fuzzer finds must pass on these.
keep_unmutated() {
    local program
    for program; do
        compile "$program" || die "the unmutated copy does not build: see $(short_path "$tree/build.log")"
        install -D "$tree/build/bin/$program" "$tree/unmutated/$program"
    done
}

# Sets `verdict`, `test`, `check` and `total`, the seconds of all the stages that ran.
run_tests() {
    local stage
    verdict=survived test=- check=- total=0
    for stage in $(stages_for "$1"); do
        if ! compile "${stages[$stage]% *}"; then
            grep -q 'error:' "$tree/build.log" || die "the build broke: see $(short_path "$tree/build.log")"
            verdict=uncompiled
            return
        fi
        run_stage "$stage" "${stage_limit[$stage]}"
        total=$(awk "BEGIN { print $total + $seconds }")
        ((status != 0)) || continue

        verdict=caught
        # Tests that are skipped after a failure are announced too, and a crash has no verdict.
        test=$(awk '/^\[ RUN / { test = $NF } /^\[  FAILED / { exit } END { print test ? test : "-" }' "$tree/run.log")
        check=$(finding)
        if ran_out_of_time; then : "${check:=hang}"; fi
        if grep -q "^\[  FAILED  \]" "$tree/run.log"; then : "${check:=assertion}"; fi
        : "${check:=crash}"
        return
    done
}

# Fuzzes from an empty corpus. Sets `fuzzed` to the check that failed, `seconds`, and `saved` to the case.
run_fuzzer() {
    local target subject settings=("VICINITY_FINDINGS=$tree/findings")
    read -r target subject <<<"${mutant[$1 fuzzer]}"
    [[ -z $subject ]] || settings+=("VICINITY_SUBJECT=$subject" VICINITY_ACCEPT=missing-link)
    compile "fuzz_$target" || die "$1: its fuzzer does not build: see $(short_path "$tree/build.log")"
    run_limited "$fuzzer_seconds" env "${settings[@]}" "$tree/build/bin/fuzz_$target" -seed=1 -max_len=512 \
        -len_control=0 -entropic_scale_per_exec_time=1 -print_funcs=0 -timeout=10 "-artifact_prefix=$tree/last-"
    fuzzed=$(finding)
    saved=$(sed -n 's/^  saved: //p' "$tree/run.log")
    if [[ -n $saved ]]; then
        quietly env "${settings[@]}" "$tree/unmutated/fuzz_$target" "-artifact_prefix=$tree/last-" "$saved" ||
            die "$(short_path "$saved") fails on the unmutated copy too"
    elif grep -q 'ERROR: libFuzzer: timeout' "$tree/run.log"; then
        fuzzed=hang
    elif grep -q 'ERROR: libFuzzer\|ERROR: UndefinedBehaviorSanitizer' "$tree/run.log"; then
        fuzzed=crash
    fi
}

# Whether the mutant's own `vicinity replay` fails the saved case by the same check.
replays() {
    [[ -n $saved ]] && compile vicinity || return 1
    run_limited "$fuzzer_seconds" "$tree/build/bin/vicinity" replay "$saved"
    ((status == 1)) && grep -qF -- "$fuzzed" "$tree/run.log"
}

# Prints a line of results.tsv.
judge() {
    local file=${mutant[$1 file]} verdict test check total fuzzed=- saved='' fuzzing=- replay=- key
    mutated "$1" >"$tree/source/src/vicinity/$file"
    run_tests "$1"
    if [[ $verdict == uncompiled && -n ${mutant[$1 mutant]+set} ]]; then
        die "$1 does not compile: see $(short_path "$tree/build.log")"
    elif [[ $verdict == survived ]]; then
        key=$(fingerprint "$1")
        [[ -z ${equivalent[$key]+set} ]] || verdict=equivalent
    fi
    if [[ -n ${mutant[$1 fuzzer]+set} ]]; then
        run_fuzzer "$1"
        fuzzing=$seconds
        if [[ -z $fuzzed ]]; then
            fuzzed=nothing verdict=${verdict/caught/unfuzzed}
        elif [[ -n ${mutant[$1 replay]+set} ]]; then
            replay=replayed
            replays || replay=- verdict=${verdict/caught/unreplayed}
        fi
    fi
    cp "$library/$file" "$tree/source/src/vicinity/$file"
    printf '%s\t%s\t%s\t%s\t%.2f\t%s\t%s\t%s\n' "$1" "$verdict" "$test" "$check" "$total" "$fuzzed" "$fuzzing" "$replay"
}
