"""The installed completions, in real shells. TAGWISE names the installed command."""

import os
import subprocess

import pexpect
import pytest

# What is typed before Tab, and the last word after it.
CASES = [
    ("sel", "select"),
    ("help tok", "tokens"),
    ("tokens --skip", "--skip-blank"),
    ("tokens --format js", "jsonl"),
    ("tokens --format=js", "--format=jsonl"),
    ("tokens --state script", "script-data"),
    ("text --encoding shi", "shift_jis"),
    ("lint --ignore duplicate-at", "duplicate-attribute"),
    ("lint --ignore=style,duplicate-at", "--ignore=style,duplicate-attribute"),
    ("tree pa", "page.html"),
    ("tree two", "two words.html"),
    ("tree site/in", "site/index.html"),
    ("tree -o pa", "page.html"),
    ("tree --output=pa", "--output=page.html"),
    ("select 'a[href], p:not(.x) > *' pa", "page.html"),
    ("rewrite -s 'a b' --set x=y --replace-prefix a '' c pa", "page.html"),
    # Not a file, so these stay as typed.
    ("select pa", "pa"),
    ("rewrite -s a --replace-prefix href old pa", "pa"),
]


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("home")
    (folder / "site").mkdir()
    for name in ("page.html", "two words.html", "site/index.html"):
        (folder / name).touch()
    return folder


@pytest.fixture(scope="module")
def environment(home, tagwise_path):
    return {
        "HOME": str(home),
        "PATH": f"{tagwise_path.parent}:{os.environ['PATH']}",
        "TERM": "dumb",
        "XDG_DATA_DIRS": str(tagwise_path.parent.parent / "share"),
    }


SETUPS = {
    "bash --norc": "source /usr/share/bash-completion/bash_completion",
    "zsh -f": "bindkey -e; fpath=($XDG_DATA_DIRS/zsh/site-functions $fpath); "
    "autoload compinit; compinit -u",
}


@pytest.fixture(scope="module", params=SETUPS)
def shell(request, home, environment):
    with pexpect.spawn(
        request.param,
        cwd=home,
        env=environment,
        encoding="utf-8",
        dimensions=(24, 500),
        timeout=120,
    ) as terminal:
        terminal.sendline(f"{SETUPS[request.param]}; PS1=READY''=")
        terminal.expect("READY=")
        yield terminal


@pytest.mark.parametrize(("typed", "completed"), CASES)
def test_tab_in_bash_and_zsh(shell, typed, completed):
    # Control-A goes to the start of the line, to print its words instead of running it.
    shell.send(f"tagwise {typed}\t\x01printf '<%s>' \n")
    shell.expect(r"<tagwise>.*<([^<>]*)>.*READY=")
    assert shell.match[1] == completed


@pytest.mark.parametrize(("typed", "completed"), CASES)
def test_fish(home, environment, typed, completed):
    command = ["fish", "-c", "complete --do-complete $argv[1]", f"tagwise {typed}"]
    done = subprocess.run(command, cwd=home, env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    offers = [line.split("\t")[0] for line in done.stdout.splitlines()]
    assert offers == ([] if typed.endswith(f" {completed}") else [completed])
