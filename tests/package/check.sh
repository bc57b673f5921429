#!/usr/bin/env bash
# Takes the project as its users would.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

play_game() {
    cp -R "$SOURCE"/tests/package/{game,first_release} .
    "$CMAKE" -S game -B built "$@"
    "$CMAKE" --build built --target game first_release --parallel 2
    built/game | tee answers
    expect_line "core 2" answers
    built/first_release "$SOURCE/samples/tower.navmesh"
}

# as_first_release EXIT_CODE KEYS ARGUMENT...: the installed command still ends so, and has these JSON keys.
as_first_release() {
    local status=0 key
    prefix/bin/vicinity "${@:3}" --json >said || status=$?
    ((status == $1)) || fail "vicinity ${*:3} exits with $status"
    for key in $2; do expect_line ".*\"$key\":.*" said; done
}

use_command_as_first_release() {
    local level=prefix/share/vicinity/samples/harbour_far.navmesh case cause
    as_first_release 0 'file format ref_bits byte_order tiles polygons off_mesh_connections bounds min max
        polygons_at_risk errors' info $level
    as_first_release 0 'flags polygons ref parent' query $level --centre 5000,0,5000 --radius 7 --max-results 9 \
        --include 0xffff --exclude 0 --subject vicinity --tolerance 0.01 --svg query.svg
    as_first_release 1 'file subject radius queries wrong failed abstained findings cause count accepted places flaws
        errors' audit $level --subject classic --radius 5 --sample 50 --seed 2 --jobs 1 --report report
    as_first_release 0 'queries radius max_results subjects ns_per_query mean_polygons' bench $level --queries 10
    as_first_release 0 'hashes bias mean input_bits cells loads' hash --samples 1024 --seed 1
    [[ -n $DETOUR_LIBRARY ]] || return 0

    as_first_release 0 'cases failed accepted abstained findings errors' replay first_release/stored --accept known
    expect_line '.*"cases": *17,.*' said
    as_first_release 0 '' replay first_release/stored/*.case --subject vicinity
    # A case that was kept for one of Detour's faults still shows it.
    for case in first_release/stored/detour-*.case; do
        cause=$(basename "${case/detour-/}" .case)
        as_first_release 1 'check cause subject count message files' replay "$case" --subject classic
        expect_line ".*\"cause\": *\"$cause\".*" said
    done
}

check_installed() {
    "$CMAKE" --install "$BUILD" --prefix "$work/first" >/dev/null
    mv first prefix # nothing may remember where it was installed
    play_game -DCMAKE_PREFIX_PATH="$work/prefix" -DDETOUR_HEADERS="$DETOUR_HEADERS" -DDETOUR_LIBRARY="$DETOUR_LIBRARY"
    expect_line "io 2" answers
    if [[ $DETOUR_LIBRARY == *.so* ]]; then expect_line "detour 2" answers; fi
    prefix/bin/vicinity audit prefix/share/vicinity/samples/tower.navmesh --subject vicinity
    use_command_as_first_release
}

check_fetched() {
    command -v git >/dev/null || skip "git is not installed"
    # A repository of the files as they are now, committed or not.
    mkdir origin
    cp -R "$SOURCE"/{CMakeLists.txt,cmake,src} origin
    unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE
    export GIT_CONFIG_GLOBAL=/dev/null
    git -C origin init --quiet --initial-branch main
    git -C origin add .
    git -C origin -c user.name=test -c user.email=test@example.invalid commit --quiet --message snapshot
    # A unity build takes half the time. The linter compiles each file on its own.
    play_game -DVICINITY_URL="file://$work/origin" -DCMAKE_UNITY_BUILD=ON --no-warn-unused-cli \
        -DCMAKE_DISABLE_FIND_PACKAGE_{Boost,rapidcheck,GTest,fmt,CLI11,nlohmann_json,Detour}=ON
}

check_archive() {
    "$CPACK" --config "$BUILD/CPackConfig.cmake" -B "$work"
    tar -tzf vicinity-*.tar.gz >listing
    for file in bin/vicinity vicinityConfig.cmake core/query.hpp cure.cpp vicinity_cure.cpp vicinity_cure.h LICENSE README.md; do
        expect_line ".*/$file" listing
    done
}

check_without_detour() {
    "$CMAKE" -S "$SOURCE" -B built -DVICINITY_WITH_DETOUR=OFF -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
    expect_line '.*own_subject.cpp.*' built/compile_commands.json
    if grep -q VICINITY_WITH_DETOUR built/compile_commands.json; then fail "Detour is still used"; fi
}

check_own_detour() {
    [[ -n $DETOUR_LIBRARY ]] || skip "this build has no Detour"
    mkdir -p root/include/recastnavigation root/lib
    if "$CMAKE" -S "$SOURCE" -B built -DDetour_ROOT="$work/root" >/dev/null 2>&1; then
        fail "an empty Detour_ROOT fell back on another Detour"
    fi
    ln -s "$DETOUR_HEADERS"/Detour*.h root/include/recastnavigation
    ln -s "$DETOUR_LIBRARY" root/lib
    "$CMAKE" -S "$SOURCE" -B built -DDetour_ROOT="$work/root" \
        -DDetour_DEFINITIONS="$(sed -n 's/^Detour_DEFINITIONS:STRING=//p' "$BUILD/CMakeCache.txt")"
    expect_line "Detour_LIBRARY:FILEPATH=.*/root/lib/.*" built/CMakeCache.txt
    expect_line "Detour_INCLUDE_DIR:PATH=.*/root/include/recastnavigation" built/CMakeCache.txt
}

# configure_fork FOLDER OPTION...
configure_fork() {
    "$CMAKE" -S game -B "$@" -DDETOUR_HEADERS="$DETOUR_HEADERS" -DDETOUR_LIBRARY="$DETOUR_LIBRARY" \
        -DDETOUR_DEFINES="$(sed -n 's/^Detour_DEFINITIONS:STRING=//p' "$BUILD/CMakeCache.txt")"
}

check_verify_detour() {
    [[ -n $DETOUR_LIBRARY ]] || skip "this build has no Detour"
    cp -R "$SOURCE/tests/package/fork" game
    "$CMAKE" --install "$BUILD" --prefix "$work/prefix" >/dev/null
    configure_fork installed -DCMAKE_PREFIX_PATH="$work/prefix"
    configure_fork in_tree -DCMAKE_PREFIX_PATH="$work/prefix" -DVICINITY_SOURCE="$SOURCE"
    local way
    for way in installed in_tree; do
        "$CMAKE" --build $way --parallel 2
        [[ $(find $way -name '*.o' -not -path '*/CompilerId*' | wc -l) == 2 ]] || fail "$way compiles more than the adapter"
        "$CTEST" --test-dir $way --verbose --no-tests=error | tee results
        expect_line '.*search-nodes .*' results
        expect_line '.*vicinity_adapter.*' results
    done

    # With no command installed, a test builds one first. That takes minutes, so it is only listed.
    configure_fork alone -DVICINITY_SOURCE="$SOURCE" -DVICINITY_COMMAND=OFF
    "$CTEST" --test-dir alone --show-only --tests-regex vicinity.verify | tee results
    expect_line '.*vicinity.build' results
}

check_old_standard() {
    local header standard
    for header in "$SOURCE"/src/vicinity/{core,io}/*.hpp "$SOURCE"/src/vicinity/detour/{classic.hpp,drop_in.hpp,*.cpp}; do
        for standard in 98 17; do
            printf '#include "%s"\n' "$header" | "$CXX" -std=c++$standard -I "$SOURCE/src" -fsyntax-only -x c++ - 2>errors &&
                fail "$header compiles as C++$standard"
            [[ $(grep -c 'error:' errors) == 1 ]] || fail "$header gives other errors as C++$standard: $(cat errors)"
            expect_line '.*error:.*needs C++20.*' errors
        done
    done
}

check_fast_maths() {
    local compiler options
    for compiler in "$CXX" clang++-19; do
        command -v "$compiler" >/dev/null || skip "$compiler is not installed"
        compile() { echo '#include "vicinity/core/detail/attributes.hpp"' | "$compiler" -std=c++20 -I "$SOURCE/src" -fsyntax-only "$@" -x c++ - 2>errors; }
        for options in -ffast-math -Ofast -funsafe-math-optimizations "-Ofast -fno-finite-math-only" -freciprocal-math \
            "-fassociative-math -fno-signed-zeros -fno-trapping-math"; do
            read -ra options <<<"$options"
            ! compile "${options[@]}" || fail "$compiler ${options[*]} is not refused"
            expect_line '.*cannot be compiled with fast maths.*' errors
            compile "${options[@]}" -fno-fast-math || fail "$compiler ${options[*]} -fno-fast-math is refused"
        done
        compile -Wall -Wextra -Werror -fno-math-errno -fno-signed-zeros -fno-trapping-math || fail "$(cat errors)"
    done
}

"check_$1"
