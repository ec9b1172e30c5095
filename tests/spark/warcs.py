"""Writes WARC records byte by byte, so that they can be as odd as real ones."""

import gzip

import pyarrow.parquet as pq

TABLES = ("pages", "links", "tables", "problems")


def record(name, block, kind="response", fields="", length_error=0):
    header = (
        f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Target-URI: http://example.org/{name}\r\n"
        f"WARC-Record-ID: <urn:test:{name}>\r\nWARC-Date: 2026-03-04T05:06:07Z\r\n{fields}"
        f"Content-Length: {len(block) + length_error}\r\n\r\n"
    )
    return header.encode() + block + b"\r\n\r\n"


def response(name, body=b"<p>hi", http="", media="text/html", status="200 OK", **keywords):
    content_type = f"Content-Type: {media}\r\n" if media else ""
    header = f"HTTP/1.1 {status}\r\n{content_type}{http}\r\n"
    return record(name, header.encode() + body, **keywords)


def member(data):
    return gzip.compress(data, 1, mtime=0)


def members(*records):
    return b"".join(map(member, records))


def read_tables(folder):
    return {table: pq.read_table(folder / table).to_pylist() for table in TABLES}


def snapshot(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}
