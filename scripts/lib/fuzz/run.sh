# shellcheck shell=bash disable=SC2034,SC2154
# scripts/fuzz run. An engine supplies ENGINE_prepare, ENGINE_work and ENGINE_figures.

# A worker ends cleanly once this file is there, so its corpus and its figures are whole.
stop_workers() { [[ -z $stop_file ]] || echo stop >"$stop_file"; }

# Sets `corpora`. New inputs go to the first.
choose_corpora() {
    if $empty; then
        corpora=("$run/$1/corpus")
    else
        corpora=("$grown/$1")
        [[ ! -d $tracked/$1 ]] || corpora+=("$tracked/$1")
    fi
    mkdir -p "${corpora[0]}"
}

fuzz_target() {
    local target=$1 folder=$run/$1 job
    mkdir -p "$folder/artifacts"
    stop_file=$folder/stop
    for ((job = 0; job < jobs; ++job)); do
        (
            trap '' INT
            VICINITY_FINDINGS=$folder "${engine}_work" "$target" "$folder" "$job" >"$folder/$job.log" 2>&1 ||
                { touch "$folder/$job.failed" && stop_workers; }
        ) &
    done
    # A signal ends the wait early.
    until wait; do :; done
}

print_row() { printf '%-14s %10s %8s %7s %7s %16s  %s\n' "$@"; }

# print_figures TARGET SECONDS FINDINGS
print_figures() {
    local runs edges abstained
    read -r runs edges < <("${engine}_figures" "$run/$1")
    abstained=$(awk '/^vicinity: [0-9]+ cases, / { cases += $2; abstained += $4 }
        END { if (cases) printf "%d (%.2f%%)", abstained, 100 * abstained / cases; else printf "-" }' "$run/$1"/*.log)
    print_row "$1" "$runs" $((runs / ($2 > 0 ? $2 : 1))) "$edges" "$(count_files "${corpora[@]}")" "$abstained" "$3"
}

parse_run_arguments() {
    local names=()
    seconds=60 jobs=1 empty=false seed='' engine=libfuzzer subject='' accept=''
    while (($# > 0)); do
        case $1 in
            --seconds) need_count "$@" && seconds=$2 && shift ;;
            --jobs) need_count "$@" && jobs=$2 && shift ;;
            --seed) need_count "$@" && seed=$2 && shift ;;
            --engine) need_value "$@" && engine=$2 && shift ;;
            --subject) need_value "$@" && subject=$2 && shift ;;
            --accept) need_value "$@" && accept+=${accept:+,}$2 && shift ;;
            --empty) empty=true ;;
            -*) die "run has no option '$1'; see --help" ;;
            *) names+=("$1") ;;
        esac
        shift
    done
    ((${#names[@]} > 0)) || die "run needs 'all', or some of: ${all_targets[*]}"
    ((jobs <= 4 * cores)) || die "--jobs $jobs is too many for $cores cores: inputs would time out"
    [[ $engine == libfuzzer || $engine == afl ]] || die "no engine '$engine'; there are: libfuzzer afl"
    choose_targets "${names[@]}"

    subject=${subject:-${VICINITY_SUBJECT-}} accept=${accept:-${VICINITY_ACCEPT-}}
    export VICINITY_SUBJECT=$subject VICINITY_ACCEPT=$accept
    case_options=(${subject:+--subject "$subject"} ${accept:+--accept "$accept"})
}

# The choices are the program's to know, and it names them if one is wrong.
check_case_options() {
    local complaint
    complaint=$("$bin/vicinity" replay "${case_options[@]}" "$root/fuzz/smallest.case" 2>&1 >/dev/null) ||
        (($? == 1)) || die "${complaint#vicinity: }"
}

command_run() {
    parse_run_arguments "$@"
    "${engine}_prepare"
    check_case_options
    run=$(new_folder runs)

    local target started elapsed interrupted=false
    stop_file=''
    trap 'interrupted=true; stop_workers' INT TERM HUP
    echo "Fuzzing for $seconds s a target. Logs: $run"
    print_row target runs runs/s edges corpus abstained findings
    for target in "${targets[@]}"; do
        ! $interrupted || break
        choose_corpora "$target"
        started=$SECONDS
        fuzz_target "$target"
        elapsed=$((SECONDS - started))
        collect_findings "$target" "$run/$target"
        print_figures "$target" "$elapsed" "${target_findings:-none}"
    done
    trap - INT TERM HUP

    print_findings || exit 1
    if $interrupted; then
        printf '\nInterrupted, with no findings. The corpus is saved.\n'
        exit 130
    fi
    printf '\nNo findings.\n'
}
