import json
from urllib.parse import unquote

import pytest
from markdown_it import MarkdownIt

from postil_core.model.mentions import mentions
from postil_server.lsp.card_text import inert
from tests.support.lsp import position
from tests.support.shops import NOTE, PYTHON
from tests.support.waiting import eventually

CART, TOTAL = "src/cart.py", "src/cart.py::Cart.total"

# The note says that it rounds.
FALSIFIED = PYTHON.text(edited=True).replace("round_cents(amount)", "amount", 1)


def lenses(sidecar, uri):
    """This request waits for the background work, which hover never does."""
    return sidecar.request("textDocument/codeLens", {"textDocument": {"uri": uri}})


def titles(sidecar, uri):
    return {lens["range"]["start"]["line"]: lens["command"]["title"] for lens in lenses(sidecar, uri)}


def span(line, start, end_line=None, end=None):
    return {"start": position(line, start), "end": position(end_line or line, start if end is None else end)}


def actions(sidecar, uri, line, **asked):
    params = {"textDocument": {"uri": uri}, "range": span(line, 0), "context": {"diagnostics": [], **asked}}
    return {
        action["title"]: action["command"] for action in sidecar.request("textDocument/codeAction", params)
    }


@pytest.fixture
def noted(postil, repo):
    repo.commit({CART: PYTHON.text()})
    postil("save", "--name", "rounding", "--content", NOTE, "--at", TOTAL)
    return repo.root / CART


def test_a_note_shows_on_its_definition_and_its_uses_and_not_on_a_namesake(noted, postil, repo, sidecar):
    postil("add", "Nobody has timed `total` yet.")
    uses = "from src.cart import Cart, Invoice\nCart().total()\nInvoice().total()\nunknown().total()\n"
    cart, other = sidecar.open(noted), sidecar.open(repo.root / "use.py", uses)
    assert NOTE in sidecar.hover(cart, 3, 7)
    assert titles(sidecar, cart) == {3: "1 memory"}
    card = sidecar.hover(cart, 3, 7)
    assert card.index(NOTE) < card.index("Nobody")
    assert "Memory on `Cart.total` · fresh" in card
    assert NOTE not in sidecar.hover(cart, 9, 7)
    assert sidecar.hover(other, 1, 8).startswith(NOTE)
    assert NOTE not in sidecar.hover(other, 2, 11)
    assert sidecar.hover(other, 3, 11) is None


def test_a_name_that_only_one_thing_has_is_shown_as_a_guess(postil, repo, sidecar):
    repo.commit({CART: "class Cart:\n    def reprice(self): pass\n"})
    postil("add", NOTE, "--at", f"{CART}::reprice")
    uri = sidecar.open(
        repo.root / "use.py", "def f(thing, words: dict):\n    thing.reprice()\n    words.reprice()\n"
    )
    lenses(sidecar, uri)
    assert sidecar.hover(uri, 1, 11).startswith("On `Cart.reprice` in `src/cart.py`:")
    assert sidecar.hover(uri, 2, 11) is None


def test_a_namesake_in_another_module_gets_no_card(postil, repo, sidecar):
    modules = {"a/utils.py": "def load(): pass\n", "b/utils.py": "def load(): pass\n"}
    repo.commit({**modules, "shop/json.py": "def loads(): pass\n"})
    postil("add", "Reads the whole file.", "--at", "b/utils.py::load")
    postil("add", "Keeps decimals exact.", "--at", "shop/json.py::loads")
    cases = {
        "a/main.py": ("from .utils import load\nload()\n", False),
        "b/main.py": ("from .utils import load\nload()\n", True),
        "app.py": ("from json import loads\nloads()\n", False),
        "web.py": ("from shop.json import loads as parse\nparse()\n", True),
    }
    for path, (text, is_shown) in cases.items():
        uri = sidecar.open(repo.root / path, text)
        lenses(sidecar, uri)
        assert bool(sidecar.hover(uri, 1, 1)) == is_shown, path


def test_a_word_in_backticks_is_not_every_symbol_of_that_name(noted, postil, repo, sidecar):
    postil("add", "Get it with `uv tool install` first.")
    postil("add", "Beware that `profile.get(name)` may be slow.")
    postil("add", "The `timeout` is in seconds.")
    text = "def tool(d, timeout):\n    d.get(timeout)\n    profile.get(1)\n"
    uri = sidecar.open(repo.root / "use.py", text)
    lenses(sidecar, uri)
    assert [sidecar.hover(uri, *at) for at in ((0, 5), (1, 7), (1, 12))] == [None] * 3
    assert "slow" in sidecar.hover(uri, 2, 13)


def test_a_card_follows_an_edit_of_its_line_and_of_another_file(noted, repo, sidecar):
    repo.write({"make.py": "from src.cart import Cart as Made\n"})
    uri = sidecar.open(repo.root / "use.py", "from make import Made\nMade().total()\n")
    lenses(sidecar, uri)
    sidecar.change(uri, "due = ", start=(1, 0))
    assert NOTE in sidecar.hover(uri, 1, 14)
    repo.write({"make.py": "from src.cart import Invoice as Made\n"})
    eventually(lambda: sidecar.hover(uri, 1, 14) is None)


def test_it_follows_the_unsaved_buffer_and_hints_at_a_suspect_change(noted, postil, sidecar):
    postil("update", "rounding", "--content", f"{NOTE} See `round_cents`.")
    uri = sidecar.open(noted)
    sidecar.change(uri, "\n\n" + PYTHON.text(Cart=["size", "payable"], Invoice=["total"]))
    assert titles(sidecar, uri) == {5: "1 memory"}
    assert "`Cart.payable` · fresh" in sidecar.hover(uri, 5, 7)
    assert sidecar.hover(uri, 11, 7) is None
    assert [card["name"] for card in sidecar.request("memory/query", {"text": "payable"})["results"]] == [
        "rounding"
    ]

    sidecar.change(uri, PYTHON.text(edited=True))
    assert titles(sidecar, uri) == {3: "1 memory"}
    assert not actions(sidecar, uri, 5, only=["quickfix"])
    assert "Confirm memory: Rounds half up, as the tax office…" in actions(sidecar, uri, 5)
    sidecar.change(uri, FALSIFIED)
    (hint,) = sidecar.notification("textDocument/publishDiagnostics", lambda p: p["diagnostics"])[
        "diagnostics"
    ]
    assert (hint["severity"], hint["range"]) == (4, span(3, 6, 3, 11))
    assert "`round_cents`" in hint["message"]
    assert "may no longer hold:** `round_cents`" in sidecar.hover(uri, 3, 7)
    assert "wrapping" in sidecar.request("memory/diff", {"name": "rounding"})["anchors"][0]["now"]
    sidecar.notify("textDocument/didClose", {"textDocument": {"uri": uri}})
    sidecar.notification("textDocument/publishDiagnostics", lambda p: not p["diagnostics"])
    lenses(sidecar, uri)
    assert sidecar.request("memory/check", {})["anchors"][0]["state"] == "fresh"


def test_a_move_behind_the_editors_back_is_noticed(noted, repo, sidecar):
    user = sidecar.open(repo.root / "use.py", "cart.payable()\n")
    lenses(sidecar, user)
    noted.unlink()
    repo.commit({"src/basket.py": PYTHON.text(Cart=["size", "payable"], Invoice=["total"])})
    assert NOTE in eventually(lambda: sidecar.hover(user, 0, 7))
    assert NOTE in sidecar.hover((repo.root / "src/basket.py").as_uri(), 3, 7)


@pytest.mark.parametrize("client_commands", [False, True])
def test_actions_add_confirm_diff_and_retire(noted, postil, repo, start_sidecar, client_commands):
    postil("update", "rounding", "--content", f"{NOTE} See `round_cents`.")
    repo.write({CART: FALSIFIED})
    options = {"clientCommands": client_commands, "hoverLinks": client_commands}
    sidecar = start_sidecar().initialize(repo.root, initializationOptions=options)
    uri = sidecar.open(noted)
    assert titles(sidecar, uri) == {3: "1 memory · suspect"}
    assert list(actions(sidecar, uri, 0)) == ["Add a memory here"]
    add, confirm, diff, retire = actions(sidecar, uri, 5).values()
    assert list(actions(sidecar, uri, 5, only=["quickfix"]).values()) == [confirm, diff, retire]
    assert not actions(sidecar, uri, 5, only=["source.fixAll"])
    if client_commands:
        subject = [{"id": postil("get", "rounding")["id"], "uri": uri}]
        guard = {"guard": {"digest": postil("diff", "rounding")["digest"]}}
        assert (confirm["command"], confirm["arguments"]) == ("postil.confirm", [subject[0] | guard])
        assert f"[Diff](command:postil.diff?{json.dumps(subject)})" in unquote(sidecar.hover(uri, 3, 7))
        sidecar.notify("workspace/didChangeConfiguration", {"settings": {"postil": {"codeLens": False}}})
        assert lenses(sidecar, uri) == []
        return
    shown = lenses(sidecar, uri)[0]["command"]
    for command, said in (
        (add, "::Cart.total"),
        (shown, NOTE),
        (diff, "wrapping"),
        (confirm, "Confirmed"),
        (retire, "Retired"),
    ):
        sidecar.request("workspace/executeCommand", command)
        assert said in sidecar.notification("window/showMessage")["message"]
    assert sidecar.hover(uri, 3, 7) is None


@pytest.mark.parametrize(
    ("selected", "path", "symbol", "line"),
    [
        (span(2, 6), "new.py", "draft", 3),
        (span(3, 4), "new.py", "draft", 3),
        (span(3, 19), CART, "Cart.size", 2),
        (span(3, 0, 4, 0), "new.py", None, 4),
        (span(2, 0, 4, 0), "new.py", "draft", 3),
        (span(1, 0), "new.py", None, None),
    ],
)
def test_add_takes_the_symbol_at_the_cursor_or_the_selection(
    noted, repo, sidecar, selected, path, symbol, line
):
    uri = sidecar.open(
        repo.root / "new.py", "from src.cart import Cart\n\ndef draft():\n    return Cart().size()\n"
    )
    saved = sidecar.request(
        "memory/add", {"text": "Only a sketch so far.", "at": {"uri": uri, "range": selected}}
    )
    (anchor,) = sidecar.request("memory/get", {"name": saved["id"]})["anchors"]
    assert (anchor["state"], anchor["path"], anchor["symbol"], anchor["line"]) == (
        "fresh",
        path,
        symbol,
        line,
    )
    assert sidecar.request("memory/at", {"at": {"uri": uri, "range": selected}})["symbol"] == symbol


def test_lines_and_files_have_cards_and_lenses(postil, repo, sidecar):
    repo.commit({"app.yml": "name: shop\nport: 80\ntimeout: 30\n"})
    postil("add", "The proxy gives up sooner.", "--at", "app.yml:3")
    postil("add", "Generated at deploy time.", "--at", "app.yml")
    uri = sidecar.open(repo.root / "app.yml")
    assert titles(sidecar, uri) == {0: "1 memory", 2: "1 memory"}
    assert "Generated" in sidecar.hover(uri, 0, 1)
    assert sidecar.hover(uri, 1, 1) is None
    assert "proxy" in sidecar.hover(uri, 2, 1)


def test_only_names_of_code_have_cards_and_at_most_five(postil, repo, sidecar):
    for reason in ("slow", "cached", "locked", "retried", "logged", "batched", "mocked"):
        postil(
            "add", f"`fetch_tile` is {reason}, so `return` early when the server is down.", "--keep-similar"
        )
    uri = sidecar.open(repo.root / "a.py", "return fetch_tile(server)  \n")
    card = sidecar.hover(uri, 0, 9)
    assert card.count("`fetch_tile` is") == card.count("just now") + card.count(" ago") == 5
    assert "fresh" not in card
    assert [sidecar.hover(uri, *at) for at in ((0, 2), (0, 20), (0, 27), (9, 0))] == [None] * 4


@pytest.mark.parametrize(("encoding", "start"), [("utf-8", 16), ("utf-16", 12), ("utf-32", 10)])
def test_the_word_is_right_after_emoji(postil, repo, start_sidecar, encoding, start):
    postil("add", "`total` rounds half up.")
    sidecar = start_sidecar().initialize(repo.root, encoding=encoding)
    uri = sidecar.open(repo.root / "a.py", '\f\u2028\ns = "🧭🧭"; total()\r\n')
    found = sidecar.request(
        "textDocument/hover", {"textDocument": {"uri": uri}, "position": position(1, start)}
    )
    assert found["range"] == span(1, start, 1, start + 5)
    assert sidecar.hover(uri, 1, start - 1) is None


def test_two_spellings_of_a_windows_uri_are_one_file(postil, sidecar):
    postil("add", "`total` rounds half up.")
    sidecar.open("file:///c%3A/Demo%20Dir/a.py", "\ufefftotal()\r\n")
    assert "half up" in sidecar.hover("file:///C:/Demo%20Dir/a.py", 0, 2)


def test_hover_answers_during_a_reindex(noted, sidecar):
    uri = sidecar.open(noted)
    reindexing = sidecar.start("memory/reindex", {})
    assert all(NOTE in sidecar.hover(uri, 3, 7) for _ in range(30))
    assert "result" in sidecar.reply(reindexing)


def test_mentions_are_names_and_not_prose():
    assert mentions("Call `load`, parseHeader or 调用loadTiles函数 when it is slow.") == [
        "load",
        "parseHeader",
        "loadTiles",
    ]


@pytest.mark.parametrize(
    "text",
    [
        "<img src=x onerror=alert(1)> <script>a</script>",
        "[run](command:workbench.action.terminal.new) <command:x>",
        "![t](https://example.invalid/t.png) ![r]\n\n[r]: https://example.invalid/r.png",
        "`` ` `` ![t](https://example.invalid/t.png) `",
        "```\n```` x\n![t](https://example.invalid/t.png)",
        "\\![t](https://example.invalid/t.png) \\`<b>`",
    ],
)
def test_a_memory_cannot_put_html_links_or_images_on_a_card(text):
    html = MarkdownIt().render(f"{inert(text)}\n\n*footer*")
    assert not any(tag in html for tag in ("<img", "<a ", "<script", "<b>"))
    assert html.endswith("<em>footer</em></p>\n")


def test_a_plain_card_shows_no_escapes():
    assert inert("a < list[0] in ~/x ![i](u)", plain=True) == "a < `list[0]` in ~/x `![i](u)`"
