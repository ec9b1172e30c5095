# Completion for fish. The command says what to offer: see cli/describe.h.

function __tagwise_answer
    set -l words (commandline --current-process --cut-at-cursor --tokenize)
    set -l typed (commandline --current-token --cut-at-cursor)
    set -l program (string replace --regex '^~/' $HOME/ -- $words[1])
    $program --complete $words[2..] "$typed" 2>/dev/null
end

function __tagwise_wants_files
    set -l answer (__tagwise_answer)
    test "$answer[1]" = files
end

function __tagwise_words
    set -l answer (__tagwise_answer)
    string join \n -- "$answer[2]"$answer[3..]
end

complete -c tagwise --no-files --arguments '(__tagwise_words)'
complete -c tagwise --force-files --condition __tagwise_wants_files
