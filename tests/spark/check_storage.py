"""Storage that fails: a file system that does so on cue, and a local web server."""

import io
import socket
import struct
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import fsspec
import pytest
from tagwise.spark import JobError, read_warc, run_single_process, storage
from warcs import member, members, read_tables, response

RECORDS = [response(n, b"<p>%d" % n) for n in range(2000)]
BODIES = [b"<p>%d" % n for n in range(2000)]
WARC = members(*RECORDS)


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    waited = []
    monkeypatch.setattr(storage, "sleep", waited.append)
    return waited


class Store(fsspec.AbstractFileSystem):
    """Each opening takes the next of `faults`: a byte at which to fail, and how."""

    protocol = "store"
    cachable = False

    def info(self, path, **_):
        return {"name": path, "type": "file", "size": len(self.data)}

    def _open(self, *_, **__):
        at, error = self.faults.pop(0) if self.faults else (len(self.data) + 1, None)
        if at < 0:
            raise error
        store = self

        class File(io.BytesIO):
            size = len(store.data)

            def read(self, count):
                if self.tell() >= at and error:
                    raise error
                return super().read(max(0, min(count, at - self.tell())))

            def seek(self, offset):
                if not store.seeks:
                    raise ValueError("cannot seek")
                return super().seek(offset)

        return File(self.data)


@pytest.fixture
def store(monkeypatch):
    fsspec.register_implementation("store", Store, clobber=True)

    def fill(faults, data=WARC, seeks=True):
        for name, value in {"faults": list(faults), "data": data, "seeks": seeks}.items():
            monkeypatch.setattr(Store, name, value, raising=False)
        return "store://a.warc"

    return fill


@pytest.mark.parametrize("seeks", [True, False])
@pytest.mark.parametrize("data", [WARC, b"".join(RECORDS)], ids=["gzipped", "plain"])
def test_reading_goes_on_from_the_offset(store, waits, data, seeks):
    errors = [OSError("503 Slow Down"), ConnectionResetError(), None, FileNotFoundError()] * 5
    faults = [(-1, TimeoutError()), *((9001 * n, error) for n, error in enumerate(errors))]
    assert [page.body for page in read_warc(store(faults, data, seeks))] == BODIES
    assert len(waits) == len(faults) and max(waits) <= 1.5 * storage.RETRY_SECONDS[0]


def test_damage_is_passed_in_a_file_that_cannot_seek(store):
    broken = member(response("broken"))[:-8] + bytes(8)
    problem, *pages = read_warc(store([], broken + WARC, seeks=False))
    assert problem.kind == "damaged" and [page.body for page in pages] == BODIES


def test_storage_that_keeps_failing_fails_the_job(store, waits, tmp_path):
    url = store([(100_000, OSError("503 Slow Down"))] * 7)
    with pytest.raises(JobError, match="at byte 100,000, after 7 attempts: OSError: 503 Slow Down"):
        run_single_process(url, tmp_path / "out")
    assert 30 < sum(waits) < 100
    assert not list(tmp_path.rglob("*.parquet"))


def test_a_file_that_changes_fails_the_job(store):
    pages = read_warc(store([(100_000, ConnectionResetError())]))
    next(pages)
    Store.data = WARC[500:]
    with pytest.raises(JobError, match="changed while"):
        list(pages)


@pytest.mark.parametrize("error", [FileNotFoundError, PermissionError])
def test_a_lasting_refusal_is_a_problem(store, waits, error):
    [problem] = read_warc(store([(-1, error())]))
    assert (problem.kind, waits) == ("unreadable", [])


class Handler(BaseHTTPRequestHandler):
    """Each request takes the next of the server's `faults`: a status, "reset" or None."""

    def do_GET(self):
        files = {"/a.warc.gz": WARC, "/warc.paths": b"a.warc.gz\ngone.warc.gz\n"}
        fault = self.server.faults.pop(0) if self.server.faults else None
        if isinstance(fault, int) or self.path not in files:
            self.send_error(fault if isinstance(fault, int) else 404)
            return
        data = files[self.path]
        if wanted := self.headers["Range"]:
            first, last = map(int, wanted.removeprefix("bytes=").split("-"))
            data = data[first : last + 1]
        self.send_response(206 if wanted else 200)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(data[: len(data) // 2] if fault else data)
        if fault:
            self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            self.connection.close()

    def do_HEAD(self):
        self.do_GET()

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as running:
        threading.Thread(target=running.serve_forever, args=[0.01]).start()
        running.url = f"http://127.0.0.1:{running.server_port}"
        yield running
        running.shutdown()


def test_a_server_that_is_busy_at_any_request(server, tmp_path):
    for good in range(5):
        server.faults = [None] * good + [503, 503, None, "reset"]
        output = tmp_path / str(good)
        summary = run_single_process(f"{server.url}/warc.paths", output)
        assert (summary.pages, server.faults) == (2000, [])
        assert [row["file"] for row in read_tables(output)["problems"]] == [
            f"{server.url}/gone.warc.gz"
        ]


def test_a_busy_server_is_no_missing_file(server):
    server.faults = [503] * 100
    with pytest.raises(JobError, match="503"):
        list(read_warc(f"{server.url}/a.warc.gz"))
