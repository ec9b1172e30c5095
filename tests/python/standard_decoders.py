"""The Encoding standard's decoders, a byte at a time as it words them, to compare ours with.

Each is a generator over a queue of bytes in which None is the end. It yields code points.
"""

import bisect
import functools
from collections import deque

ERROR = 0xFFFD
BIG5_PAIRS = {1133: (0xCA, 0x304), 1135: (0xCA, 0x30C), 1164: (0xEA, 0x304), 1166: (0xEA, 0x30C)}


@functools.cache
def read_index(folder, name):
    lines = (folder / f"index-{name}.txt").read_text(encoding="utf-8").split("\n")
    rows = [line.split("\t") for line in lines if line and not line.startswith("#")]
    return {int(row[0]): int(row[1], 16) for row in rows}


def within(byte, *bounds):
    ranges = zip(bounds[::2], bounds[1::2], strict=True)
    return byte is not None and any(first <= byte <= last for first, last in ranges)


def after_lead(queue, byte, code_point):
    if code_point is None and (byte is None or byte < 0x80):
        queue.appendleft(byte)
    return ERROR if code_point is None else code_point


def shift_jis(queue, lead, index):
    if lead == 0x80 or within(lead, 0xA1, 0xDF):
        yield lead if lead == 0x80 else 0xFF61 - 0xA1 + lead
    elif not within(lead, 0x81, 0x9F, 0xE0, 0xFC):
        yield ERROR
    else:
        byte, found = queue.popleft(), None
        if within(byte, 0x40, 0x7E, 0x80, 0xFC):
            pointer = (lead - (0x81 if lead < 0xA0 else 0xC1)) * 188
            pointer += byte - (0x40 if byte < 0x7F else 0x41)
            is_private = 8836 <= pointer <= 10715
            found = 0xE000 - 8836 + pointer if is_private else index("jis0208").get(pointer)
        yield after_lead(queue, byte, found)


def euc_jp(queue, lead, index):
    if not within(lead, 0x8E, 0x8F, 0xA1, 0xFE):
        yield ERROR
        return
    byte, name, found = queue.popleft(), "jis0208", None
    if lead == 0x8F and within(byte, 0xA1, 0xFE):
        lead, byte, name = byte, queue.popleft(), "jis0212"
    if lead == 0x8E and within(byte, 0xA1, 0xDF):
        found = 0xFF61 - 0xA1 + byte
    elif lead >= 0xA1 and within(byte, 0xA1, 0xFE):
        found = index(name).get((lead - 0xA1) * 94 + byte - 0xA1)
    yield after_lead(queue, byte, found)


def euc_kr(queue, lead, index):
    if not within(lead, 0x81, 0xFE):
        yield ERROR
        return
    byte = queue.popleft()
    pointer = (lead - 0x81) * 190 + byte - 0x41 if within(byte, 0x41, 0xFE) else None
    yield after_lead(queue, byte, index("euc-kr").get(pointer))


def big5(queue, lead, index):
    if not within(lead, 0x81, 0xFE):
        yield ERROR
        return
    byte, pointer = queue.popleft(), None
    if within(byte, 0x40, 0x7E, 0xA1, 0xFE):
        pointer = (lead - 0x81) * 157 + byte - (0x40 if byte < 0x7F else 0x62)
    yield from BIG5_PAIRS.get(pointer) or [after_lead(queue, byte, index("big5").get(pointer))]


def ranges_code_point(pointer, index):
    if 39419 < pointer < 189000 or pointer > 1237575:
        return ERROR
    starts = list(index("gb18030-ranges"))
    start = starts[bisect.bisect(starts, pointer) - 1]
    return 0xE7C7 if pointer == 7457 else index("gb18030-ranges")[start] + pointer - start


def gb18030(queue, lead, index):
    if not within(lead, 0x81, 0xFE):
        yield 0x20AC if lead == 0x80 else ERROR
        return
    rest = [queue.popleft()]
    if not within(rest[0], 0x30, 0x39):
        byte, pointer = rest[0], None
        if within(byte, 0x40, 0x7E, 0x80, 0xFE):
            pointer = (lead - 0x81) * 190 + byte - (0x40 if byte < 0x7F else 0x41)
        yield after_lead(queue, byte, index("gb18030").get(pointer))
        return
    for bounds in (0x81, 0xFE), (0x30, 0x39):
        rest.append(queue.popleft())
        if not within(rest[-1], *bounds):
            queue.extendleft([None] if rest[-1] is None else reversed(rest))
            yield ERROR
            return
    pointer = (lead - 0x81) * 12600 + (rest[0] - 0x30) * 1260 + (rest[1] - 0x81) * 10
    yield ranges_code_point(pointer + rest[2] - 0x30, index)


def iso_2022_jp(queue, index):
    escapes = {(0x28, 0x42): "ascii", (0x28, 0x4A): "roman", (0x28, 0x49): "katakana"}
    escapes |= {(0x24, 0x40): "lead", (0x24, 0x42): "lead"}
    state, escaped = "ascii", False
    while (byte := queue.popleft()) is not None:
        following = (queue[0], queue[1] if len(queue) > 1 else None)
        was_escaped, escaped = escaped, byte == 0x1B and following in escapes
        if escaped:
            state = escapes[queue.popleft(), queue.popleft()]
            yield from [ERROR] * was_escaped
        elif state == "lead" and within(byte, 0x21, 0x7E) and queue[0] not in (0x1B, None):
            trail = queue.popleft()
            pointer = (byte - 0x21) * 94 + trail - 0x21 if within(trail, 0x21, 0x7E) else None
            yield index("jis0208").get(pointer, ERROR)
        elif state == "katakana" and within(byte, 0x21, 0x5F):
            yield 0xFF61 - 0x21 + byte
        elif state in ("ascii", "roman") and byte < 0x80 and byte not in (0x0E, 0x0F, 0x1B):
            yield {0x5C: 0xA5, 0x7E: 0x203E}.get(byte, byte) if state == "roman" else byte
        else:
            yield ERROR


MULTI_BYTE = {"Shift_JIS": shift_jis, "EUC-JP": euc_jp, "EUC-KR": euc_kr, "Big5": big5}
MULTI_BYTE |= {"GBK": gb18030, "gb18030": gb18030}


def decode(encoding, data, folder):
    if encoding.startswith("UTF"):
        return data.decode(encoding, "replace")
    index = functools.partial(read_index, folder)
    queue = deque([*data, None])
    if encoding == "ISO-2022-JP":
        return "".join(map(chr, iso_2022_jp(queue, index)))
    text = []
    while (byte := queue.popleft()) is not None:
        if byte < 0x80:
            text.append(byte)
        elif encoding in MULTI_BYTE:
            text += MULTI_BYTE[encoding](queue, byte, index)
        elif encoding == "x-user-defined":
            text.append(0xF700 + byte)
        else:
            text.append(index(encoding.lower().removesuffix("-i")).get(byte - 0x80, ERROR))
    return "".join(map(chr, text))
