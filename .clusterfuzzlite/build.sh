#!/usr/bin/env bash
# Builds the fuzzers into $OUT, for ClusterFuzzLite and OSS-Fuzz. They run a copy of this file, from the
# top of the checkout.
# shellcheck source-path=SCRIPTDIR/..
source scripts/lib/common.sh
source scripts/lib/fuzz/targets.sh

: "${OUT:?names the folder for the fuzzers}" "${CXX:?names the compiler}"
build=${WORK:-$root/build}/oss-fuzz
mkdir -p "$OUT"
out=$(realpath "$OUT")

# The sanitizers in CXXFLAGS go on all code, since libc++ reports falsely when some of it is without them.
# Only the code under test gets the flag that guides the fuzzer.
flags=${CXXFLAGS-} guide=-fsanitize=fuzzer-no-link
[[ $flags == *"$guide"* ]] || guide=''
flags=${flags//"$guide"/}

# The fuzzers run on another image, and may use another C++ library than the packaged ones do.
# So fmt comes from its headers, and Detour is left out.
cmake -S . -B "$build" -G Ninja -DCMAKE_BUILD_TYPE=None "-DCMAKE_CXX_COMPILER=$CXX" \
    "-DCMAKE_CXX_FLAGS=$flags -DFMT_HEADER_ONLY" -DCMAKE_EXE_LINKER_FLAGS=-Wl,--as-needed \
    -DCMAKE_CXX_SCAN_FOR_MODULES=OFF -DVICINITY_BUILD_TOOLS=OFF -DVICINITY_INSTALL=OFF -DVICINITY_WITH_DETOUR=OFF \
    -DVICINITY_BUILD_FUZZERS=ON "-DVICINITY_FUZZER_FLAGS=$guide" \
    "-DVICINITY_FUZZER_ENGINE=${LIB_FUZZING_ENGINE:--fsanitize=fuzzer}"
cmake --build "$build" --target fuzzers --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$cores}"

for program in "$build"/bin/fuzz_*; do
    name=${program##*/}
    target=${name#fuzz_}
    cp "$program" "$out"
    printf '[libfuzzer]\nmax_len = %s\nlen_control = 0\ntimeout = %s\nrss_limit_mb = %s\n' \
        "$(max_length_of "$target")" "$input_seconds" "$input_megabytes" >"$out/$name.options"
    dictionary=$(dictionary_of "$target")
    [[ -z $dictionary ]] || cp "$dictionary" "$out/$name.dict"
    seeds=("corpus/$target"/*)
    rm -f "$out/${name}_seed_corpus.zip"
    ((${#seeds[@]} == 0)) || zip --quiet --junk-paths "$out/${name}_seed_corpus.zip" "${seeds[@]}"
done
