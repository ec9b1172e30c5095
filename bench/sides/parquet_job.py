"""Usage: parquet_job.py SCRATCH WARC_FOLDER...

Prints a line of JSON for each folder. The first bears the cost of starting.
"""

import json
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from pyspark.sql import SparkSession
from tagwise.spark import Summary, run, run_single_process


def cpu_seconds() -> float:
    """Of this process and all below it, such as the JVM and its workers."""
    processes = {}
    for file in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            fields = file.read_text().rpartition(")")[2].split()
            processes[int(file.parent.name)] = int(fields[1]), sum(map(int, fields[11:15]))
    family = [os.getpid()]
    for member in family:
        family += [pid for pid, (parent, _) in processes.items() if parent == member]
    return sum(processes[pid][1] for pid in family) / os.sysconf("SC_CLK_TCK")


def main(scratch: str, *folders: str) -> None:
    os.environ["PYSPARK_PYTHON"] = sys.executable
    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    builder = SparkSession.builder.master("local[2]").config("spark.ui.enabled", False)
    ways: dict[str, Callable[[str, Path], Summary]] = {
        "one process": run_single_process,
        "Spark": lambda folder, output: run(folder, output, spark=builder.getOrCreate()),
    }
    for number, folder in enumerate(folders):
        figures = {}
        for way, job in ways.items():
            output = Path(scratch, f"{way} {number}")
            before = cpu_seconds()
            summary = job(folder, output)
            figures[way] = {
                "cpu": cpu_seconds() - before,
                "pages": summary.pages,
                "links": summary.links,
                "written": sum(file.stat().st_size for file in output.rglob("*.parquet")),
            }
        print(json.dumps(figures))
    builder.getOrCreate().stop()


if __name__ == "__main__":
    main(*sys.argv[1:])
