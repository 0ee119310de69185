"""One small program in each language: a Cart and an Invoice, each with a `total` that has the very same body."""

from typing import NamedTuple


class Shop(NamedTuple):
    suffix: str
    owner: str
    method: str
    statements: str
    comment: str = "//"
    head: str = ""
    joiner: str = "."

    def file(self, stem="cart"):
        return f"src/{stem}{self.suffix}"

    def symbol(self, owner="Cart", name="total"):
        return f"{owner}{self.joiner}{name}"

    def text(self, edited=False, **owners):
        """Each owner is given with the names of its methods; by default, both have a `total`."""
        owners = owners or {"Cart": ["size", "total"], "Invoice": ["total"]}
        classes = []
        for owner, names in owners.items():
            methods = "".join(self._method(owner, name, edited and owner != "Invoice") for name in names)
            classes.append(self.owner.replace("OWNER", owner).replace("METHODS", methods))
        return self.head + "\n".join(classes)

    def reformatted(self, text):
        spaced = text.replace(", ", " ,\n   " if self.suffix != ".sh" else ", ").replace(" * ", "*")
        commented = spaced.replace("\n\n", f"\n\n{self.comment} a comment\n\n")
        return commented.replace("  ", "    ").replace("\n", "\r\n")

    def _method(self, owner, name, edited):
        first, second, last = self.statements.split("|")
        body = [first, second, *([second.replace("shipping", "wrapping")] if edited else []), last]
        if name == "size":
            body = [last.replace("round_cents", "count_lines").replace("amount", "basket")]
        lines = "".join(f"    {statement}\n" for statement in body)
        return self.method.replace("OWNER", owner).replace("NAME", name).replace("BODY", lines)


_BRACED = (
    "amount = net_of(items, discount) * rate;|amount += shipping(zone, weight);|return round_cents(amount);"
)
_PLAIN = "amount = net_of(items, discount) * rate|amount = amount + shipping(zone, weight)|return round_cents(amount)"
_CLASS = "class OWNER {\nMETHODS}\n"
_TYPED = "  int NAME() {\nBODY  }\n"

SHOPS = {
    "python": Shop(".py", "class OWNER:\nMETHODS", "  def NAME(self):\nBODY", _PLAIN, "#"),
    "javascript": Shop(".js", _CLASS, "  NAME() {\nBODY  }\n", _BRACED),
    "typescript": Shop(".ts", _CLASS, "  NAME(): number {\nBODY  }\n", _BRACED),
    "tsx": Shop(".tsx", _CLASS, "  NAME(): number {\nBODY  }\n", _BRACED),
    "rust": Shop(".rs", "impl OWNER {\nMETHODS}\n", "  fn NAME(&self) -> i64 {\nBODY  }\n", _BRACED),
    "go": Shop(".go", "METHODS", "func (c *OWNER) NAME() int {\nBODY}\n", _PLAIN, head="package shop\n"),
    "java": Shop(".java", _CLASS, _TYPED, _BRACED),
    "c": Shop(".c", "METHODS", "int OWNER_NAME(void) {\nBODY}\n", _BRACED, joiner="_"),
    "cpp": Shop(".cpp", "METHODS", "int OWNER::NAME() {\nBODY}\n", _BRACED),
    "csharp": Shop(".cs", _CLASS, _TYPED, _BRACED),
    "ruby": Shop(".rb", "class OWNER\nMETHODSend\n", "  def NAME\nBODY  end\n", _PLAIN, "#"),
    "lua": Shop(".lua", "METHODS", "function OWNER:NAME()\nBODYend\n", _PLAIN, "--"),
    "kotlin": Shop(".kt", _CLASS, "  fun NAME(): Int {\nBODY  }\n", _PLAIN),
    "swift": Shop(".swift", _CLASS, "  func NAME() -> Int {\nBODY  }\n", _PLAIN),
    "php": Shop(
        ".php", _CLASS, "  function NAME() {\nBODY  }\n", _BRACED.replace("amount", "$amount"), head="<?php\n"
    ),
    "vue": Shop(".vue", f"<script>\n{_CLASS}</script>\n", "  NAME() {\nBODY  }\n", _BRACED),
    "bash": Shop(
        ".sh",
        "METHODS",
        "OWNER_NAME() {\nBODY}\n",
        'amount=$(net_of "$items" "$discount")|add_to amount shipping "$zone"|round_cents "$amount"',
        "#",
        joiner="_",
    ),
}
PYTHON = SHOPS["python"]
NOTE = "Rounds half up, as the tax office demands."


def places(postil, *flags):
    """What `check` says, as (state, path, symbol or line)."""
    return [(a["state"], a["path"], a["symbol"] or a["line"]) for a in postil("check", *flags)["anchors"]]


def noted(postil, repo, shop=PYTHON, place=None, files=None):
    repo.commit(files or {shop.file(): shop.text()})
    postil(
        "save", "--name", "rounding", "--content", NOTE, "--at", place or f"{shop.file()}::{shop.symbol()}"
    )
