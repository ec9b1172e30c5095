"""A large page is read by rows, and --drop must give there what it gives on the whole tree."""

import random

import pytest

BALLAST = "<!--" + " " * (1 << 20) + "-->"
STARTS = "table table tbody thead tr tr tr td td td th caption b sup div a template base br"
ENDS = "table td tr b sup div a template"
PIECES = [*map("<{}>".format, STARTS.split()), *map("</{}>".format, ENDS.split()), *"xyz"]


def soup(generator):
    def dress(piece):
        if not piece.startswith("<") or piece.startswith("</"):
            return piece
        extra = generator.choice([" class=k", " hidden"] + [""] * 10)
        if piece in ("<a>", "<base>"):
            extra += " href=x" if piece == "<a>" else f" href=http://h/{generator.randrange(99)}/"
        return piece[:-1] + extra + ">"

    return "".join(map(dress, generator.choices(PIECES, k=40))) + "</template>" * 9 + "</table>" * 9


def both_ways(tagwise, page, selector):
    """`:is()` makes a selector one that is matched on the whole tree."""
    arguments = ["tables", "--format", "json", "--links", "--drop"]
    return [
        tagwise(*arguments, drop, input=BALLAST + page, status=None).json()
        for drop in (selector, f":is({selector}):not(x x)")
    ]


@pytest.mark.parametrize("selector", [".k", "sup, b", "tr.k, thead", "base, td", "[hidden]"])
@pytest.mark.parametrize("seed", range(4))
def test_rows_agree_with_the_tree(tagwise, selector, seed):
    generator = random.Random(seed)
    page = "".join(f"<marquee><table><td>{soup(generator)}</marquee>" for _ in range(300))
    by_rows, by_tree = both_ways(tagwise, page, selector)
    assert by_rows
    assert by_rows == by_tree


@pytest.mark.parametrize("tag", ["html", "body"])
def test_a_repeated_tag_can_drop_what_was_taken(tagwise, tag):
    page = f"<table><tr><td><table><td>x</table><tr><td>y</table><{tag} class=k>"
    assert both_ways(tagwise, page, ".k") == [[], []]


def test_an_empty_hidden_table_counts_inside_another(tagwise):
    page = "<table><td><table hidden><thead></table></table>"
    assert [len(tables) for tables in both_ways(tagwise, page, "thead")] == [2, 2]
