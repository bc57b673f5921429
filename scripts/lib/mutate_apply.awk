# Prints a file with the one occurrence of ENVIRON["from"] replaced by ENVIRON["to"].
# White space does not count in the match, so that reformatting breaks no mutant.

function squeezed(words) {
    gsub(/[ \t\r\n]/, "", words)
    return words
}

# Where the text has its nth character that is not white space.
function place_of(n,    at) {
    while (n > 0) if (substr(text, ++at, 1) !~ /[ \t\r\n]/) n--
    return at
}

{ text = text $0 "\n" }

END {
    wanted = squeezed(ENVIRON["from"])
    all = squeezed(text)
    first = wanted == "" ? 0 : index(all, wanted)
    if (!first || index(substr(all, first + 1), wanted)) exit 1
    printf "%s%s%s", substr(text, 1, place_of(first) - 1), ENVIRON["to"],
        substr(text, place_of(first + length(wanted) - 1) + 1)
}
