"""tagwise lint."""

import gzip
import json
import re
import subprocess
import sys
import unicodedata
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parent))
import planting

UNCLOSED = "<div><span>Rain</div>\n"


def findings(tagwise, *arguments, **keywords):
    return tagwise("lint", "--format", "jsonl", *arguments, status=None, **keywords).json_lines()


def codes(tagwise, *arguments, **keywords):
    return [finding["code"] for finding in findings(tagwise, *arguments, **keywords)]


def test_valid_input_gives_nothing(tagwise):
    done = tagwise("lint", input="<p>Rain")
    assert (done.out, done.err) == ("", "")


def test_a_related_tag_on_another_line_is_shown(tagwise):
    lines = tagwise("lint", input="<h1>\nRain</h2>", status=1).out.splitlines()
    assert lines[1:5] == [
        "    2 | Rain</h2>",
        "      |     ^~~~~",
        "    1 | <h1>",
        "      | ---- the heading opens here",
    ]


def width(text):
    wide = sum(unicodedata.east_asian_width(c) == "W" for c in text)
    return len(text) + wide - sum(unicodedata.combining(c) > 0 for c in text)


@pytest.mark.parametrize("after", ["", "b" * 5000], ids=["short", "long"])
@pytest.mark.parametrize(
    "before",
    ["\t\ta\tb", "雨が降る", "e\u0301☔", "a" * 100, "a" * 5000, "雨" * 5000, "\t" * 99],
    ids=["tabs", "wide", "combining", "nearly full", "minified", "wide minified", "indented"],
)
def test_the_caret_is_under_the_fault(tagwise, before, after):
    lines = tagwise("lint", input=f"a\r\n{before}</q>{after}\r\n", status=1).out.splitlines()
    assert lines[0].startswith(f"-:2:{len(before) + 1}: ")
    assert width(lines[1][: lines[1].index("</q>")]) == lines[2].index("^~~~")
    assert "\t" not in lines[1]
    assert width(lines[1]) <= 120


def test_control_characters_are_shown_as_symbols(tagwise):
    out = tagwise("lint", input='<p id="\x1b[2J"><p id="\x1b[2J">', status=1).out
    assert "\x1b" not in out
    assert "␛[2J" in out


def test_gnu_and_jsonl(tagwise):
    gnu = tagwise("lint", "--format", "gnu", input=UNCLOSED, status=1).out
    assert gnu == "-:1:6: error: <span> is never closed [unclosed-element]\n"
    [finding] = findings(tagwise, input=UNCLOSED)
    assert finding.pop("effect") and finding.pop("fix")
    assert finding == {
        "edits": [{"line": 1, "column": 16, "start": 15, "end": 15, "text": "</span>"}],
        "file": "-",
        "line": 1,
        "column": 6,
        "start": 5,
        "end": 11,
        "code": "unclosed-element",
        "severity": "error",
        "message": "<span> is never closed",
        "related": {
            "line": 1,
            "column": 16,
            "start": 15,
            "end": 21,
            "message": "it is still open at this </div>",
        },
    }


def test_a_finding_for_some_outcomes_says_so(tagwise):
    [finding] = findings(tagwise, input="{% if a %}<div>{% endif %}</div>")
    assert finding["conditional"]


def test_sarif(tagwise, tmp_path):
    (tmp_path / "a b.html").write_text("é" + UNCLOSED, encoding="utf-8")
    (tmp_path / "clean.html").write_text("<p>")
    (tmp_path / "ids.html").write_text('<p id="{[a]}"><p id="{[a]}"></q>')
    [run] = tagwise("lint", "--format", "sarif", ".", cwd=tmp_path, status=1).json()["runs"]
    first, second, _ = run["results"]
    assert run["tool"]["driver"]["rules"][first["ruleIndex"]]["id"] == first["ruleId"]
    assert first["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "a%20b.html"},
        "region": {"startLine": 1, "startColumn": 7, "endLine": 1, "endColumn": 13},
    }
    assert second["message"]["text"].startswith(r"id '{{\[a\]}}' is already in use. A browser ")
    [run] = tagwise("lint", "--format", "sarif", tmp_path / "none", status=2).json()["runs"]
    assert (run["results"], run["invocations"]) == ([], [{"executionSuccessful": False}])


def test_sarif_has_what_code_scanning_reads(tagwise):
    """The line hashes are those that GitHub's upload action gives for this file."""
    page = "\ufeff</q> é🌧\r\n" + "\t</q>" + "x" * 99 + "\r</q> " + "x" * 99 + "\n</q>"
    done = tagwise(
        "lint",
        "--format",
        "sarif",
        "--ignore",
        "all",
        "--enable",
        "stray-end-tag",
        input=page,
        status=1,
    )
    [run] = done.json()["runs"]
    assert run["newlineSequences"] == ["\r\n", "\n", "\r"]
    assert all(
        0 < len(r["fullDescription"]["text"]) <= 1024 for r in run["tool"]["driver"]["rules"]
    )
    prints = [result["partialFingerprints"] for result in run["results"]]
    assert [p["primaryLocationLineHash"] for p in prints] == [
        "de8a7514aa8b91fd:1",
        "8f03a1bcc0005b6:1",
        "8f03a1bcc0005b6:2",
        "8afe403cd23c0e89:1",
    ]
    assert len({p["tagwise/v1"] for p in prints}) == 1


def test_the_pre_commit_hook_takes_every_kind_of_template(project_root):
    hook = (project_root / ".pre-commit-hooks.yaml").read_text()
    taken, left = re.findall(r"(?:files|exclude): '(.*)'", hook)
    header = (project_root / "include/tagwise/template.h").read_text()
    extensions = re.findall(r'X\("(\..*?)"', header)
    assert ".blade.php" in extensions
    for name in (f"a.html{extension}" for extension in extensions):
        assert re.search(taken, name) and not re.search(left, name), name


def test_rules_are_turned_off_and_on_in_order(tagwise):
    page = "<BR></q></br>"
    assert codes(tagwise, input=page) == ["stray-end-tag", "br-end-tag"]
    assert tagwise("lint", "--ignore", "stray-end-tag, br-end-tag", input=page).out == ""
    assert codes(tagwise, "--ignore", "all", "--enable", "style", input=page) == ["upper-case-name"]
    assert codes(tagwise, "--enable", "style", "--ignore", "all", input=page) == []


@pytest.mark.parametrize(
    "arguments",
    [
        ["--ignore", "stray"],
        ["--enable", ""],
        ["--explain", "nothing"],
        ["--explain", "all", "page.html"],
        ["--template", "smarty"],
    ],
)
def test_bad_usage(tagwise, arguments):
    done = tagwise("lint", *arguments, status=2)
    assert done.out == ""
    assert "--help" in done.err


def test_explain(tagwise):
    out = tagwise("lint", "--explain", "upper-case-name").out
    assert out.startswith("upper-case-name (style; off unless --enable names it)\n")
    assert "    1 | <BR>\n      |  ^~\n" in out


def test_the_list_of_rules_in_the_docs_is_current(tagwise_path, project_root):
    script = project_root / "tools" / "list_lint_rules.py"
    subprocess.run([sys.executable, script, "--check", tagwise_path], check=True)


def test_the_option_names_the_language(tagwise):
    page = "<%= a < b %>"
    assert codes(tagwise, input=page) == []
    assert codes(tagwise, "--template", "erb", input=page) == []
    assert "invalid-first-character-of-tag-name" in codes(tagwise, "--template", "none", input=page)


def test_a_folder_is_searched_for_each_language(tagwise, tmp_path):
    names = ["a.blade.php", "b.component.html", "c.cshtml", "d.jsp", "e.razor", "f.svelte"]
    for name in [*names, "g.jsx", "h.astro"]:
        (tmp_path / name).write_text(UNCLOSED)
    found = [finding["file"] for finding in findings(tagwise, ".", cwd=tmp_path)]
    assert found == [f"./{name}" for name in names]
    assert "JSX" in tagwise("lint", tmp_path / "g.jsx", status=2).err
    assert "Astro" in tagwise("lint", tmp_path / "h.astro", status=2).err


def test_a_folder_is_searched_for_templates_of_html(tagwise, tmp_path):
    for name in ["a.html", "b.html.erb", "c.vue", "d.php", "e.js.erb", "f.txt"]:
        (tmp_path / name).write_text(UNCLOSED)
    (tmp_path / "Makefile.j2").write_text("cc $<")
    found = [finding["file"] for finding in findings(tagwise, ".", cwd=tmp_path)]
    assert found == ["./a.html", "./b.html.erb", "./c.vue", "./d.php"]
    assert codes(tagwise, tmp_path / "e.js.erb") == ["unclosed-element"]


def test_a_bad_file_does_not_stop_the_others(tagwise, tmp_path):
    (tmp_path / "deep.html").write_text("<div>" * 20)
    (tmp_path / "page.html").write_text(UNCLOSED)
    done = tagwise("lint", "--max-depth", 10, "none.html", tmp_path, status=2)
    assert "none.html" in done.err
    assert "--max-depth raises it" in done.err
    assert "page.html:1:6" in done.out


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: text.replace("\n", "\r").encode("windows-1252"),
        lambda text: gzip.compress(text.encode()),
    ],
)
def test_places_do_not_depend_on_how_a_file_was_saved(tagwise, save):
    found = findings(tagwise, input=save("é</q>\n{% if é %}\néé</q>{% endif %}"))
    assert [(finding["line"], finding["column"]) for finding in found] == [(1, 2), (3, 3)]


TEMPLATE = """\
<div class="report">
  {if}
    <section class="today">
      <h2 class="title">{value}</h2>
      <div class="readings">
        <span class="wind">{value}</span>
        <a href="{value}">More</a>
      </div>
    </section>
  {else}
    <form action="{value}">
      <div class="row">
        <label for="station">Station</label>
        <button type="submit">Go</button>
      </div>
    </form>
  {end}
</div>
"""

LANGUAGES = {
    "html": ["{% if a < b %}", "{% else %}", "{% endif %}", "{{ a|b }}"],
    "php": ["<?php if ($a < 1) { ?>", "<?php } else { ?>", "<?php } ?>", "<?= $a->b ?>"],
    "erb": ["<% if a < b %>", "<% else %>", "<% end %>", "<%= a %>"],
    "hbs": ["{{#if a}}", "{{else}}", "{{/if}}", "{{a}}"],
    "vue": ['<template v-if="a < b">', "</template><template v-else>", "</template>", "{{ a }}"],
    "component.html": ["@if (a < b) {", "} @else {", "}", "{{ a }}"],
    "blade.php": ["@if ($a < 1)", "@else", "@endif", "{{ $a->b }}"],
    "svelte": ["{#if a < b}", "{:else}", "{/if}", "{a}"],
    "jsp": ["<% if (a < b) { %>", "<% } else { %>", "<% } %>", "${a}"],
}


@pytest.mark.parametrize("extension", LANGUAGES)
def test_planted_mistakes_are_told_once_at_their_place(tagwise, tagwise_path, tmp_path, extension):
    text = TEMPLATE.format_map(dict(zip(["if", "else", "end", "value"], LANGUAGES[extension])))
    clean = tmp_path / f"report.{extension}"
    clean.write_text(f"<template>\n{text}</template>\n" if extension == "vue" else text)
    tagwise("lint", clean)
    outcomes = list(planting.plant(tagwise_path, [clean], tmp_path, per_file=100))
    assert {outcome.kind for outcome in outcomes} == set(planting.KINDS)
    allowed = {"self-closing element"} if clean.suffix in planting.SELF_CLOSING else set()
    assert [o for o in outcomes if not o.is_right and o.kind not in allowed] == []


def test_the_shared_cases(tagwise, shared):
    cases = [c for c in json.loads((shared / "cases.json").read_bytes()) if c["area"] == "lint"]
    assert cases
    for case in cases:
        found = findings(tagwise, input=case["html"])
        assert [[f["code"], f["line"], f["column"]] for f in found] == case["errors"], case["id"]
