"""Measures `tagwise tables --compact` on SEC filings, against their own inline XBRL.

    measure_filings.py PROGRAM FILING.htm...

Each `ix:nonFraction` element in a cell is a figure, whose value the filer has stated. The filing is
converted twice: as it is, and with each figure's digits replaced by a serial number, which shows in
which cell of the workbook that figure lands. It needs lxml and openpyxl.
"""

import functools
import io
import re
import subprocess
import sys
from collections import Counter

import lxml.html
import openpyxl

FIRST_SERIAL = 7_000_000
FACTS = ".//*[contains(name(), 'nonfraction')]"
YEAR = re.compile(r"\b(?:19|20)\d\d\b")


def convert(program, page):
    html = lxml.html.tostring(page, encoding="utf-8")
    words = [program, "tables", "--compact", "--encoding", "utf-8", "--format", "xlsx"]
    done = subprocess.run(words, input=html, capture_output=True, check=True)
    return openpyxl.load_workbook(io.BytesIO(done.stdout))


def figures_of(page):
    """The facts with digits that lie in a cell. Those in a sentence or beside others are prose."""
    for cell in page.iter("td"):
        facts = [fact for fact in cell.xpath(FACTS) if len(fact) == 0]
        text = facts[0].text or "" if facts else ""
        is_prose = len(facts) > 1 or re.search(r"[A-Za-z]{2}", cell.text_content())
        if re.search(r"\d", text) and not is_prose and cell.find(".//table") is None:
            yield cell, facts[0]


def drawn_columns(cell):
    """The columns that a cell covers in its row. Filings span down only in their headers."""
    first = sum(int(other.get("colspan", 1)) for other in cell.itersiblings("td", preceding=True))
    return range(first, first + int(cell.get("colspan", 1)))


def years_above(cell):
    """The years in the nearest cell above that names any, other than as a figure."""
    column = drawn_columns(cell)[-1]
    for row in cell.getparent().itersiblings("tr", preceding=True):
        if row.xpath("td[@rowspan > 1] | preceding-sibling::tr[td/@rowspan > 1]"):
            return None
        for above in row.iterchildren("td"):
            if column in drawn_columns(above) and (years := YEAR.findall(above.text_content())):
                return None if above.xpath(FACTS) else years
    return None


def stated_value(cell, fact):
    """XBRL gives the digits and the scale. Whether they are shown negative is up to the layout."""
    after = "".join(e.text_content() for e in cell.itersiblings("td")).strip()
    text = cell.text_content()
    value = float(re.sub(r"[^\d.]", "", fact.text))
    is_percent = "%" in text or re.match(r"\)?\s*%", after)
    return (-value if re.search(r"[(−-]", text) else value) / (100 if is_percent else 1)


@functools.cache
def merged_cells(sheet):
    return {(r, c): m.start_cell for m in sheet.merged_cells.ranges for r, c in m.cells}


def text_above(sheet, row, column):
    """The cells above one in a sheet, nearest first."""
    merged = merged_cells(sheet)
    cells = (merged.get((r, column)) or sheet.cell(r, column) for r in range(row - 1, 0, -1))
    return [str(cell.value) for cell in cells if cell.value is not None]


def measure(program, path):
    with open(path, "rb") as file:
        page = lxml.html.fromstring(file.read(), parser=lxml.html.HTMLParser(encoding="utf-8"))
    book = convert(program, page)
    for cell in page.xpath("//td[contains(@style, 'display:none')]"):
        cell.set("colspan", "0")
    figures = list(figures_of(page))
    expected = [(stated_value(*figure), years_above(figure[0])) for figure in figures]
    for serial, (_, fact) in enumerate(figures):
        fact.text = str(FIRST_SERIAL + serial)
    places = {}
    for index, sheet in enumerate(convert(program, page)):
        for cell in (cell for row in sheet for cell in row):
            value = cell.value
            if isinstance(value, int | float):
                value = round(value * (100 if "%" in cell.number_format else 1))
            if found := re.search(r"7\d{6}", str(value)):
                places[int(found[0]) - FIRST_SERIAL] = index, cell.row, cell.column

    counts, columns = Counter(), {}
    for serial, (value, years) in enumerate(expected):
        index, row, column = places.get(serial, (0, 1, 1))
        sheet = book.worksheets[index]
        got = sheet.cell(row, column).value
        above = [found for text in text_above(sheet, row, column) if (found := YEAR.findall(text))]
        # Figures whose cells end at the same place on the page must do so in the sheet.
        last = column
        while merged_cells(sheet).get((row, last + 1)) is sheet.cell(row, column):
            last += 1
        drawn = index, drawn_columns(figures[serial][0])[-1]
        is_aligned = columns.setdefault(drawn, last) == last
        is_placed = is_aligned and (not years or years in above)
        if serial not in places:
            result = "lost"
        elif isinstance(got, str):
            result = "text"
        elif got is None or abs(got - value) > 1e-9:
            result = "wrong"
        else:
            result = "right" if is_placed else "misplaced"
        counts[result] += 1
        counts["under a year"] += bool(years)
        if result != "right":
            print(
                f"  {result}: {value} as {got!r}, {sheet.title} {row}:{column} {years} {above}",
                file=sys.stderr,
            )
    return counts


if __name__ == "__main__":
    total = Counter()
    for name in sys.argv[2:]:
        counts = measure(sys.argv[1], name)
        total += counts
        print(name, dict(counts))
    print("all", dict(total))
