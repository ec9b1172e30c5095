# Completion for bash, with bash-completion. The command says what to offer: see cli/describe.h.
# shellcheck shell=bash

_tagwise() {
    # shellcheck disable=SC2034 # _init_completion sets them all
    local cur prev words cword
    _init_completion -n =: || return

    local answer
    mapfile -t answer < <("${1/#\~\//$HOME/}" --complete "${words[@]:1:cword-1}" "$cur" 2>/dev/null)
    local settled=${answer[1]-}
    # Bash itself keeps what stands before its own idea of the word, which is $2.
    local lead=${settled#"${cur%"$2"}"}
    cur=${cur#"$settled"}

    if [[ ${answer[0]-} == files ]]; then
        _filedir
        __ltrim_colon_completions "$cur"
        return
    fi
    local line
    for line in "${answer[@]:2}"; do
        if [[ $line == "$cur"* ]]; then
            COMPREPLY+=("$lead${line%%$'\t'*}")
        fi
    done
}

complete -F _tagwise tagwise
