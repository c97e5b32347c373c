"""Parts of the terminal's screen, drawn one above the other as SVG."""

from dataclasses import dataclass
from html import escape

COLUMNS = 80
CELL_WIDTH = 8.4
ROW_HEIGHT = 19
MARGIN = 16
STYLE = """text { font: 14px ui-monospace, Menlo, Consolas, "DejaVu Sans Mono", monospace; white-space: pre }
text { fill: #d7dae0 } .caption { font: bold 15px system-ui, sans-serif; fill: #f0c674 }"""


@dataclass
class Panel:
    caption: str
    rows: list[str]

    @classmethod
    def cut(cls, caption: str, screen: str, first: str, last: str) -> "Panel":
        """The rows of `screen` from the one that holds `first` to the one that holds `last`."""
        # Few fonts have the corner that Claude Code draws.
        rows = [row.rstrip() for row in screen.replace("⎿", "└").splitlines()]
        start = next(index for index, row in enumerate(rows) if first in row)
        end = next(index for index, row in enumerate(rows) if last in row and index >= start)
        return cls(caption, rows[start : end + 1])


def draw(panels: list[Panel]) -> str:
    texts = []
    y = MARGIN
    for panel in panels:
        y += ROW_HEIGHT
        texts.append(f'<text class="caption" x="{MARGIN}" y="{y}">{escape(panel.caption)}</text>')
        y += ROW_HEIGHT // 2
        for row in panel.rows:
            y += ROW_HEIGHT
            if row:
                texts.append(f'<text xml:space="preserve" x="{MARGIN}" y="{y}">{escape(row)}</text>')
        y += ROW_HEIGHT
    width = round(COLUMNS * CELL_WIDTH) + 2 * MARGIN
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{y}" viewBox="0 0 {width} {y}">',
            f"<style>{STYLE}</style>",
            '<rect width="100%" height="100%" rx="8" fill="#1b1e24"/>',
            *texts,
            "</svg>\n",
        ]
    )
