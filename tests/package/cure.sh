#!/usr/bin/env bash
# An old game takes the cure, in each way that it may hold Detour.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

[[ $DETOUR_LIBRARY == *.so* && -f ${DETOUR_CROWD-} ]] || skip "this build has no shared Detour with its crowd"
readonly cured="144 polygons, 6 walls, 6 others, 6 links"
cp -R "$SOURCE/tests/package/old_game" game

configure() {
    "$CMAKE" -S game -B built -DDETOUR_HEADERS="$DETOUR_HEADERS" -DDETOUR_LIBRARY="$DETOUR_LIBRARY" \
        -DDETOUR_CROWD="$DETOUR_CROWD" -DKEPT='findLocalNeighbourhood;getPolyHeight;update;addTile' "$@"
}

expect_play() {
    local said
    said=$("$1") || fail "$1 exits with $?"
    [[ $said == "$2" ]] || fail "$1 says '$said', and not '$2'"
}

check_cure_in_tree() {
    configure -DVICINITY_SOURCE="$SOURCE" -DCMAKE_BUILD_TYPE=Debug -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
    grep '"command".*/cure\.cpp' built/compile_commands.json >commands
    ! grep -v ' -O2 ' commands || fail "a debug build does not optimise the cure"

    # Each target compiles the cure anew. The other check runs it optimised, which takes three times as long to build.
    configure -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_FLAGS_RELEASE=-O0
    "$CMAKE" --build built --parallel 2
    for game in on_installed on_static on_shared; do expect_play built/$game "$cured"; done
    expect_play built/keeping "1 polygons, 0 walls, 5 others, 4 links"
    # The boundary is made of the game's own walls, which are none; and then of stock's one polygon.
    expect_play built/edited "144 polygons, 0 walls, 0 others, 4 links"
    expect_play built/keeping_on_installed "1 polygons, 2 walls, 6 others, 4 links"
    expect_play built/uncured "1 polygons, 0 walls, 0 others, 4 links"
    VICINITY_RECORD=log expect_play built/recorded "1 polygons, 0 walls, 0 others, 4 links"
    expect_line '{"mesh":"[^"]*","query":"neighbourhood",.*"polygons":.{"ref":"[0-9]*"[^{]*' log
    expect_line '{"mesh":"[^"]*","add_tile":"VkFORA.*' log
    [[ -z $(find built -name 'libvicinity_*') ]] || fail "the game built libraries that it does not link"

    ! configure -DKEPT=findRandomPoint 2>errors || fail "a method that is not cured was kept"
    expect_line ".*cannot keep 'findRandomPoint'.*" errors
}

check_cure_installed() {
    "$CMAKE" --install "$BUILD" --prefix "$work/prefix" >/dev/null
    configure -DCMAKE_PREFIX_PATH="$work/prefix" -DCMAKE_BUILD_TYPE=Release
    "$CMAKE" --build built --target on_installed
    configure -DCMAKE_CXX_FLAGS_RELEASE=-O0 # quicker to build, and the same code
    "$CMAKE" --build built --parallel 2 --target on_static
    for game in on_installed on_static; do expect_play built/$game "$cured"; done

    # With no CMake, and nothing of ours but the two files.
    cp prefix/share/vicinity/cure/* .
    rm -r prefix
    local old=(-std=c++98 -ffast-math -fno-exceptions -fno-rtti -I . -isystem "$DETOUR_HEADERS" -DGAME_HAS_NO_CMAKE)
    local libraries=("$DETOUR_CROWD" "$DETOUR_LIBRARY" -pthread -ldl)
    "$CXX" -std=c++20 -O2 -fno-exceptions -fno-rtti -isystem "$DETOUR_HEADERS" -c vicinity_cure.cpp
    "$CXX" "${old[@]}" game/game.cpp vicinity_cure.o "${libraries[@]}" -o on_installed
    local method renames=()
    for method in findLocalNeighbourhood getPolyWallSegments findDistanceToWall moveAlongSurface getPolyHeight \
        findStraightPath raycast; do
        renames+=("-D$method=stock_$method")
    done
    expect_play ./on_installed "$cured"
    "$CXX" "${old[@]}" -Dupdate=stock_update -c game/own_detour/boundary.cpp
    "$CXX" "${old[@]}" -DGAME_HAS_OWN_DETOUR -c game/game.cpp
    # play_on_own SAID OPTION...: those are for both the query's file and the mesh's.
    play_on_own() {
        "$CXX" "${old[@]}" "${@:2}" -c game/own_detour/{query,mesh}.cpp
        "$CXX" game.o query.o mesh.o boundary.o vicinity_cure.o "${libraries[@]}" -o on_own
        expect_play ./on_own "$1"
    }
    play_on_own "$cured" "${renames[@]}" -Dinit=stock_init -DaddTile=stock_addTile
    # A build that does not rename those two keeps them.
    play_on_own "144 polygons, 6 walls, 6 others, 4 links" "${renames[@]}"
    "$CXX" -std=c++20 -isystem "$DETOUR_HEADERS" -DVICINITY_KEEP_getPolyWallSegments -c vicinity_cure.cpp
    play_on_own "144 polygons, 0 walls, 5 others, 4 links" "${renames[@]/*getPolyWallSegments*/-DKEPT}"
}

"check_$1"
