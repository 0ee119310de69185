"""Neovim's screen, kept up to date from its UI events, as text and as a picture."""

from html import escape
from itertools import groupby

CELL_WIDTH, CELL_HEIGHT, MARGIN = 9, 18, 12
FONT = "15px 'DejaVu Sans Mono', Menlo, Consolas, monospace"


class Screen:
    def __init__(self):
        self.rows = []
        self.styles = {0: {}}
        self.colours = {}

    def apply(self, events):
        for name, *calls in events:
            if handle := getattr(self, f"_{name}", None):
                for arguments in calls:
                    handle(*arguments)

    @property
    def text(self):
        return "\n".join("".join(text for text, _ in row).rstrip() for row in self.rows)

    def svg(self):
        width = len(self.rows[0]) * CELL_WIDTH + 2 * MARGIN
        height = len(self.rows) * CELL_HEIGHT + 2 * MARGIN
        boxes, letters = [], []
        for y, row in enumerate(self.rows):
            for style, run in groupby(enumerate(row), lambda cell: cell[1][1]):
                box, text = self._run(y, list(run), self.styles[style])
                boxes.append(box)
                letters.append(text)
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" style="font: {FONT}">'
            f'<rect width="100%" height="100%" fill="#{self.colours["background"]:06x}"/>'
            f"{''.join(boxes + letters)}</svg>"
        )

    def _run(self, y, cells, style):
        ink, paper = (style.get(name, self.colours[name]) for name in ("foreground", "background"))
        if style.get("reverse"):
            ink, paper = paper, ink
        top, left = MARGIN + y * CELL_HEIGHT, MARGIN + cells[0][0] * CELL_WIDTH
        box = (
            f'<rect x="{left}" y="{top}" width="{len(cells) * CELL_WIDTH}" height="{CELL_HEIGHT}" '
            f'fill="#{paper:06x}" shape-rendering="crispEdges"/>'
        )
        letters = "".join(
            f'<tspan x="{MARGIN + x * CELL_WIDTH}">{escape(text)}</tspan>'
            for x, (text, _) in cells
            if text.strip()
        )
        weight, slant = (
            "bold" if style.get("bold") else "normal",
            "italic" if style.get("italic") else "normal",
        )
        look = f'fill="#{ink:06x}" font-weight="{weight}" font-style="{slant}"'
        return box, f'<text y="{top + CELL_HEIGHT - 4}" {look}>{letters}</text>'

    def _default_colors_set(self, foreground, background, *_):
        self.colours = {"foreground": foreground, "background": background}

    def _hl_attr_define(self, number, style, *_):
        self.styles[number] = style

    def _grid_resize(self, _, width, height):
        self.rows = [[(" ", 0)] * width for _ in range(height)]

    def _grid_clear(self, grid):
        self._grid_resize(grid, len(self.rows[0]), len(self.rows))

    def _grid_line(self, _, row, column, cells, *__):
        style = 0
        for text, *rest in cells:
            style, repeat = rest[0] if rest else style, rest[1] if len(rest) > 1 else 1
            self.rows[row][column : column + repeat] = [(text, style)] * repeat
            column += repeat

    def _grid_scroll(self, _, top, bottom, left, right, by, __):
        before = [row[left:right] for row in self.rows]
        for y in range(max(top, top - by), min(bottom, bottom - by)):
            self.rows[y][left:right] = before[y + by]
