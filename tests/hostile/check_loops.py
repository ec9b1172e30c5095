"""Python loops that match and edit, under caps that a quadratic one would pass many times over."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parent))
from runs import MIB, capped

SETUP = """
import tagwise
row = '<tr><td><a href=x>a</a><td>b<select><option>1<option selected>2</select><td><input checked>'
page = tagwise.parse('<table>' + row * 60_000 + '<tr class=last></table>', url='https://h/')
for row in page.select('tr'):
"""

SEARCHES = [
    "row.select_one('td:contains(\"b\")')",
    "row.matches(':nth-child(odd)')",
    "row.select_one('tr:nth-last-of-type(3n) td')",
    "row.select_one(':checked')",
    "row.select_one(':lang(en)')",
    "row.select('td::text')",
    "row.xpath('. | following-sibling::tr[1]/td/a')",
    "row.links()",
]
EDITS = ["row['data-seen'] = 'yes'", "row.text_content; row.append(page.create_element('td'))"]
# These look beyond the row, so they are kept only across the edits that cannot concern them.
FAR_SEARCHES = ["row.matches(':has(~ .last)')", "row.matches('table:contains(z) tr')"]

LOOPS = [
    *(f"{search}; {edit}" for search in SEARCHES for edit in EDITS),
    *(f"{search}; {EDITS[0]}" for search in FAR_SEARCHES),
    "row.select_one(':checked'); row.select_one('td:contains(b)'); row.remove()",
    "row.matches(':nth-child(2)'); row.remove()",
    "for a in row.select('a'): a['href'] = a.resolve('href')",
]

SHRINKING = """
import tagwise
names = [f'c{number}' for number in range(20_000)]
node = tagwise.parse(f'<p class="{" ".join(names)}">').select_one('p')
for name in names:
    node['class'] = node['class'].partition(' ')[2]
for name in names:
    node['class'] += ' ' + name
"""


def run(tagwise_path, program):
    line = capped([sys.executable, "-c", program], memory=512 * MIB, seconds=5)
    environment = {**os.environ, "PYTHONPATH": str(tagwise_path.parent / "python")}
    done = subprocess.run(line, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("body", LOOPS)
def test_a_loop_over_rows(tagwise_path, body):
    run(tagwise_path, f"{SETUP}    {body}")


def test_a_value_that_is_set_again_and_again(tagwise_path):
    run(tagwise_path, SHRINKING)
