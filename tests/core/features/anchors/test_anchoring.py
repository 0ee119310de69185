import pytest

from postil_core.code.files.trees import LiveTree
from postil_core.code.names.finder import Finder
from postil_core.code.names.links import Linker
from tests.core.code.test_source import SAMPLES
from tests.support.shops import NOTE, PYTHON, places


@pytest.fixture(autouse=True)
def shop(repo):
    repo.commit(
        {
            "src/cart.py": PYTHON.text(),
            "src/tax.py": "RATE = 21\n\ndef vat_for(net):\n    return net * RATE\n",
            "docs/a b.md": "One\n\nTwo\n",
            "docs/index.md": "",
            "web/index.md": "",
        }
    )


@pytest.mark.parametrize(
    ("place", "path", "what"),
    [
        ("cart.py", "src/cart.py", None),
        ("cart.py::Cart.total", "src/cart.py", "Cart.total"),
        ("cart.py::Cart::total", "src/cart.py", "Cart.total"),
        ("cart.py::size", "src/cart.py", "Cart.size"),
        ("cart.py:4", "src/cart.py", "Cart.total"),
        ("cart.py:4-7", "src/cart.py", "Cart.total"),
        ("cart.py:5", "src/cart.py", 5),
        ("./tax.py:1", "src/tax.py", "RATE"),
        ("../docs/a b.md:2-3", "docs/a b.md", 3),
        ("../docs", "docs", None),
    ],
)
def test_places_start_from_the_current_folder(postil, repo, place, path, what):
    postil.at(repo.root / "src")("add", NOTE, "--at", place)
    assert places(postil) == [("fresh", path, what)]


@pytest.mark.parametrize(
    ("place", "said"),
    [
        ("src/carts.py", "src/cart.py"),
        ("cart.py", "src/cart.py"),
        ("src/cart.py::Cart.totl", "src/cart.py::Cart.total"),
        ("src/cart.py::total", "src/cart.py::Invoice.total"),
        ("src/cart.py:900", "no line 900"),
        ("src/cart.py:0", "no line 0"),
        ("src/cart.py:6-2", "no lines 6-2"),
        ("src/tax.py:2", "nothing at"),
        ("README.md::Shop", "does not read the symbols"),
        ("../elsewhere.py", "not in this project"),
        ("x" * 5000, "no file"),
        ("", "Give a place"),
    ],
    ids=lambda value: value[:24],
)
def test_a_place_that_does_not_exist_is_refused_with_the_nearest(postil, place, said):
    assert said in postil("add", NOTE, "--at", place, status=2)["error"]["message"]
    assert not postil.home.exists()


@pytest.mark.parametrize(
    ("span", "linked"),
    [
        ("Cart.total", [("src/cart.py", "Cart.total")]),
        ("vat_for(net)", [("src/tax.py", "vat_for")]),
        ("tax.RATE", [("src/tax.py", "RATE")]),
        ("src/cart.py::Invoice.total", [("src/cart.py", "Invoice.total")]),
        ("tax.py", [("src/tax.py", None)]),
        ("docs/a b.md", [("docs/a b.md", None)]),
        ("src/*.py", [("src/*.py", None)]),
        ("docs/", [("docs", None)]),
        ("total", []),
        ("index.md", []),
        ("round_cents", []),
        ("make test", []),
        ("../..", []),
        ("a * b", []),
    ],
)
def test_backticks_link_what_names_exactly_one_thing(postil, span, linked):
    postil("add", f"Mind `{span}` when prices change.")
    assert places(postil) == [("fresh", *each) for each in linked]


@pytest.mark.parametrize(
    ("span", "in_a_note", "in_a_document"),
    [
        ("vat_for", ["vat_for"], ["vat_for"]),
        ("urlopen", [], []),
        ("raise_for_status", [], []),
        ("test_vat", ["test_vat"], ["test_vat"]),
        ("make_cart", ["make_cart"], ["make_cart"]),
        ("lint", ["lint"], []),
        ("lint()", ["lint"], ["lint"]),
        ("colour", [], []),
        ("Big.colour", ["Big.colour"], ["Big.colour"]),
        ("Big.total", ["Cart.total"], ["Cart.total"]),
        ("shop.levy", ["vat_for"], ["vat_for"]),
        ("shade", [], []),
        ("list", [], []),
        ("list()", ["Palette.list"], ["Palette.list"]),
        ("mix", ["Palette.mix"], []),
        ("Palette.md", [], []),
        ("Palette.json", ["Palette.json"], ["Palette.json"]),
    ],
)
def test_backticks_link_what_is_meant_and_no_mock(repo, span, in_a_note, in_a_document):
    mocks = "def vat_for(): pass\ndef urlopen(): pass\nclass Fake:\n    def raise_for_status(self): pass\n"
    methods = "".join(f"    def {name}(self): pass\n" for name in ("shade", "list", "mix", "md", "json"))
    repo.write(
        {
            "palette.py": f"class Palette:\n{methods}",
            "paint.py": "class Paint:\n    shade: int\n",
            "tests/test_tax.py": f"{mocks}def test_vat(): pass\n",
            "tests/conftest.py": "def make_cart(): pass\n",
            "shop/__init__.py": "from src.tax import vat_for as levy\n",
            "big.py": "from src.cart import Cart\nclass Big(Cart):\n    colour: str\ndef lint(): pass\n",
        }
    )
    with LiveTree(repo.root) as tree:
        for linker, symbols in ((Linker(tree), in_a_note), (Linker(tree, for_document=True), in_a_document)):
            assert [anchor.symbol for anchor in linker.anchors(f"See `{span}`.")] == symbols


def test_a_name_is_linked_however_many_tests_mock_it(repo):
    repo.write({f"tests/test_{n}.py": "def vat_for(): pass\n" for n in range(60)})
    with LiveTree(repo.root) as tree:
        assert [anchor.path for anchor in Linker(tree).anchors("See `vat_for`.")] == ["src/tax.py"]


def test_a_name_is_linked_however_many_files_use_it(repo):
    user = 'def pay(\n    vat_for: Rate,\n):\n    """The type of vat_for."""\n    f(\n        vat_for=1,\n    )\n'
    repo.write({f"src/user_{n}.py": user for n in range(60)})
    with LiveTree(repo.root) as tree:
        assert [anchor.path for anchor in Linker(tree).anchors("See `vat_for`.")] == ["src/tax.py"]


def test_the_search_for_a_name_reaches_every_way_that_python_defines_one(repo):
    code = """\
LIMIT=1
type Money = int
try:
\tfast_path = True
except ImportError:
\tpass
class Small: one_line = 1
class Order(
    Base,
):
    MAX_LINES = 1,
    kind_names = ("a",
        "b")
    placed_at: int  # or None, if not
    due_at:int=0
    def __init__(self): self.line_count = 0
    async def  send_off(self):
        def inner_step(): pass
"""
    repo.write({"order.py": code})
    with LiveTree(repo.root) as tree:
        definitions = tree.file("order.py").definitions
        assert len(definitions) >= 12
        for each in definitions:
            assert [target.symbol for target in Finder(tree).definitions(each.symbol)] == [each.symbol]


def test_a_process_that_stays_sees_new_and_removed_definitions(repo):
    def linked():
        with LiveTree(repo.root) as tree:
            return [anchor.path for anchor in Linker(tree).anchors("Mind `net_of`.")]

    assert linked() == linked() == []
    repo.write({"src/tax.py": "def net_of(): pass\n"})
    assert linked() == ["src/tax.py"]
    repo.write({"new/deep/net.py": "def net_of(): pass\n"})
    assert linked() == []
    (repo.root / "src/tax.py").unlink()
    assert linked() == ["new/deep/net.py"]


def test_an_edit_keeps_the_places_given_and_relinks_the_rest(postil):
    postil(
        "save", "--name", "n", "--content", "`Cart.total` calls `vat_for`.", "--at", "src/cart.py::Cart.total"
    )
    assert [symbol for _, _, symbol in places(postil)] == ["Cart.total", "vat_for"]
    postil("update", "n", "--content", "It depends on `RATE` alone.")
    assert [symbol for _, _, symbol in places(postil)] == ["Cart.total", "RATE"]


def test_one_linker_serves_many_texts(repo):
    with LiveTree(repo.root) as tree:
        linker = Linker(tree)
        assert not any(linker.anchors(f"See `missing_{n}`.") for n in range(40))
        assert [a.path for a in linker.anchors("`vat_for` and `index.md`", "web")] == [
            "src/tax.py",
            "web/index.md",
        ]


@pytest.mark.parametrize("path", SAMPLES)
def test_the_search_for_a_name_reaches_definitions_in_every_language(repo, path):
    repo.write({path: SAMPLES[path][0]})
    with LiveTree(repo.root) as tree:
        for definition in tree.file(path).definitions:
            if definition.name in ("total", "Total", "Cart", "View", "LIMIT", "Limit", "MAX"):
                found = Finder(tree).definitions(definition.symbol)
                assert definition.symbol in [target.symbol for target in found]


@pytest.mark.parametrize("place", ["keys.py:2", "keys.py::connect", "keys.py", "keys.py:6", ".env:1"])
def test_a_secret_in_the_code_reaches_no_file(postil, repo, place):
    token, key_line = "ghp_" + "aB3dE6gH9" * 4, "MIIEow" + "Qx7Lm2Zp" * 7
    begin, end = (f"-----{word} RSA PRIVATE " + "KEY-----" for word in ("BEGIN", "END"))
    code = (
        f'def connect():\n    return login("{token}")\nKEY = """\n{begin}\n{key_line}\n{key_line}\n{end}"""\n'
    )
    repo.write({"keys.py": code, ".env": "PIN=plainword\n"})
    postil("save", "--name", "n", "--content", NOTE, "--at", place)
    repo.write({"keys.py": code.replace("login", "sign_in")})
    shown = str([postil("check"), postil("diff", "n"), postil("get", "n")])
    for secret in (token, key_line, "plainword"):
        assert secret not in shown
        assert not postil.files_holding(secret)


@pytest.mark.parametrize("path", ["secrets/db.txt", ".secrets/db", "ops/.kube/config"])
def test_a_file_in_a_folder_of_secrets_is_anchored_without_its_text(postil, repo, path):
    repo.write({path: "plainword\n"})
    postil("save", "--name", "n", "--content", f"The staging login is kept in `{path}`.")
    assert [anchor["path"] for anchor in postil("get", "n")["anchors"]] == [path]
    assert "plainword" not in str(postil("diff", "n"))
    assert not postil.files_holding("plainword")
