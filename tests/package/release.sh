#!/usr/bin/env bash
# Uses the packages of scripts/package as a user with no checkout would.
# shellcheck source-path=SCRIPTDIR
SOURCE=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
BUILD=$SOURCE/build/release CMAKE=cmake CPACK=cpack
source "$SOURCE/tests/package/common.sh"

"$SOURCE/scripts/package" packages
dpkg-deb --field packages/*.deb Depends | grep -q librecast || fail "the .deb does not ask for Detour"
dpkg-deb --extract packages/*.deb deb
mkdir installed
tar -xzf packages/*.tar.gz --strip-components=1 -C installed
diff <(cd deb/usr && find . | sort) <(cd installed && find . | sort) || fail "the two packages differ"
PATH=$work/installed/bin:$PATH
level=installed/share/vicinity/samples/keep.navmesh
find installed | sort >before

# exits_with CODE COMMAND...
exits_with() {
    local code=0
    "${@:2}" >said 2>&1 || code=$?
    ((code == $1)) || { cat said && fail "exit code $code, not $1: ${*:2}"; }
}

exits_with 0 vicinity audit "$level" --sample 50 --subject vicinity
exits_with 0 vicinity-fuzz run hash move around nav_mesh --seconds 1 --empty
expect_line 'No findings.' said

for tutorial in audit crash record report; do
    exits_with 0 python3 -B "$SOURCE/tests/scripts/follow_page.py" "$SOURCE/docs/tutorials/$tutorial.md" installed
done

# A finding, and each next command that is printed.
exits_with 1 vicinity-fuzz run neighbourhood --subject detour --seconds 15
for step in minimise show keep; do
    next=$(sed -n "s/^  next:  \(vicinity-fuzz $step .*\)/\1/p" said | head -1)
    [[ -n $next ]] || fail "no next command to $step"
    exits_with 0 bash -c "$next"
done
exits_with 0 vicinity replay corpus/regressions
sed '/^expect/d' corpus/regressions/*.case >found.case
exits_with 1 vicinity replay found.case
expect_line '  next:  vicinity-fuzz minimise found.case' said
exits_with 2 vicinity-fuzz merge
expect_line '.*needs a checkout.*' said

detour=(-DDETOUR_HEADERS=/usr/include/recastnavigation -DDETOUR_LIBRARY=Detour)
cp -r "$SOURCE/tests/package/fork" fork
exits_with 0 cmake -S fork -B fork/built "-DCMAKE_PREFIX_PATH=$work/installed" "${detour[@]}"
exits_with 0 cmake --build fork/built
exits_with 0 ctest --test-dir fork/built --no-tests=error

flags=$(PKG_CONFIG_PATH=installed/lib/pkgconfig pkg-config --cflags --libs vicinity)
# shellcheck disable=SC2086 # they are several words
exits_with 0 c++ -std=c++20 "$SOURCE/examples/path/path.cpp" $flags -o example

# shellcheck disable=SC1091
source installed/share/bash-completion/completions/vicinity
# completes EXPECTED WORD...
completes() {
    COMP_WORDS=("${@:2}") COMP_CWORD=$(($# - 2))
    _vicinity "$2" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
    [[ ${COMPREPLY[*]} == "$1" ]] || fail "'${*:2}' completes to '${COMPREPLY[*]}'"
}
completes audit vicinity au
completes --save-case vicinity query level --sav
completes 'neighbourhood nearest' vicinity audit --query ne
completes drop-in vicinity verify --subject dr
completes 'run repro' vicinity-fuzz r
completes 'node_pool node_queue' vicinity-fuzz run node

# The action, on a Detour whose sources only hand on the installed library.
mkdir detour
cp /usr/include/recastnavigation/Detour*.h detour
touch detour/DetourNavMeshQuery.cpp
export INPUT_DETOUR=detour INPUT_FLAGS='-Wl,--no-as-needed -lDetour' INPUT_SECONDS=1 VICINITY_FUZZ_WORK=adapters
INPUT_ACCEPT=known INPUT_LEVELS='installed/**/keep.navmesh' exits_with 0 "$SOURCE/scripts/action" passed
[[ -s passed/1-keep.navmesh/index.html ]] || fail "the action kept no report"
INPUT_ACCEPT=false-overlap exits_with 1 "$SOURCE/scripts/action" failed
compgen -G 'failed/findings/*.case' >/dev/null || fail "the action kept no finding"
INPUT_LEVELS=absent.navmesh exits_with 2 "$SOURCE/scripts/action" none

find installed | sort | diff before - || fail "something was written into the package"
