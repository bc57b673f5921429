# shellcheck shell=bash disable=SC2154
# scripts/fuzz coverage.

readonly coverage_build=$root/build/coverage

# In this process, since a child that ends with _exit writes no profile.
replay_corpus() {
    local subject
    for subject in vicinity drop-in classic; do
        LLVM_PROFILE_FILE=$1/%m.profraw quietly "$coverage_build/bin/vicinity" replay --in-process \
            --subject "$subject" --accept known "$tracked" || return
    done
}

run_tests() {
    (cd "$root" && LLVM_PROFILE_FILE=$1/%4m.profraw quietly \
        ctest --preset coverage --parallel "${CTEST_PARALLEL_LEVEL:-$cores}")
}

# summarise NAME FOLDER...: one row, from llvm-cov's totals for these folders of src/vicinity.
summarise() {
    local name=$1
    shift
    llvm-cov-19 report "${profile[@]}" --show-mcdc-summary --sources "${@/#/$root/src/vicinity/}" 2>>"$report.log" |
        awk -v name="$name" '
            function share(all, missed) { return sprintf("%d/%d %s", all - missed, all,
                                                         all ? sprintf("%.2f%%", 100 * (all - missed) / all) : "-") }
            $1 == "TOTAL" { printf "  %-14s %20s %20s %20s\n", name, share($8, $9), share($11, $12), share($14, $15) }'
}

# write_report TITLE FOLDER RAW_PROFILE...
write_report() {
    local title=$1 report=$2 profile
    shift 2
    llvm-profdata-19 merge --sparse "$@" --output "$report.profdata"
    profile=("--instr-profile=$report.profdata" "${programs[@]/#/--object=}")
    llvm-cov-19 show "${profile[@]}" --format=html "--output-dir=$report" --show-branches=count --show-mcdc \
        --show-mcdc-summary --show-instantiations=false --sources "$root"/src/vicinity/{core,detour,io} \
        2>>"$report.log" || die "llvm-cov failed; see $report.log"

    printf '\n%s: %s\n' "$title" "$(short_path "$report/index.html")"
    printf '  %-14s %20s %20s %20s\n' '' lines branches MC/DC
    summarise core core
    summarise detour detour
    summarise library core detour
    summarise io io
}

command_coverage() {
    local corpus_only=false output status=0 programs=("$coverage_build/bin/vicinity")
    [[ $* == '' || $* == --corpus-only ]] || die "usage: coverage [--corpus-only]"
    if (($# > 0)); then
        corpus_only=true
        "$root/scripts/setup" fuzz
        { configure coverage && build coverage vicinity; } || die "the build failed"
    else
        "$root/scripts/setup" test
        { configure coverage -DVICINITY_BUILD_TESTS=ON && build coverage; } || die "the build failed"
    fi

    output=$(realpath -m "$work/coverage")
    rm -rf "$output"
    mkdir -p "$output"/raw/{corpus,tests}
    replay_corpus "$output/raw/corpus" || status=$?
    write_report 'The corpus alone' "$output/corpus" "$output"/raw/corpus/*.profraw
    if ! $corpus_only; then
        run_tests "$output/raw/tests" || status=$?
        mapfile -t programs < <(find "$coverage_build/bin" -maxdepth 1 -type f -executable | sort)
        write_report 'Tests, properties and corpus' "$output/all" "$output"/raw/*/*.profraw
    fi
    ((status == 0)) || say "Something failed on the way, as shown above, so these figures may be low."
    return "$status"
}
