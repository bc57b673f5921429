# shellcheck shell=bash disable=SC2154
# The commands that take a finding to a regression case. Each ends by printing the next.

# Sets `operands`, and `case_options` for `vicinity`. `show` judges nothing, so it has `show_options`.
parse_file_arguments() {
    local command=$1 form=$2
    shift 2
    operands=() case_options=() show_options=() debugger=false
    while (($# > 0)); do
        case $1 in
            --subject | --target) need_value "$@" && case_options+=("$1" "$2") && show_options+=("$1" "$2") && shift ;;
            --accept) need_value "$@" && case_options+=("$1" "$2") && shift ;;
            --timeout) need_count "$@" && timeout=$2 && shift ;;
            --gdb) [[ $command == repro ]] || die "only repro takes --gdb" && debugger=true ;;
            -*) die "$command has no option '$1'; see --help" ;;
            *) operands+=("$1") ;;
        esac
        shift
    done
    ((${#operands[@]} == $(wc -w <<<"$form"))) || die "usage: $command $form"
    file=${operands[0]}
    [[ -e $file ]] || die "$file: no such file"
    [[ $command == repro || ! -d $file ]] || die "$file is a folder, and $command takes one file"
}

timeout=$input_seconds

# The options that the next command needs too.
passed_on() {
    local words=("$@" "${case_options[@]}")
    ((timeout == input_seconds)) || words+=(--timeout "$timeout")
    shell_words "${words[@]}"
}

print_next() { echo "  next:  $(passed_on "$0" "$@")"; }

# `vicinity replay`, with its next command spelt as this script was called.
replay_case() {
    local line extra=''
    ((timeout == input_seconds)) || extra=" --timeout $timeout"
    "$bin/vicinity" replay --timeout "$timeout" "${case_options[@]}" "$1" | while IFS= read -r line; do
        [[ $line != '  next:  scripts/fuzz '* ]] || line="  next:  $(shell_words "$0") ${line#*scripts/fuzz }$extra"
        printf '%s\n' "$line"
    done
}

# The failed check, from the comment that `vicinity` puts over a case.
check_named_in() { sed -nE '1s/^# ([[:alnum:]._-]+): .*/\1/p' "$1"; }

# For the text of a case: its failed check or else its target, with a number if that name is taken.
suggest_name() {
    local stem name number=1 check
    check=$(check_named_in - <<<"$1")
    stem=${check:-$(sed -n 's/^target //p' <<<"$1")}
    name=$stem
    while [[ -e $tracked/regressions/$name.case ]]; do name=$stem-$((++number)); done
    echo "$name"
}

# Where what is made of a file goes: never beside it, since it may lie in the tracked corpus.
derived_path() {
    local name=${file##*/}
    mkdir -p "$work/cases"
    short_path "$work/cases/${name%.case}$1"
}

command_repro() {
    parse_file_arguments repro FILE "$@"
    prepare vicinity
    if $debugger; then
        command -v gdb >/dev/null || "$root/scripts/setup" gdb
        # The leak checker cannot work under a debugger. `stop` is where a check gives up on a case.
        ASAN_OPTIONS+=:abort_on_error=1:detect_leaks=0 UBSAN_OPTIONS+=:abort_on_error=1 \
            gdb -quiet -ex 'catch throw Stop' -ex run \
            --args "$bin/vicinity" replay --in-process "${case_options[@]}" "$file"
        print_next minimise "$file"
    else
        local report status=0
        report=$(replay_case "$file") || status=$?
        # The tally goes first, so that the next command comes last.
        [[ -z $report ]] || printf '%s\n' "${report##*$'\n'}"
        [[ $report != FINDING* ]] || printf '\n%s\n' "${report%$'\n\n'*}"
        if ((status == 0)) && [[ -f $file ]]; then print_next show "$file"; fi
        return "$status"
    fi
}

command_minimise() {
    parse_file_arguments minimise FILE "$@"
    prepare vicinity
    local smallest
    smallest=$(derived_path "")
    smallest=${smallest%.min}.min.case
    "$bin/vicinity" minimise --timeout "$timeout" "${case_options[@]}" "$file" --output "$smallest"
    echo "$(check_named_in "$smallest") still fails, in $(grep -cvE '^\s*(#|$)' "$smallest") lines"
    echo "  saved: $(shell_words "$smallest")"
    print_next show "$smallest"
}

command_show() {
    parse_file_arguments show FILE "$@"
    prepare vicinity
    local picture text
    picture=$(derived_path .svg)
    rm -f "$picture"
    text=$("$bin/vicinity" show --timeout "$timeout" "${show_options[@]}" "$file" --svg "$picture")
    printf '%s\n\n' "$text"
    [[ ! -f $picture ]] || echo "  drawn: $(shell_words "$picture")"
    print_next keep "$file" "$(suggest_name "$text")"
}

command_keep() {
    parse_file_arguments keep 'FILE NAME' "$@"
    local name=${operands[1]%.case} kept text
    [[ $name =~ ^[[:alnum:]][[:alnum:]._-]*$ ]] || die "'$name' is no name: use letters, digits, '.', '_' and '-'"
    kept=$(short_path "$tracked/regressions/$name.case")
    [[ ! -e $kept ]] || die "$kept is already there; choose another name"
    prepare vicinity

    text=$("$bin/vicinity" show --timeout "$timeout" "${show_options[@]}" "$file")
    # A text case keeps its comments, unless an option changes what it means.
    if ((${#show_options[@]} == 0)) && [[ $(head -c 2 -- "$file" | tr -d '\0') != $'\x89V' ]] && is_text_case "$file"; then
        text=$(<"$file")
    fi
    mkdir -p "$tracked/regressions"
    local draft=$tracked/regressions/.$name.$$
    # A link appears whole or not at all, and replaces nothing.
    if ! { printf '%s\n' "$text" >"$draft" && ln "$draft" "$kept"; }; then
        rm -f "$draft"
        die "$kept could not be written"
    fi
    rm "$draft"
    echo "Every test run now replays it. Mend the fault, and see it pass:"
    echo "  kept:  $(shell_words "$kept")"
    print_next repro "$kept"
}
