# shellcheck shell=bash disable=SC2034,SC2154
# Turns the inputs that a run died on into findings: one for each check, with its shortest input.

declare -A finding_report=() finding_size=() finding_count=()

# add_finding REPORT SIZE. The report starts with "FINDING NAME".
add_finding() {
    local name
    read -r _ name _ <<<"$1"
    finding_count[$name]=$((${finding_count[$name]-0} + 1))
    if (($2 <= ${finding_size[$name]-$2})); then
        finding_report[$name]=$1
        finding_size[$name]=$2
    fi
    [[ " $target_findings " == *" $name "* ]] || target_findings+=${target_findings:+ }$name
}

# A leak, or the limit on memory, stops only the fuzzer. report_from_fuzzer TARGET FOLDER FILE
report_from_fuzzer() {
    local kind=${3##*/} limits
    libfuzzer_limits "$1"
    echo "FINDING ${kind%%-*} (in the fuzzer but not in a replay, 1 case)"
    sed -n 's/^SUMMARY: /  /p' "$2"/*.log | sort -u
    echo "  logs:  $(shell_words "$2")"
    echo "  file:  $(shell_words "$3")"
    echo "  next:  $(shell_words ${subject:+env "VICINITY_SUBJECT=$subject"} ${accept:+env "VICINITY_ACCEPT=$accept"} \
        "$(short_path "$bin/fuzz_$1")" "${limits[@]}" "$3")"
}

# collect_findings TARGET FOLDER. Sets `target_findings` to their names.
collect_findings() {
    local file report failures=("$2"/*.failed)
    target_findings=''
    for file in "$2"/artifacts/{crash,timeout,oom,leak}-*; do
        as_input "$1" "$file" >"$2/input" && mv "$2/input" "$file"
        report=$(replay_case "$file" 2>>"$2/replay.log") || true
        if [[ $report == FINDING* ]]; then
            add_finding "${report%$'\n\n'*}" "$(count_bytes "$file")"
        else
            add_finding "$(report_from_fuzzer "$1" "$2" "$file")" "$(count_bytes "$file")"
        fi
    done
    if [[ -z $target_findings ]] && ((${#failures[@]} > 0)); then
        file=${failures[0]%.failed}.log
        add_finding "FINDING fuzzer-died (it left no input, 1 case)
$(tail -n 10 "$file" | sed 's/^/  /')
  log:   $(shell_words "$file")" 0
    fi
}

# Fails if there are any.
print_findings() {
    local name report
    ((${#finding_report[@]} > 0)) || return 0
    while read -r name; do
        report=${finding_report[$name]}
        ((finding_count[$name] == 1)) || report=${report/, 1 case)/, ${finding_count[$name]} cases)}
        printf '\n%s\n' "$report"
    done < <(printf '%s\n' "${!finding_report[@]}" | sort)
    return 1
}
