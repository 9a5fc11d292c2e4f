"""How cells look. A workbook holds each distinct format once, and a cell names its number."""

from functools import cache
from typing import TYPE_CHECKING

from adapters.exports.markup import style_number

if TYPE_CHECKING:
    from xlsxwriter import Workbook  # type: ignore[import-untyped]

_RULED: dict[str, object] = {"valign": "top", "border": 1, "border_color": "#D9DEE4"}
_ROLES: dict[str, dict[str, object]] = {
    "heading": {**_RULED, "bold": True, "font_color": "#FFFFFF", "bg_color": "#1F3A5F"},
    "body": _RULED,
    "total": {**_RULED, "bold": True, "bg_color": "#EEF2F6"},
    "marked": {**_RULED, "bold": True, "font_color": "#A82E26", "bg_color": "#FCEDEB"},
    "remark": {"italic": True, "font_color": "#595959"},
}


class Styles:
    def __init__(self, book: "Workbook") -> None:
        self._book = book
        self._format = cache(self._new_format)
        self.number = cache(self._number)

    def heading(self, *, numeric: bool) -> int:
        return self._format("heading", text_wrap=True, align="right" if numeric else "left")

    def remark(self) -> int:
        return self._format("remark")

    def text(self, role: str, *, guarded: bool = False) -> int:
        """A guarded cell stays text even after someone edits it."""
        return self._format(role, text_wrap=True, quote_prefix=guarded)

    def date(self, role: str) -> int:
        return self._format(role, num_format="yyyy-mm-dd", align="left")

    def _number(self, role: str, decimals: int | None) -> int:
        """With no `decimals` it is a count, whose thousands are not grouped."""
        digits = "0" if decimals is None else f"#,##{0:.{decimals}f}"
        # "_0" leaves the width of a digit between the number and the next column.
        return self._format(role, num_format=f"{digits}_0", align="right")

    def _new_format(self, role: str, **properties: object) -> int:
        return style_number(self._book.add_format(_ROLES[role] | properties))
