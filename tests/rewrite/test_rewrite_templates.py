"""tagwise rewrite on templates: their code stays, or the edit is refused."""

import pytest

EDITED = [
    ("-s a --set href=/x", '<a href="{{ f("x") }}" id=i>', '<a href="/x" id=i>'),
    ("-s a --set href=/x", "<a href={{ url }}>", '<a href="/x">'),
    ("-s a --remove-attr href", '<a href="{% url "x" %}">', "<a>"),
    ("-s a --add-class k", '<a class={{ f("c") }}>', '<a class="{{ f("c") }} k">'),
    ("-s a --remove-attr on", "<a {% if on %}on{% endif %}>", "<a {% if on %}{% endif %}>"),
    ("-s a --remove-attr x", "<a {{ rest }} x>", "<a {{ rest }}>"),
    ("-s a --remove-attr x", '<a x="1"{{ rest }}>', "<a {{ rest }}>"),
    ("-s a --set x=1", "<a {% if b %}b{% endif %}>", '<a {% if b %}b{% endif %} x="1">'),
    ("-s a --set x=1", "<a{{ rest }}>", '<a{{ rest }} x="1">'),
    ("-s a --prepend X", "<a <?php f() ?>>t</a>", "<a <?php f() ?>>Xt</a>"),
    (
        "-s a --add-class k",
        '<a href="<?php echo $a->b("c") ?>" class=z>',
        '<a href="<?php echo $a->b("c") ?>" class="z k">',
    ),
    (
        "-s a --remove-class b --add-class k",
        '<a class="{% if x %} b {% endif %}">',
        '<a class="{% if x %} {% endif %} k">',
    ),
    ("-s a[href^='{{'] --set x=1", '<a href="{{ u }}">', '<a href="{{ u }}" x="1">'),
    ("-s a --replace-prefix href / /b/", "<a href='/<%= u %>'>", "<a href='/b/<%= u %>'>"),
    ("-s b --rename i", "{% if a<b %}{% endif %}<b>y</b>", "{% if a<b %}{% endif %}<i>y</i>"),
    ("-s p --remove", "<p>{% if a %}1{% else %}2{% endif %}</p>3", "3"),
    ("-s table --remove", "<table>{% for a in b %}<tr></tr>{% endfor %}</table>.", "."),
    (
        "-s head --append <link> -s body --add-class k",
        "{% load x %}<!doctype html><head>{% block h %}{% endblock %}</head><body>",
        '{% load x %}<!doctype html><head>{% block h %}{% endblock %}<link></head><body class="k">',
    ),
]

BOTH_BRANCHES = "{% if x %}<div id=a>{% else %}<div id=b>{% endif %}</div>"
REFUSED = [
    ("-s a --remove-class on", '<a class="{% if on %}on{% endif %}">', "template's code"),
    ("-s a --remove-class k", '<a class="k {{ a > 1 }} k z">', "template's code"),
    ("-s body --append x", "<body><?php footer();", "template's code"),
    ("-s a --remove-attr b", "<a b=1{% if x %} c{% endif %}>", "one end of a block"),
    ("-s li --remove", "<ul>{% for a in b %}<li>x{% endfor %}</ul>", "branches"),
    ("-s div --rename p", BOTH_BRANCHES, "branches"),
    ("-s #outer --remove", f"<div id=outer>{BOTH_BRANCHES}</div>kept", "branches"),
    ("-s body --prepend x", '{% extends "base.html" %}<p>', "no such start tag"),
    ("-s p>b --before x -s #i --remove", '<i id=i><b title="{{ t }}"></i><p>y', "repeated"),
]


@pytest.mark.parametrize(("edits", "page", "expected"), EDITED)
def test_code_stays(tagwise, edits, page, expected):
    assert tagwise("rewrite", *edits.split(), input=page).out == expected


@pytest.mark.parametrize(("edits", "page", "reason"), REFUSED)
def test_an_edit_that_would_break_code_is_refused(tagwise, edits, page, reason):
    result = tagwise("rewrite", *edits.split(), input=page, status=2)
    assert result.out == ""
    assert reason in result.err


def test_markup_within_code_is_left_alone(tagwise):
    page = '<?php echo "<b></b><a>"; ?><a>'
    edit = ("rewrite", "-s", "a", "--set", "x=1")
    guessed = tagwise(*edit, input=page)
    assert guessed.out == '<?php echo "<b></b><a>"; ?><a x="1">'
    assert "--template none" in guessed.err
    named = tagwise(*edit, "--template", "php", input=page)
    assert (named.out, named.err) == (guessed.out, "")
    assert tagwise(*edit, "--template", "none", input=page).out.count('x="1"') == 2


def test_a_stream_protects_a_template_or_says_that_it_cannot(tagwise, tmp_path):
    page = "<a href={{ url }}>"
    edit = ("rewrite", "--stream", "-s", "a", "--set", "href=/x")
    path = tmp_path / "page.html"
    path.write_text(page)
    assert tagwise(*edit, path).out == '<a href="/x">'
    assert tagwise(*edit, "--template", "jinja", input=page).out == '<a href="/x">'
    assert "--template" in tagwise(*edit, input=page).err
