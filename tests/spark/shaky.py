"""Local files as shaky://, for Spark's workers.

Reading waits until two workers are at it, and the first worker to finish a.warc.gz dies, by which
time it has written rows. busy.warc can never be opened.
"""

import io
import os
import time
from pathlib import Path

from fsspec.implementations.local import LocalFileSystem
from tagwise.spark import storage, task


class _Fatal(io.FileIO):
    def read(self, size=-1):
        data = super().read(size)
        died = Path(self.name).with_name("died")
        if not data and not died.exists():
            died.touch()
            os._exit(1)
        return data


class Shaky(LocalFileSystem):
    protocol = "shaky"

    @classmethod
    def _strip_protocol(cls, path):
        return path.removeprefix("shaky://")

    def _open(self, path, *_, **__):
        if path.endswith("busy.warc"):
            storage.sleep = lambda _: None
            raise OSError("503 Slow Down")
        folder = Path(path).parent
        (folder / f"worker-{os.getpid()}").touch()
        for _ in range(1200):
            if len(list(folder.glob("worker-*"))) >= 2:
                break
            time.sleep(0.05)
        else:
            raise TimeoutError("no second worker came")
        if path.endswith("a.warc.gz"):
            task.BATCH_BYTES = 1
            return _Fatal(path)
        return io.FileIO(path)
