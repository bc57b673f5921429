# shellcheck shell=bash disable=SC2034,SC2154
# Where the programs and the files are.

readonly bin=${VICINITY_FUZZ_BIN:-$root/build/sanitize/bin}
readonly work=${VICINITY_FUZZ_WORK:-$root/build/fuzz}
readonly tracked=${VICINITY_CORPUS:-$root/corpus}
readonly grown=$work/corpus

# Reports end up in saved cases, which should not name one person's folders.
export ASAN_OPTIONS="strip_path_prefix=\"$root/\":${ASAN_OPTIONS-}"
# The kind of error is what findings are grouped by.
export UBSAN_OPTIONS="print_stacktrace=1:report_error_type=1:${UBSAN_OPTIONS-}"

# Builds programs of the sanitize build, unless ready-made ones were named.
prepare() {
    [[ -z ${VICINITY_FUZZ_BIN-} ]] || return 0
    "$root/scripts/setup" fuzz
    { configure sanitize && build sanitize "$@"; } || die "the build failed"
}

# Makes a folder that no other run has, and prints its path.
new_folder() {
    mkdir -p "$work/$1"
    short_path "$(mktemp -d "$work/$1/$(date +%Y%m%d-%H%M%S)-XXX")"
}

# A missing folder counts as empty, in both of these.
count_files() { { find "$@" -type f -printf '%f\n' 2>/dev/null || true; } | sort -u | wc -l; }
count_bytes() { { find "$@" -type f -printf '%s\n' 2>/dev/null || true; } | awk '{ sum += $1 } END { print sum + 0 }'; }
