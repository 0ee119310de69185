"""After random changes, every door gives the same notes, and a cached answer is the cold one."""

import random
import shutil

import pytest

from postil_core.git.snapshot import Snapshot
from tests.support.agent_events import tell, tool_call, was_read
from tests.support.cli import Postil
from tests.support.repos import Repo
from tests.support.waiting import eventually

NAMES = ["price", "weigh", "label", "route", "audit", "stock"]
DECISION = (
    "# Routes\n\n## Status\n\nAccepted\n\n## Decision\n\n`route_order` is pure, as wordroutedoc says.\n"
)


def function(name):
    lines = [f"{name}_rows = load_{name}(order.{name}_id)", f"return keep_{name}({name}_rows, '{name}')"]
    return f"def {name}_order(order):\n" + "".join(f"    {line}\n" for line in lines)


class Shop:
    """Two files of functions. Each note has a word of its own, by which any door's answer can be read."""

    def __init__(self, postil, repo, seed):
        self.postil, self.repo, self.random = postil, repo, random.Random(seed)
        self.files = {"app/one.py": NAMES[:3], "app/two.py": NAMES[3:]}
        self.code = {name: function(name) for name in NAMES}
        repo.commit({**self.texts(), "docs/adr/0001-routes.md": DECISION})
        self.words = {"wordroutedoc"}
        for number, name in enumerate(NAMES[:5]):
            self.note(name, f"{self.path_of(name)}::{name}_order", is_shared=number % 2 == 0)
        self.note("folder", "app", is_shared=True)
        self.commits = [repo.commit()]

    def note(self, name, at, is_shared):
        self.words.add(f"word{name}")
        text = f"`keep_{name}` must stay, as word{name} says."
        self.postil("save", "--name", f"word{name}", "--at", at, "--content", text, *["--shared"] * is_shared)

    def path_of(self, name):
        return next(path for path, names in self.files.items() if name in names)

    def texts(self):
        return {path: "\n\n".join(self.code[name] for name in names) for path, names in self.files.items()}

    def edit(self):
        """One function, in memory. Gives its file, and the words of the notes that this bears on."""
        name = self.random.choice([name for names in self.files.values() if names[1:] for name in names])
        path, kind = (
            self.path_of(name),
            self.random.choice(["harmless", "breaking", "delete", "reorder", "space"]),
        )
        was = self.code[name]
        if kind == "delete":
            self.files[path] = [each for each in self.files[path] if each != name]
        elif kind == "reorder":
            self.files[path] = [*(each for each in self.files[path] if each != name), name]
        else:
            old, new = {
                "harmless": ("    return", f"    trace({self.random.randrange(10**6)})\n    return"),
                "breaking": (f"keep_{name}", "list"),
                "space": (":\n", ":\n\n"),
            }[kind]
            self.code[name] = was.replace(old, new, 1)
        is_touched = kind == "delete" or was.split() != self.code[name].split()
        words = {f"word{name}", *[f"word{name}doc"] * (kind != "delete")}
        return path, words & self.words if is_touched else set()

    def move_a_file(self):
        path, new = self.random.choice(sorted(self.files)), f"app/m{self.random.randrange(10**6)}.py"
        self.repo.git("mv", path, new)
        self.files[new] = self.files.pop(path)

    def said_in(self, answer):
        return {word for word in self.words if f"{word} says" in str(answer)}

    def live_in(self, path):
        return {f"word{name}{end}" for name in self.files[path] for end in ("", "doc")} & self.words


@pytest.mark.parametrize("seed", range(3))
def test_every_door_gives_the_same_notes(postil, repo, start_sidecar, seed):
    shop = Shop(postil, repo, seed)
    sidecar = start_sidecar().initialize(repo.root)
    for step in range(4):
        if step % 2:
            shop.move_a_file()
            repo.commit()
        before, (path, expected) = shop.texts(), shop.edit()
        file, text = repo.root / path, shop.texts()[path]

        uri = sidecar.open(file)
        sidecar.change(uri, text)
        of_buffer = sidecar.request("memory/check", {"diff": "HEAD"})["findings"]
        repo.write({path: text})
        of_git = postil("check", "--diff", "HEAD")["findings"]
        event = tool_call("claude-code", "Write", {"file_path": str(file)}, {"originalFile": before[path]})
        assert of_buffer == of_git
        assert shop.said_in(of_git) == expected
        assert shop.said_in(tell(postil, event, f"edit {step}")) - {"wordfolder"} == expected
        repo.commit()

        cards = postil("at", path)["results"]
        here = shop.said_in(cards)
        gone = shop.said_in([card for card in cards if card["anchors"][0]["state"] == "detached"])
        assert here - gone == shop.live_in(path) | {"wordfolder"}
        assert shop.said_in(tell(postil, was_read(file), f"read {step}")) == here
        assert shop.said_in(sidecar.request("memory/at", {"at": {"uri": uri}})) == here
        assert shop.said_in(sidecar.request("memory/panel/rows", {"at": str(file)})) == here
        focused = postil.run("prime", "--focus", path).out.split("\n## ")
        assert here <= shop.said_in(next(part for part in focused if "task" in part.split("\n")[0].lower()))
        assert_lenses_show(sidecar, uri, {card["id"] for card in cards if not shop.said_in(card) & gone})
        stored = [card for card in cards if card["origin"] != "document" and card["anchors"][0]["line"]]
        for card in [card for card in stored if card["anchors"][0]["state"] != "detached"][:1]:
            line = card["anchors"][0]["line"] - 1
            assert shop.said_in(card) <= shop.said_in(sidecar.hover(uri, line, 5))
            related = postil("related", card["name"], "--limit", 100)["results"]
            in_file = [each for each in related if any(path in reason for reason in each["reasons"])]
            assert shop.said_in(stored) - shop.said_in(card) <= shop.said_in(in_file) <= here
        sidecar.notify("textDocument/didClose", {"textDocument": {"uri": uri}})


def assert_lenses_show(sidecar, uri, ids):
    def shown():
        lenses = sidecar.request("textDocument/codeLens", {"textDocument": {"uri": uri}})
        return {id_ for lens in lenses for id_ in lens["command"]["arguments"][0]["ids"]}

    eventually(lambda: shown() == ids)


def edit(shop):
    path, _ = shop.edit()
    shop.repo.write({path: shop.texts()[path]})


def commit(shop):
    shop.commits.append(shop.repo.commit())


def check_out(shop):
    shop.repo.git("checkout", "-q", "--force", shop.random.choice(shop.commits))


def pull(shop):
    commit(shop)
    other = Repo(shop.repo.root.with_name("other"))
    shop.repo.git("clone", "-q", shop.repo.root, other.root)
    other.commit({".postil/notes/pulled.md": "---\nat: app/two.py::stock_order\n---\nIt came by a pull.\n"})
    shop.repo.git("pull", "-q", "--ff-only", other.root, "HEAD")


def write(shop):
    shop.postil.run("confirm", shop.random.choice(sorted(shop.words)))
    shop.postil("add", "The whole file is generated", "--at", "app/two.py")


def edit_a_note(shop):
    first, second = shop.random.sample(sorted((shop.repo.root / ".postil/notes").iterdir()), 2)
    first.write_text(first.read_text().replace("must", "will"))
    second.unlink()


def add_a_document(shop):
    shop.repo.write({"app/AGENTS.md": f"- Never cache what `{shop.random.choice(NAMES)}_order` returns.\n"})


def add_a_namesake(shop):
    shop.repo.write({"copy.py": function("route")})


@pytest.mark.parametrize("seed", range(3))
def test_a_cached_answer_is_the_cold_one(postil, repo, start_sidecar, tmp_path, seed):
    shop, sidecar = Shop(postil, repo, seed), start_sidecar().initialize(repo.root)
    questions = [("at", {"place": "app/one.py"}), ("at", {"place": "app/two.py"}), ("check", {})]
    steps = [edit, edit, edit, commit, check_out, pull, write, edit_a_note, add_a_document, add_a_namesake]
    for number, step in enumerate(shop.random.sample(steps, len(steps))):
        step(shop)
        warm = [sidecar.request(f"memory/{name}", params) for name, params in questions]
        cold = Postil(tmp_path / f"cold {number}", repo.root)
        shutil.copytree(postil.home, cold.home, ignore=shutil.ignore_patterns("runtime"))
        for command in (postil, cold):
            assert [command(name, *params.values()) for name, params in questions] == warm, step.__name__


def test_two_edits_within_a_tick_of_the_clock_are_both_seen(tmp_path):
    file = tmp_path / "a.py"
    for _ in range(200):
        file.write_text("x = 1")
        inputs = Snapshot(tmp_path).record(["a.py"])
        file.write_text("x = 2")
        assert not Snapshot(tmp_path).holds(inputs)
