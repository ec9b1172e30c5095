#compdef tagwise
# Completion for zsh. The command says what to offer: see cli/describe.h.

local -a answer offers
answer=("${(@f)$(_call_program tagwise $words[1] --complete "${(@q)${(@Q)words[2,CURRENT-1]}}" \
    "${(q)PREFIX}" 2>/dev/null)}")
compset -p ${#answer[2]}

if [[ $answer[1] == files ]]; then
    _files
else
    offers=("${(@)${(@)answer[3,-1]}/$'\t'/:}")
    _describe -t values tagwise offers
fi
