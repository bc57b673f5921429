#!/usr/bin/env bash
# What vicinity_cure_detour makes of a game's tree. Nothing is compiled, so the Detour here is a sketch.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

mkdir -p vicinity game/{detour,crowd}
cp -R "$SOURCE"/{CMakeLists.txt,cmake,src} vicinity
touch game/detour/Detour{NavMesh,NavMeshQuery}.h game/crowd/DetourLocalBoundary.h
echo 'inline float span(float a) { return a * 2; }' >game/detour/DetourCommon.h
cat >game/detour/DetourNavMeshQuery.cpp <<'END'
#ifdef DT_VIRTUAL_QUERYFILTER
float dtQueryFilter::getCost(int virtual_area) const { return 1; }
#else
inline float dtQueryFilter::getCost(int area) const { return 2; }
#endif
bool dtQueryFilter::passFilter(int flags) const { return flags != 3; }
static void insertInterval(int* a) { a[0] = 4; }
dtStatus dtNavMeshQuery::init(int nodes) { return 5; }
int dtNavMeshQuery::findPath() const { return 6 + getPortalPoints(); }
int dtNavMeshQuery::getPortalPoints() const { if (true) { return span(7); } }
int dtNavMeshQuery::appendPortals() const { return getPortalPoints(); }
int dtNavMeshQuery::findLocalNeighbourhood() const { return filter->passFilter(8); }
int dtNavMeshQuery::getPolyWallSegments() const { insertInterval(9); }
int dtNavMeshQuery::findDistanceToWall() const { return dtMathSqrtf(10); }
int dtNavMeshQuery::moveAlongSurface() const { return 11; }
int dtNavMeshQuery::getPolyHeight() const { return m_nav->getPolyHeight(); }
int dtNavMeshQuery::findStraightPath() const { return appendPortals(); }
void process() { score(17); }
int dtNavMeshQuery::queryPolygons() const { return 18; }
int dtNavMeshQuery::findNearestPoly() const { return queryPolygons(); }
int dtNavMeshQuery::raycast() const { return filter->getCost(12); }
int dtNavMeshQuery::raycast(int options) const { return 13; }
END
cat >game/detour/DetourNavMesh.cpp <<'END'
int dtNavMesh::getPolyHeight() const { return 14; }
void dtNavMesh::connectExtLinks() { make(15); }
int dtNavMesh::init(char* data) { return addTile(data); }
int dtNavMesh::addTile(char* data) { connectExtLinks(); }
END
cat >game/crowd/DetourLocalBoundary.cpp <<'END'
/*
It calls dtNavMeshQuery::getPolyWallSegments().
*/
void dtLocalBoundary::addSegment() { keep(16); }
void dtLocalBoundary::update() { navquery->getPolyWallSegments(); addSegment(); }
END
# The sketch becomes one more version of upstream's.
"$CMAKE" -DDETOUR=game -P vicinity/cmake/Digests.cmake >>vicinity/cmake/upstream_digests.txt
cp -R game unedited

# write_game CMAKE_LINE...: they follow Detour's target, which names no include folder.
write_game() {
    printf '%s\n' 'cmake_minimum_required(VERSION 3.21)' 'project(game CXX)' 'set(CMAKE_EXPORT_COMPILE_COMMANDS ON)' \
        'add_subdirectory(../vicinity vicinity)' 'add_library(Detour detour/DetourNavMesh.cpp detour/DetourNavMeshQuery.cpp)' \
        'add_library(Crowd crowd/DetourLocalBoundary.cpp)' "$@" >game/CMakeLists.txt
}

configure() {
    "$CMAKE" -S game -B built >said
}

# cure_command TARGET: how our file is compiled in it.
cure_command() {
    grep "\"command\".*/$1\.dir/.*/cure\.cpp" built/compile_commands.json
}

# expect_kept METHODS: Detour's target keeps just those, and the configuration has named each.
expect_kept() {
    local kept named
    kept=$(cure_command Detour | grep -o 'VICINITY_KEEP_[A-Za-z]*' | cut -d_ -f3 | { grep -vx update || true; } | sort | xargs)
    cure_command Crowd >/dev/null || kept=$(xargs <<<"$kept update")
    named=$(sed -n 's/.*Vicinity leaves \([A-Za-z]*\) .*/\1/p' said | sort | xargs)
    [[ $kept == "$1" && $named == "$1" ]] || fail "'$kept' is kept and '$named' is named, and not '$1'"
    for method in $kept; do
        [[ $method == init ]] || ! grep -q "=stock_$method" built/compile_commands.json || fail "$method is kept, yet renamed"
    done
}

# after_edit SED_SCRIPT METHODS [FUNCTION]
after_edit() {
    cp -R unedited/. game
    sed -i "$1" game/{detour,crowd}/*
    ! diff -rq -x CMakeLists.txt unedited game >/dev/null || fail "$1 edits nothing"
    configure
    expect_kept "$2"
    [[ -z ${3-} ]] || expect_line ".*leaves ${2%% *} .* in $3\. .*REPLACE ${2%% *})" said
}

check_edits() {
    local link='target_link_libraries(Crowd Detour)'
    write_game "$link" 'vicinity_cure_detour(Detour)'
    after_edit '1s/^/\xef\xbb\xbf/; s|{ |/* } ** */\n\t{ // "{\n|; s/ = /=/; s/$/\r/; s/dtMathSqrtf/sqrtf/' ''
    # What we call, or do not replace.
    after_edit 's/!= 3/!= 0/; s/return 5/return 0/; s/6 +/0 +/; s/virtual_area/other/' ''
    after_edit 's/return 11/return 0/' moveAlongSurface dtNavMeshQuery::moveAlongSurface
    after_edit 's/return 13/return 0/' raycast dtNavMeshQuery::raycast
    after_edit 's/span(7)/span(0)/' findStraightPath dtNavMeshQuery::getPortalPoints
    after_edit 's/a \* 2/a * 0/' findStraightPath span
    after_edit 's/= 4/= 0/' getPolyWallSegments insertInterval
    cure_command Crowd | grep -q VICINITY_KEEP_getPolyWallSegments || fail "the crowd does not obey the game's walls"
    after_edit 's/return 14/return 0/' getPolyHeight dtNavMesh::getPolyHeight
    after_edit 's/make(15)/make(0)/' addTile dtNavMesh::connectExtLinks
    after_edit 's/score(17)/score(0)/' findNearestPoly process
    after_edit 's/return 18/return 0/' 'findNearestPoly queryPolygons'
    after_edit 's/keep(16)/keep(0)/' update dtLocalBoundary::addSegment
    after_edit 's/6 +/cache.init() +/' 'addTile init'
    after_edit 's/return 2;/return 0;/' raycast dtQueryFilter::getCost

    for cure in 'vicinity_cure_detour(Detour REPLACE raycast)' \
        $'target_compile_definitions(Detour PUBLIC DT_VIRTUAL_QUERYFILTER)\nvicinity_cure_detour(Detour)'; do
        write_game "$link" "$cure"
        configure
        expect_kept ''
    done

    # A build notices an edit by itself.
    sed -i 's/return 11/return 0/' game/detour/DetourNavMeshQuery.cpp
    touch game/detour/DetourNavMeshQuery.cpp
    "$CMAKE" --build built --target help >said
    expect_kept moveAlongSurface

    write_game 'vicinity_cure_detour(Detour KEEP raycast REPLACE raycast)'
    ! configure 2>errors || fail "a method was both kept and replaced"
    expect_line ".*cannot both keep and replace 'raycast'.*" errors
}

check_crowds() {
    local way
    for way in 'target_link_libraries(Crowd Detour)' 'include_directories(detour)' \
        $'add_library(Engine INTERFACE)\ntarget_link_libraries(Engine INTERFACE Detour)\ntarget_link_libraries(Crowd Engine)'; do
        write_game 'vicinity_cure_detour(Detour)' "$way"
        configure
        expect_kept ''
        cure_command Detour | grep -q 'game/detour' || fail "our file cannot see Detour's headers"
        cure_command Crowd | grep 'game/detour' | grep -q 'game/crowd' || fail "our file cannot see the crowd's headers"
    done
    # Nothing ties this one to that Detour.
    write_game 'vicinity_cure_detour(Detour)'
    configure
    expect_kept update
    expect_line '.*leaves update to Crowd.*' said
}

"check_$1"
