# shellcheck shell=bash disable=SC2154
# Configures and builds the presets of CMakePresets.json.

export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$cores}
if [[ ! -v CMAKE_CXX_COMPILER_LAUNCHER ]] && command -v ccache >/dev/null; then
    export CMAKE_CXX_COMPILER_LAUNCHER=ccache
fi

# configure PRESET [CMAKE_OPTION...]
configure() {
    local preset=$1
    shift
    # Ninja notices every other change by itself.
    if (($# == 0)) && [[ $root/build/$preset/build.ninja -nt $root/CMakePresets.json ]]; then return; fi
    quietly cmake -S "$root" --preset "$preset" "$@"
}

# build PRESET [TARGET...]: silent when there is nothing to do.
build() {
    local folder=$root/build/$1
    shift
    [[ $(ninja -C "$folder" -n "$@" 2>&1) != *'no work to do'* ]] || return 0
    say "Building $(short_path "$folder")"
    if [[ -t 2 ]]; then
        cmake --build "$folder" --target "${@:-all}" >&2
    else
        quietly cmake --build "$folder" --target "${@:-all}"
    fi
}
