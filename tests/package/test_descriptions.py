"""Completions, help, the manual and the docs all agree with the options that exist."""

import re

import pytest

OPTION = re.compile(r"(?<![\w!<-])--[a-z][a-z-]*[a-z]")
PROGRAM_OPTIONS = {"--help", "--version", "--manual", "--complete"}


@pytest.fixture(scope="module")
def complete(tagwise):
    """Returns the kind of answer, the settled start of the word, and the words offered."""

    def ask(*words):
        result = tagwise("--complete", *words)
        assert result.err == ""
        kind, settled, *lines = result.out.splitlines()
        return kind, settled, [line.split("\t")[0] for line in lines]

    return ask


@pytest.fixture(scope="module")
def options(complete):
    """The long options of each command."""
    return {
        command: {word for word in complete(command, "-")[2] if word.startswith("--")}
        for command in complete("help", "")[2]
    }


def test_every_command_is_offered(options, project_root):
    assert set(options) == {path.stem for path in project_root.glob("cli/commands/*.c")}


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["tree", ""], ("files", "", [])),
        (["tree", "-o", ""], ("files", "", [])),
        (["tree", "--output=a=b"], ("files", "--output=", [])),
        (["tree", "--", "-"], ("files", "", [])),
        (["tree", "--", "--color", ""], ("files", "", [])),
        (["tree", "--no-such-option", "-j4", ""], ("files", "", [])),
        (["tree", "--jobs", ""], ("words", "", [])),
        (["tree", "--col", ""], ("words", "", ["auto", "always", "never"])),
        (["tree", "a.html", "--color=n"], ("words", "--color=", ["auto", "always", "never"])),
        (["tables", "--decimal", ""], ("words", "", [".", ","])),
        (["select", ""], ("words", "", [])),
        (["select", "--attr", "href", ""], ("words", "", [])),
        (["select", "a", ""], ("files", "", [])),
        (["select", "--", "a", ""], ("files", "", [])),
        (["rewrite", "--replace-prefix", "a", "b", "-"], ("words", "", [])),
        (["rewrite", "--replace-prefix", "a", "b", "c", ""], ("files", "", [])),
        (["no-such-command", ""], ("words", "", [])),
        (["help", "tree", ""], ("words", "", [])),
    ],
)
def test_what_is_offered_depends_on_the_place(complete, words, expected):
    assert complete(*words) == expected


def test_completing_needs_a_word_and_writes_no_file(tagwise, tmp_path):
    assert "needs the words" in tagwise("--complete", status=2).err
    tagwise("--complete", "tree", "-o", tmp_path / "out", "")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("command", "option", "sample"),
    [
        ("decode", "--encoding", "shift_jis"),
        ("tokens", "--state", "cdata-section"),
        ("lint", "--ignore", "duplicate-id"),
        ("lint", "--template", "jinja"),
    ],
)
def test_every_value_offered_is_accepted(tagwise, complete, command, option, sample):
    values = complete(command, option, "")[2]
    assert sample in values
    tagwise(command, *(f"{option}={value}" for value in values))


def test_lint_codes_are_completed_after_a_comma(complete):
    _, settled, words = complete("lint", "--enable=style,dup")
    assert settled == "--enable=style,"
    assert {"all", "style", "duplicate-id"} <= set(words)


def test_help_and_manual_list_every_option(tagwise, options):
    manual = tagwise("--manual").out.replace("\\-", "-")
    common = manual.split(".SH COMMON OPTIONS")[1].split(".SH ")[0]
    for command, names in options.items():
        listed = re.findall(r"^  (?:-\w,|   ) (--[\w-]+)", tagwise(command, "--help").out, re.M)
        assert set(listed) == names
        section = manual.split(f".SS tagwise {command} ")[1].split(".SS ")[0]
        assert names <= set(re.findall(r"\\fB(--[\w-]+)", common + section))


def test_the_saved_manual_is_current(tagwise, project_root):
    saved = (project_root / "cli" / "tagwise.1").read_text(encoding="utf-8")
    assert saved == tagwise("--manual").out, "run `make manual`"


def page_of(command, docs):
    """A command has a section of commands.md, or else a page to itself."""
    for section in (docs / "commands.md").read_text(encoding="utf-8").split("\n## "):
        if command in section.split("\n")[0].split():
            return section
    return (docs / f"{command}.md").read_text(encoding="utf-8")


def test_the_docs_name_every_option(options, project_root):
    docs = project_root / "docs"
    shared = (docs / "commands.md").read_text(encoding="utf-8").split("\n## tokens")[0]
    for command, names in options.items():
        missing = names - set(OPTION.findall(shared + page_of(command, docs)))
        assert not missing, f"undocumented options of {command}"


def test_the_commands_pages_name_no_other_option(options, project_root):
    known = PROGRAM_OPTIONS.union(*options.values())
    docs = project_root / "docs"
    texts = [page_of(command, docs) for command in options]
    texts += [
        (docs / f"{n}.md").read_text(encoding="utf-8") for n in ("commands", "input", "limits")
    ]
    for line in "\n".join(texts).splitlines():
        if not re.search(r"\b(tools|tests|bench)/\w", line):  # those run another program
            assert set(OPTION.findall(line)) <= known, line


def test_each_example_uses_its_own_commands_options(tagwise, options, project_root):
    pages = [project_root / "README.md", *project_root.glob("docs/*.md")]
    texts = [page.read_text(encoding="utf-8") for page in pages]
    texts += [tagwise("--help").out, *(tagwise(command, "--help").out for command in options)]
    uses = re.findall(
        rf"tagwise ({'|'.join(options)}) ((?:'[^'\n]*'|\\\n|[^|`;&\n])*)", "\n".join(texts)
    )
    assert len(uses) > 50
    for command, rest in uses:
        assert set(OPTION.findall(rest)) <= options[command], f"tagwise {command} {rest}"
