# shellcheck shell=bash disable=SC2154
# libFuzzer as the engine of a run.

libfuzzer_prepare() { prepare vicinity "${targets[@]/#/fuzz_}"; }

# Sets `limits`.
libfuzzer_limits() {
    limits=("-max_len=$(max_length_of "$1")" "-timeout=$input_seconds" "-rss_limit_mb=$input_megabytes")
}

# libfuzzer_work TARGET FOLDER JOB. The jobs share what they find through the corpus folder.
libfuzzer_work() {
    local dictionary limits
    dictionary=$(dictionary_of "$1")
    libfuzzer_limits "$1"
    # Large meshes reach the most, and would take all the time if quick inputs were not favoured.
    # Where memory was allocated is left for `repro` to say. With fewer than 2 frames, no leak is reported.
    ASAN_OPTIONS="malloc_context_size=2:$ASAN_OPTIONS" \
        "$bin/fuzz_$1" "${limits[@]}" -len_control=0 -entropic_scale_per_exec_time=1 -print_funcs=0 \
        "-max_total_time=$seconds" -print_final_stats=1 \
        -handle_int=0 "-stop_file=$stop_file" "-artifact_prefix=$2/artifacts/" \
        ${dictionary:+"-dict=$dictionary"} ${seed:+"-seed=$((seed + $3))"} "${corpora[@]}"
}

# Prints the runs and the edges reached.
libfuzzer_figures() {
    awk '/^stat::number_of_executed_units:/ { runs += $2 }
         /^#[0-9]+/ && $3 == "cov:" && $4 > edges { edges = $4 }
         END { printf "%.0f %s\n", runs, edges ? edges : "-" }' "$1"/*.log
}
