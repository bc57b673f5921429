# shellcheck shell=bash disable=SC2034,SC2154
# The mutants: those that tests/mutants describes, and those that are generated.

# By "name field". Every mutant has a `file` and a `fault`.
declare -A mutant=()
# The reasons, by the fingerprint of what the mutant makes of its file.
declare -A equivalent=()

# These go into nearly every file of the harness, so that one mutant of theirs would cost a whole build.
readonly not_generated='^core/(mesh_options|ref|result|tile|vec3)\.hpp$'

# read_records FILE: fills `mutant`, and sets `records` to the names. An indented line continues a field.
read_records() {
    local line name='' field='' value
    records=()
    while IFS= read -r line; do
        case $line in
            '' | '#'*) ;;
            ' '*) mutant[$name $field]+=" ${line#"${line%%[! ]*}"}" ;;
            *)
                read -r field value <<<"$line"
                [[ $field =~ ^(mutant|fault|file|from|to|first|fuzzer|replay|unfuzzed|reason)$ ]] ||
                    die "${1##*/}: there is no field '$field'"
                if [[ $field == mutant ]]; then name=$value records+=("$value"); fi
                [[ -z ${mutant[$name $field]+set} ]] || die "${1##*/}: $name has '$field' twice"
                mutant[$name $field]=$value
                ;;
        esac
    done <"$1"
}

# mutated NAME: prints the mutant's file.
mutated() {
    local file=$library/${mutant[$1 file]-} line column
    if [[ -n ${mutant[$1 mutant]+set} ]]; then
        from=${mutant[$1 from]-} to=${mutant[$1 to]-} awk -f "$root/scripts/lib/mutate_apply.awk" "$file" ||
            die "$1 does not apply exactly once to ${mutant[$1 file]-}"
    else
        IFS=: read -r _ line column <<<"$1"
        from=${mutant[$1 from]} to=${mutant[$1 to]} awk -v line="$line" -v column="$column" '
            NR == line { $0 = substr($0, 1, column - 1) ENVIRON["to"] substr($0, column + length(ENVIRON["from"])) }
            { print }' "$file"
    fi
}

fingerprint() { mutated "$1" | tr -d ' \t\r\n' | cksum; }

# Sets `named`, and stops at a record that is incomplete or no longer applies.
read_catalogue() {
    local name key
    read_records "$root/tests/mutants/equivalent.txt"
    for name in "${records[@]}"; do
        [[ -n ${mutant[$name reason]-} ]] || die "$name is listed as equivalent with no reason"
        key=$(fingerprint "$name")
        equivalent[$key]=${mutant[$name reason]}
    done
    read_records "$root/tests/mutants/named.txt"
    named=("${records[@]}")
    for name in "${named[@]}"; do
        [[ -n ${mutant[$name fault]-} ]] || die "$name does not say what its fault is"
        [[ -n ${mutant[$name fuzzer]-}${mutant[$name unfuzzed]-} ]] || die "$name has no fuzzer, and no reason"
        mutated "$name" >/dev/null
    done
}

# generate SEED: sets `sites` to every generated mutant, in the order of sampling.
generate() {
    local files name from to
    mapfile -t files < <(cd "$library" && find core detour -name '*.[ch]pp' | grep -Ev "$not_generated")
    sites=()
    while IFS=$'\t' read -r _ name from to; do
        sites+=("$name")
        mutant[$name file]=${name%%:*}
        mutant[$name from]=$from
        mutant[$name to]=$to
        mutant[$name fault]="$to for $from"
    done < <(cd "$library" && awk -v seed="$1" -f "$root/scripts/lib/mutate_sites.awk" "${files[@]}" | sort -n)
}

# Prints the names so that the mutants of one file are together, which saves rebuilding it in between.
by_file() {
    local name
    for name; do printf '%s %s\n' "${mutant[$name file]}" "$name"; done | sort -s -k1,1 | cut -d' ' -f2
}

# The mutant as a change of lines.
show_change() { diff "$library/${mutant[$1 file]}" <(mutated "$1") | sed -n 's/^[<>] */    /p' || true; }
