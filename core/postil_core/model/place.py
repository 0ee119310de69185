"""A place as people type it: `path`, `path:LINE`, `path:FIRST-LAST` or `path::Class.method`.

One of several namesakes is `path::Class.method(String, int)`, or in Rust `path::<Type as Trait>::method`.
"""

import re
from typing import NamedTuple

_PLACE = re.compile(
    r"(?P<path>.+?)(?:::(?P<symbol>.+)|:(?P<first>\d{1,9})(?:-(?P<last>\d{1,9}))?)?", re.DOTALL
)

_OF_IMPL = re.compile(r"<\s*&?(?P<type>[\w.:]+)\b.*>\s*::(?P<name>\w+)(?:\(\))?")
_WITH_PARAMETERS = re.compile(r"(?P<name>[^(]*operator\(\)|[^(]+?)(?<!operator)\s*\(.*\)[\w &]*")


class TypedPlace(NamedTuple):
    path: str
    symbol: str | None = None
    line: int | None = None
    last_line: int | None = None

    @property
    def bare_symbol(self) -> str | None:
        """`Till.pay` for `Till.pay(String, int)`, and `Till.fmt` for `<Till as Debug>::fmt`."""
        return self.symbol and bare_symbol(self.symbol)

    @property
    def name(self) -> str:
        return re.split(r"::|[.#]", self.bare_symbol or "")[-1]

    @property
    def line_count(self) -> int:
        return (self.last_line or self.line or 0) - (self.line or 0) + 1

    def __str__(self) -> str:
        if self.symbol:
            return f"{self.path}::{self.symbol}"
        if self.line is None:
            return self.path
        return f"{self.path}:{self.line}" + (f"-{self.last_line}" if self.last_line != self.line else "")


def bare_symbol(written: str) -> str:
    if of_impl := _OF_IMPL.fullmatch(written.strip()):
        return f"{of_impl['type']}.{of_impl['name']}"
    return listed["name"] if (listed := _WITH_PARAMETERS.fullmatch(written.strip())) else written


def split_place(typed: str) -> TypedPlace:
    if not (parts := _PLACE.fullmatch(typed)):
        return TypedPlace("")
    first, last = (int(each) if each else None for each in (parts["first"], parts["last"] or parts["first"]))
    return TypedPlace(parts["path"], parts["symbol"], first, last)
