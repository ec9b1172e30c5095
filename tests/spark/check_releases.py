"""The tables that each release wrote open, whole, with today's schemas and beside today's."""

from pathlib import Path

import pyarrow.parquet as pq
import pytest
from tagwise.spark import SCHEMAS, run_single_process
from warcs import TABLES, read_tables

CRAWLS = sorted(Path(__file__).resolve().parents[1].glob("releases/*/crawl"))
each_crawl = pytest.mark.parametrize("crawl", CRAWLS, ids=lambda crawl: crawl.parent.name)


def in_columns_of(model, rows):
    """The rows, less the columns that are newer than `model`, and the name of the input."""
    return [{name: row[name] for name in model if name != "file"} for row in rows]


@each_crawl
@pytest.mark.parametrize("table", TABLES)
def test_tables_open_with_the_current_schema(crawl, table):
    stored = pq.read_table(crawl / table)
    assert stored.num_rows == 1
    current = pq.read_table(crawl / table, schema=SCHEMAS[table])
    assert current.select(stored.column_names) == stored


@each_crawl
def test_the_same_crawl_gives_the_same_rows(crawl, tmp_path):
    run_single_process(crawl.with_suffix(".warc.gz"), tmp_path / "out")
    current = read_tables(tmp_path / "out")
    for table, rows in read_tables(crawl).items():
        assert in_columns_of(rows[0], current[table]) == in_columns_of(rows[0], rows)
