# Bash completion for hotloop. It asks the program, so it knows every command, option and key.
# shellcheck shell=bash

_hotloop_words() {
    local program=$1 word=$2 before=$3
    if ((COMP_CWORD == 1)) || [[ $COMP_CWORD == 2 && $before == help ]]; then
        "$program" --help | awk '/^  [a-z]/ { print $1 }'
        ((COMP_CWORD == 2)) || echo help
    elif [[ $before == --set || $before == --vary ]]; then
        "$program" config | awk '$2 == "=" { print $1 "=" }'
    elif [[ $before == --preset ]]; then
        echo tiny 4k default 16k drained layout large wide
    elif [[ $word == -* && " ${COMP_WORDS[*]:1:COMP_CWORD-1} " != *" -- "* ]]; then
        "$program" "${COMP_WORDS[1]}" --help | awk '/^ +(-., )?--/ { print $1 ~ /^--/ ? $1 : $2 }'
    fi
}

# With no match, bash offers file names.
_hotloop() {
    mapfile -t COMPREPLY < <(compgen -W "$(_hotloop_words "$@" 2>/dev/null)" -- "$2")
    [[ ${COMPREPLY[0]-} != *= ]] || compopt -o nospace 2>/dev/null || true
}

complete -o default -F _hotloop hotloop
