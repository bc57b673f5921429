# shellcheck shell=bash
# Completes vicinity and vicinity-fuzz from their own --help, so it cannot fall behind. Other words are files.

_vicinity() {
    local program=$1 typed=$2 before=$3 help words=''
    if ((COMP_CWORD == 1)) && [[ $typed != -* ]]; then
        words=$("$program" --help | sed -n '/^Targets:/q; s/^  \([a-z]\{1,\}\)[ ,].*/\1/p')
    else
        help=$("$program" "${COMP_WORDS[@]:1:COMP_CWORD>1}" --help 2>/dev/null)
        if [[ $typed == -* ]]; then
            words=$(sed -n 's/^ \{2,6\}\(-.,\)\{0,1\}\(--[a-z-]*\).*/\2/p' <<<"$help")
        elif [[ $before == --query || $before == --subject ]]; then
            words=$(sed -n "s/^ *$before NAME *\([^[]*\).*/\1/p" <<<"$help" | sed 's/,\| or / /g')
        elif [[ ${COMP_WORDS[1]} == run && $before != -* ]]; then
            words="all $(sed -n '/^Targets:/,$s/^  \([a-z_]*\) .*/\1/p' <<<"$help")"
        fi
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$typed")
}

complete -o default -F _vicinity vicinity vicinity-fuzz
