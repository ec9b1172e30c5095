#compdef tagwise
# Completion for zsh. The command says what to offer: see cli/describe.h.

local -a answer offers
answer=("${(@f)$(${~words[1]} --complete "${(@Q)words[2,CURRENT-1]}" "$PREFIX" 2>/dev/null)}")
compset -p ${#answer[2]}

if [[ $answer[1] == files ]]; then
    _files
else
    offers=("${(@)${(@)answer[3,-1]}/$'\t'/:}")
    _describe -t values tagwise offers
fi
