# Lists each operator and constant of the given C++ files with the one change that is made to it:
#   rank, FILE:LINE:COLUMN, old text, new text; separated by tabs.
# The lowest ranks are the sample. A rank depends on `seed` and the site's own line, so edits elsewhere keep it.

BEGIN {
    count = split("< <= <= < > >= >= > == != != == && || || && + - - + * / / * % / << >> >> << & | | & ^ | " \
                  "+= -= -= += *= += /= *= |= &= &= |= ^= |= " \
                  "std::min std::max std::max std::min true false false true", pairs, " ")
    for (i = 1; i < count; i += 2) change[pairs[i]] = pairs[i + 1]
    for (i = 32; i < 127; i++) code[sprintf("%c", i)] = i
}

# Squaring keeps similar keys apart, and the modulus keeps every step exact in a double.
function rank_of(key,    i, rank) {
    for (i = 1; i <= length(key); i++) rank = (rank * rank + 31 * rank + code[substr(key, i, 1)]) % 67108859
    return rank
}

function changed_number(number,    is_float) {
    is_float = number ~ /^0x/ ? number ~ /p/ : number ~ /[.e]/
    return "(" number (is_float && number !~ /^0\.0F?$/ ? " * 2)" : " + 1)")
}

/^ *(#|static_assert|template |requires)/ { next }

{
    key = $0
    gsub(/ /, "", key)
    sites = 0
    for (column = 1; column <= length($0); column += length(token)) {
        rest = substr($0, column)
        if (rest ~ /^\/\//) break
        if (!match(rest, /^("[^"]*"|'[^']*'|\/\*[^*]*\*\/|alignas\([0-9]+\)|[A-Za-z_][A-Za-z_0-9:]*)/) &&
            !match(rest, /^([0-9]([pe]-|[0-9A-Za-z.])*|[-+*\/%<>=!&|^]+)/)) RLENGTH = 1
        token = substr(rest, 1, RLENGTH)
        # clang-format puts spaces round binary operators, and not round pointers or template brackets.
        is_binary = substr($0, column - 1, 1) == " " && substr(rest, length(token) + 1, 1) ~ /^ ?$/
        if (token ~ /^[0-9]/) new = changed_number(token)
        else if (token in change && (is_binary || token ~ /^[a-z]/)) new = change[token]
        else continue
        printf "%d\t%s:%d:%d\t%s\t%s\n", rank_of(seed " " (++sites) FILENAME key), FILENAME, FNR, column, token, new
    }
}
