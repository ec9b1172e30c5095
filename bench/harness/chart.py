"""The headline jobs as a bar chart in SVG."""

from collections.abc import Iterator, Sequence
from html import escape

from .cache import UnavailableError
from .measure import OURS
from .report import Speeds, rate

TITLES = {
    "tokenize": "Tokens, from C",
    "py-parse": "Trees, from Python",
    "parse": "Trees, from C",
    "py-select": "Links, from Python",
    "rewrite": "Rewriting, from C",
    "py-text": "Text, from Python",
}
COLUMNS = 2
MOST_PEERS = 3
PANEL_WIDTH, LABEL_WIDTH, LONGEST_BAR = 400, 82, 190
LINE, BAR_HEIGHT, GAP = 20, 14, 14
# Middle tones, which read on white and on near-black alike: a page's theme need not be the
# system's, so the image cannot ask which it is on.
INK, OUR_COLOR, PEER_COLOR = "#737d88", "#2f81f7", "#8c959f"


def _text(x: float, y: float, words: str, attributes: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}"{attributes}>{escape(words)}</text>'


def _bars(speeds: Speeds) -> list[tuple[str, float]]:
    """Ours, from the slower kind of input, and then the fastest peers."""
    means = {side: mean for side in speeds.sides() if (mean := speeds.mean(side))}
    peers = sorted((side for side in speeds.peers() if side in means), key=lambda s: -means[s])
    ours = [mean for side, mean in means.items() if side.startswith(OURS)]
    if not peers:
        return []
    return [(OURS, min(ours)), *((peer.split()[0], means[peer]) for peer in peers[:MOST_PEERS])]


def _panel(title: str, bars: list[tuple[str, float]], x: int, y: int) -> Iterator[str]:
    yield _text(x, y + BAR_HEIGHT, title, ' font-weight="bold" font-size="14"')
    fastest = max(speed for _, speed in bars)
    for row, (name, speed) in enumerate(bars, start=1):
        top, width = y + 3 + row * LINE, max(1, LONGEST_BAR * speed / fastest)
        color, style, figure = PEER_COLOR, "", rate(speed)
        if name == OURS:
            color, style = OUR_COLOR, f' fill="{OUR_COLOR}" font-weight="bold"'
            figure += f" ({speed / bars[1][1]:.1f}×)"
        baseline = top + BAR_HEIGHT - 3
        yield _text(x, baseline, name, style)
        box = f'x="{x + LABEL_WIDTH}" y="{top}" width="{width:.0f}" height="{BAR_HEIGHT}"'
        yield f'<rect {box} rx="2" fill="{color}"/>'
        yield _text(x + LABEL_WIDTH + width + 6, baseline, figure, style)


def draw(jobs: Sequence[Speeds]) -> str:
    bars = {speeds.job: _bars(speeds) for speeds in jobs}
    panels = [(title, bars[job]) for job, title in TITLES.items() if bars.get(job)]
    if not panels:
        raise UnavailableError(f"a chart needs one of {', '.join(TITLES)}, with a peer")
    shapes: list[str] = []
    y = 0
    for first in range(0, len(panels), COLUMNS):
        row = panels[first : first + COLUMNS]
        for column, (title, panel) in enumerate(row):
            shapes += _panel(title, panel, column * PANEL_WIDTH, y)
        y += LINE * (1 + max(len(panel) for _, panel in row)) + GAP
    caption = "MB/s on one thread, against the fastest peers. Geometric means over real pages."
    size = f'width="{COLUMNS * PANEL_WIDTH}" height="{y + LINE}"'
    font = f'font-family="system-ui, Helvetica, Arial, sans-serif" font-size="13" fill="{INK}"'
    view = f'viewBox="0 0 {COLUMNS * PANEL_WIDTH} {y + LINE}"'
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} {view} {font} role="img">',
        f"<title>{caption}</title>",
        *shapes,
        _text(0, y + BAR_HEIGHT, caption, ' font-size="12"'),
        "</svg>\n",
    ]
    return "\n".join(lines)
