# shellcheck shell=bash disable=SC2154
# scripts/fuzz merge. The tracked corpus changes only once every target's choice is made and fits.

readonly corpus_bytes_limit=2000000 least_files=100 most_files=250

# The parsers' inputs are longer. With the regressions, these must add up to less than the limit.
bytes_allowed_for() { if (($(max_length_of "$1") > 512)); then echo 500000; else echo 130000; fi; }

# add_covering TARGET SUBJECT INTO FLAG...: adds to the stage's INTO the candidates that reach something new.
add_covering() {
    local target=$1 subject=$2 into=$3 log=$stage/$1.log status=0 limits failures
    shift 3
    libfuzzer_limits "$target"
    ln -sf "$(realpath "$bin/fuzz_$target")" "$stage/fuzzer"
    rm -f "$stage/control"
    # libFuzzer starts itself again through a shell and quotes nothing, so every path must be a plain one.
    VICINITY_SUBJECT=$subject VICINITY_ACCEPT=known VICINITY_FINDINGS=. env --chdir "$stage" \
        ./fuzzer -set_cover_merge=1 -merge_control_file=control -artifact_prefix=artifacts/ "${limits[@]}" "$@" \
        "$into/$target" "candidates/$target" >"$log" 2>&1 || status=$?

    # libFuzzer would drop a failing input and go on.
    failures=("$stage"/artifacts/{crash,timeout,oom,leak}-*)
    if ((${#failures[@]} == 0)); then
        if ((status == 0)) && grep -q '^MERGE-OUTER: succes' "$log"; then return; fi
        die "libFuzzer could not merge $target, so the corpus is as it was. See $log"
    fi
    say "An input of $target fails, so the corpus is as it was."
    say "  next:  $(shell_words "$0" repro "${failures[0]}" --subject "$subject" --accept known)"
    rm -r "$stage/candidates"
    exit 1
}

# top_up TARGET FROM COUNT: takes files while there is room. Their names are hashes, so it is a fair sample.
top_up() {
    local chosen=$stage/chosen/$1 files room size name
    files=$(count_files "$chosen")
    room=$(($(bytes_allowed_for "$1") - $(count_bytes "$chosen")))
    while read -r size name; do
        if ((files < $3 && size <= room)) && [[ ! -e $chosen/$name ]]; then
            cp "$2/$name" "$chosen"
            files=$((files + 1)) room=$((room - size))
        fi
    done < <(find "$2" -type f -printf '%s %f\n' | sort -k 2)
}

# Under the hash of their bytes, which is how libFuzzer names what it chooses.
gather_candidates() {
    local candidates=$stage/candidates/$1 corpus file name
    for corpus in "$grown/$1" "$tracked/$1"; do
        [[ ! -d $corpus ]] || cp -R "$corpus/." "$candidates"
    done
    for file in "$candidates"/*; do
        [[ ! ${file##*/} =~ ^[0-9a-f]{40}$ ]] || continue
        name=$(as_input "$1" "$file" | sha1sum)
        as_input "$1" "$file" >"$candidates/${name%% *}"
        rm "$file"
    done
}

# Every edge is kept. What room is left goes to inputs that take an edge a new number of times.
choose_inputs() {
    local target=$1 chosen=$stage/chosen/$1 richer=$stage/richer/$1 subject
    mkdir -p "$chosen" "$richer" "$stage/candidates/$target"
    gather_candidates "$target"
    (($(count_files "$stage/candidates/$target") > 0)) || return 0
    for subject in $(subjects_of "$target"); do add_covering "$target" "$subject" chosen -use_counters=0; done
    cp -R "$chosen/." "$richer"
    add_covering "$target" vicinity richer
    top_up "$target" "$richer" "$most_files"
    top_up "$target" "$stage/candidates/$target" "$least_files"
}

# What leaves the tracked corpus goes to the grown one.
install_inputs() {
    local chosen=$stage/chosen/$1 file before
    before=$(count_files "$tracked/$1")
    mkdir -p "$tracked/$1" "$grown/$1"
    for file in "$chosen"/*; do
        [[ -e $tracked/$1/${file##*/} ]] || cp "$file" "$tracked/$1"
    done
    for file in "$tracked/$1"/*; do
        [[ -e $chosen/${file##*/} ]] || mv "$file" "$grown/$1"
    done
    printf '%-14s %7s %7s %8s\n' "$1" "$before" "$(count_files "$tracked/$1")" "$(count_bytes "$tracked/$1")"
}

command_merge() {
    choose_targets "${@:-all}"
    prepare "${targets[@]/#/fuzz_}"
    stage=$(new_folder merges)
    mkdir "$stage/artifacts"

    local target bytes
    bytes=$(count_bytes "$tracked")
    for target in "${targets[@]}"; do
        say "Merging $target"
        choose_inputs "$target"
        bytes=$((bytes - $(count_bytes "$tracked/$target") + $(count_bytes "$stage/chosen/$target")))
    done
    ((bytes < corpus_bytes_limit)) ||
        die "the corpus would take $bytes bytes, over its limit of $corpus_bytes_limit, so it is as it was"

    printf '%-14s %7s %7s %8s\n' target before after bytes
    for target in "${targets[@]}"; do install_inputs "$target"; done
    rm -r "$stage"
    echo "$(short_path "$tracked") holds $(count_bytes "$tracked") bytes."
}
