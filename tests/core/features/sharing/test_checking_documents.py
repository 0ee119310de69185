"""`check --docs`: what documents name, and has moved or gone."""

import pytest

from tests.support.team import CART

TAX = "def vat_rate(country):\n    table = load_rates('vat', country.code)\n    return table.standard / 100\n"
OLD_SCRIPT = "import sys\n\nprint('seeding the database with', sys.argv[1], 'rows of made-up orders')\n"
DOCUMENT = """\
# Shop\r
\r
- `Cart.total()` and `shop/cart.py::Cart.total` sum up; see [tax](shop/tax.py#L1) and `./shop/tax.py`.\r
- `vat_rate` is per country, `Cart.empty` clears, and `Cart` is in `cart.py`.\r
- Seed with `python scripts/seed.py 10`. All of `scripts/` is for development.\r
- The build makes `dist/app.js`. Name a test like `test_foo.py`, and use `json.loads`.\r
\r
```sh\r
python scripts/seed.py 10\r
```\r
"""


@pytest.fixture
def shop(ada):
    ada.commit({"shop/tax.py": TAX, "scripts/seed.py": OLD_SCRIPT, "AGENTS.md": DOCUMENT})
    return ada


def found(shop, *flags, status=0):
    references = shop.postil("check", "--docs", *flags, status=status)["references"]
    return [(each["line"], each["text"], each["state"], each["now"]) for each in references]


def refactor(shop):
    shop.repo.git("mv", "shop/tax.py", "shop/levies.py")
    shop.repo.git("mv", "scripts", "tools")
    shop.commit({"shop/cart.py": CART.replace("total", "amount").partition("\n    def empty")[0]})
    shop.commit({"shop/levies.py": TAX.replace("vat_rate", "standard_rate")})


def test_only_what_existed_and_has_moved_or_gone_is_reported(shop):
    assert found(shop, "--strict") == []
    assert "references" not in shop.postil("check")
    refactor(shop)
    assert found(shop, "--fail-on", "suspect", status=1) == [
        (3, "Cart.total()", "moved", "Cart.amount()"),
        (3, "shop/cart.py::Cart.total", "moved", "shop/cart.py::Cart.amount"),
        (3, "./shop/tax.py", "moved", "./shop/levies.py"),
        (3, "shop/tax.py", "moved", "shop/levies.py"),
        (4, "vat_rate", "moved", "standard_rate"),
        (4, "Cart.empty", "gone", None),
        (5, "scripts/seed.py", "moved", "tools/seed.py"),
        (5, "scripts/", "moved", "tools/"),
        (9, "scripts/seed.py", "moved", "tools/seed.py"),
    ]


def test_fix_rewrites_what_moved_and_nothing_else(shop):
    refactor(shop)
    commands = [(line, "scripts/seed.py", "moved", "tools/seed.py") for line in (5, 9)]
    assert found(shop, "--fix") == found(shop) == [(4, "Cart.empty", "gone", None), *commands]
    expected = DOCUMENT.replace("Cart.total", "Cart.amount").replace("/tax.py", "/levies.py")
    assert shop.read("AGENTS.md") == expected.replace("vat_rate", "standard_rate").replace(
        "`scripts/`", "`tools/`"
    )


def test_a_nested_documents_paths_start_from_its_folder(shop):
    shop.commit(
        {"shop/AGENTS.md": "Rates are in `tax.py`. See [seeding](../scripts/seed.py).\n", "AGENTS.md": ""}
    )
    refactor(shop)
    assert [row[3] for row in found(shop)] == ["levies.py", "../tools/seed.py"]


def test_a_file_that_is_now_built_is_not_gone(shop):
    shop.commit({"dist/app.js": "built();\n"})
    shop.repo.git("rm", "-qr", "dist")
    shop.commit({".gitignore": "dist/\n"})
    assert found(shop) == []


def test_a_command_or_a_parameter_is_not_taken_for_its_namesake(shop):
    till = (
        "class Till:\n    def __init__(self, cash_limit):\n        self.cash_limit: int = cash_limit * 100\n"
    )
    said = "Type `/seed`, and pass `cash_limit`.\n"
    shop.commit({"shop/till.py": till, "skills/seed/run.py": OLD_SCRIPT * 2, "AGENTS.md": said})
    shop.repo.git("mv", "skills/seed", "skills/sow")
    shop.commit({"shop/till.py": till.replace("self.cash_limit", "self._cash_limit")})
    assert found(shop) == []


def test_a_pull_request_hears_of_what_it_renamed_even_at_depth_one(shop):
    shop.repo.git("rm", "-qr", "scripts")
    shop.commit()
    shop.repo.git("checkout", "-q", "-b", "work")
    shop.commit({"shop/tax.py": TAX.replace("vat_rate", "standard_rate")})
    ci = shop.clone("ci", "--depth=1")
    ci.repo.git("fetch", "-q", "--depth=1", "origin", "main:main")
    for member in (shop, ci):
        assert found(member, "--diff", "main") == [(4, "vat_rate", "moved", "standard_rate")]
    flags = ("check", "--docs", "--diff", "main", "--format")
    assert ci.postil.run(*flags, "github").out.startswith("::warning file=AGENTS.md,line=4,")
    assert "`vat_rate` is now `standard_rate`" in ci.postil.run(*flags, "markdown").out
