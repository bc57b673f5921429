# shellcheck shell=bash disable=SC2034,SC2154
# The fuzzers, their limits and the form of their inputs.

# In the order of scene::Target, whose number an input's header holds.
readonly all_targets=(hash node_pool overlap portal neighbourhood differential mesh_file case_text)
declare -rA target_summary=(
    [hash]='the ref hash and its inverse, at 32 and 64 bits'
    [node_pool]='the node pool, against a model'
    [overlap]='the overlap test, against exact arithmetic'
    [portal]='links and portals, against a brute-force linker'
    [neighbourhood]='the query, against the reference search'
    [differential]='classic mode and the linker, against the real Detour'
    [mesh_file]='the readers of navmesh files'
    [case_text]='the reader of text cases'
)

readonly input_seconds=5 input_megabytes=2048

max_length_of() {
    case $1 in
        mesh_file | case_text) echo 4096 ;;
        *) echo 512 ;;
    esac
}

# Nothing if the target has none.
dictionary_of() { [[ ! -f $root/fuzz/$1.dict ]] || echo "$root/fuzz/$1.dict"; }

# The subjects that lead a target into different parts of the library.
subjects_of() {
    case $1 in
        overlap | portal | neighbourhood) printf '%s\n' vicinity drop-in classic ;;
        *) echo vicinity ;;
    esac
}

# Sets `targets` from names, or from `all`.
choose_targets() {
    local name
    targets=()
    for name; do
        if [[ $name == all ]]; then
            targets=("${all_targets[@]}")
        elif [[ -z $name || -z ${target_summary[$name]-} ]]; then
            die "no target '$name'; there are: ${all_targets[*]}"
        elif [[ " ${targets[*]} " != *" $name "* ]]; then
            targets+=("$name")
        fi
    done
}

# as_input TARGET FILE: prints the file behind the target's header, unless it already says what it is for.
as_input() {
    local LC_ALL=C number start=''
    IFS= read -r -d '' -n 4 start <"$2" || true
    if [[ $start != $'\x89V'* ]] && { [[ $1 == case_text ]] || ! is_text_case "$2"; }; then
        for number in "${!all_targets[@]}"; do
            [[ ${all_targets[number]} != "$1" ]] || printf '\x89V\x01%b' "\\x0$number"
        done
    fi
    cat "$2"
}

is_text_case() { LC_ALL=C grep -qaE $'^(\xef\xbb\xbf)?[[:space:]]*vicinity-case' -- "$1"; }

command_list() {
    (($# == 0)) || die "list takes no arguments"
    local target format='%-14s %7s %6s  %s\n'
    # shellcheck disable=SC2059
    {
        printf "$format" target tracked grown checks
        for target in "${all_targets[@]}"; do
            printf "$format" "$target" "$(count_files "$tracked/$target")" "$(count_files "$grown/$target")" \
                "${target_summary[$target]}"
        done
    }
}
