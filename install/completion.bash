# shellcheck shell=bash
# Completion for manikin. Commands, flags and names come from the program itself.

_manikin_names() {
    "$1" list "$2" 2>/dev/null | awk '{ print $1 }'
}

# Prints the candidates. Where there are none, the shell offers files.
_manikin_words() {
    local program=$1 current=$2 previous=$3 command=${COMP_WORDS[1]}

    if ((COMP_CWORD == 1)) || [ "$command" = help ]; then
        "$program" --help | awk '/^  manikin / { print $2 }'
        echo --help --version
    elif [ "$previous" = --chip ]; then
        _manikin_names "$program" chips
    elif [[ $current == -* ]]; then
        "$program" "$command" --help | grep -oE '^ +(-., )?--[a-z-]+' | grep -oE -- '--.*'
    elif ((COMP_CWORD == 2)); then
        # A usage such as "list chips|parts" spells out the words; placeholders are in capitals.
        "$program" --help | awk -v command="$command" '
            $1 == "manikin" && $2 == command && $3 ~ /^[a-z|]+$/ { gsub(/\|/, " ", $3); print $3 }'
    elif ((COMP_CWORD == 3)) && [ "$command" = list ]; then
        _manikin_names "$program" "$previous"
    fi
}

_manikin() {
    local program=${1/#\~/$HOME} current=$2 previous=$3

    # The shell splits --chip=stm at the sign.
    [ "$previous" != = ] || previous=${COMP_WORDS[COMP_CWORD - 2]}
    mapfile -t COMPREPLY < <(compgen -W \
        "$(_manikin_words "$program" "$current" "$previous" 2>/dev/null)" -- "$current")
}

complete -o default -o bashdefault -F _manikin manikin
