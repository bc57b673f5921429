#!/usr/bin/env bash
# Builds the fuzzers into $OUT, for ClusterFuzzLite and OSS-Fuzz. They run a copy of this file, from the
# top of the checkout.
# shellcheck source-path=SCRIPTDIR/..
source scripts/lib/common.sh

: "${OUT:?names the folder for the fuzzers}" "${CXX:?names the compiler}"
build=${WORK:-$root/build}/oss-fuzz

# The sanitizers in CXXFLAGS go on all code, since libc++ reports falsely when some of it is without them.
# They come before each target's own options, so a target without RTTI can turn off the vptr check.
# Only the code under test gets the flag that guides the fuzzer.
flags=${CXXFLAGS-} guide=-fsanitize=fuzzer-no-link
[[ $flags == *"$guide"* ]] || guide=''
flags=${flags//"$guide"/}

# The fuzzers run on another image, and may use another C++ library than the packaged ones do.
# So fmt comes from its headers, Expat is linked in, and Detour is left out.
cmake -S . -B "$build" -G Ninja -DCMAKE_BUILD_TYPE=None "-DCMAKE_CXX_COMPILER=$CXX" \
    "-DCMAKE_CXX_FLAGS=$flags -DFMT_HEADER_ONLY" -DCMAKE_EXE_LINKER_FLAGS=-Wl,--as-needed \
    -DCMAKE_CXX_SCAN_FOR_MODULES=OFF -DVICINITY_BUILD_TOOLS=OFF -DVICINITY_INSTALL=OFF -DVICINITY_WITH_DETOUR=OFF \
    "-DEXPAT_LIBRARY=$("$CXX" -print-file-name=libexpat.a)" -DVICINITY_BUILD_FUZZERS=ON "-DVICINITY_FUZZER_FLAGS=$guide" \
    "-DVICINITY_FUZZER_ENGINE=${LIB_FUZZING_ENGINE:--fsanitize=fuzzer}"
cmake --build "$build" --target fuzzers --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$cores}"

exec_python fuzz.package "$build/bin" "$OUT"
