"""The decision rules, with no store, git or real clock."""

from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from postil_core.features.capture.watch import rules
from postil_core.features.capture.watch.outline import outline_of
from postil_core.features.capture.watch.runs import add_run
from postil_core.features.capture.watch.window import HeadPosition, WatchedRun, Window, WindowNote, compare
from tests.support.watching import BROKEN, CART, FIXED

START = datetime(2030, 1, 1, tzinfo=UTC)


class Story:
    """Plays what looking at a work tree would do to a window."""

    def __init__(self, commit="a" * 40):
        self.now = START
        self.window = Window(project="shop", root="/shop", position=HeadPosition(commit=commit, mark=""))

    def wait(self, **span):
        self.now += timedelta(**span)
        return self

    def edit(self, text, path="cart.py"):
        window = self.wait(seconds=1).window
        window.before.setdefault(path, outline_of(path, CART))
        for failure in window.failures:
            failure.before.setdefault(path, window.before[path])
        window.current[path] = outline_of(path, text)
        window.touched.add(path)
        window.mark_active(self.now)
        return self

    def run(self, outcome, error=None, command="pytest -x", is_test=True, **seen):
        self.wait(seconds=1)
        status = int(outcome != "passed")
        run = WatchedRun(
            command=command,
            folder=".",
            time=self.now,
            status=status,
            outcome=outcome,
            is_test=is_test,
            error=error,
        )
        add_run(self.window, run, **seen)
        return self

    def note(self, text):
        self.wait(seconds=1).window.notes.append(WindowNote(text=text, time=self.now))
        self.window.mark_active(self.now)
        return self

    def decide(self, trigger="flush"):
        verdict = rules.decide(self.window)
        self.window = rules.after(self.window, verdict, trigger, self.now)
        return verdict

    def is_idle(self):
        return rules.is_idle(self.window, self.now, 600)


def red():
    return Story().edit(BROKEN).run("failed", "KeyError: 'vat'")


@pytest.mark.parametrize(
    ("reason", "story"),
    [
        ("no_changes", Story()),
        ("no_changes", Story().run("passed")),
        ("no_changes", Story().run("failed", "Flaky").run("passed")),
        ("untested_changes", Story().edit(FIXED)),
        ("untested_changes", Story().edit(FIXED).run("passed", command="ls", is_test=False)),
        ("untested_changes", Story().edit(FIXED).run("interrupted")),
        ("untested_changes", Story().edit(FIXED).run("passed").edit(BROKEN)),
        ("untested_changes", Story().edit(FIXED).run("passed", written=["cart.py"])),
        ("tests_failing", red()),
        ("tests_failing", Story().edit(FIXED).run("passed").run("failed", command="mypy")),
        ("whitespace_only", Story().edit(CART.replace("    ", "\t") + "# Done\n").run("passed")),
        ("whitespace_only", Story().edit(CART.replace("os\nimport sys", "sys\nimport os")).run("passed")),
        ("reverted", Story().edit(FIXED).edit(CART).run("passed")),
        ("no_provenance", Story(commit=None).note("Totals are cents")),
    ],
)
def test_everything_else_is_skipped(reason, story):
    verdict = story.decide()
    assert (verdict.reason, verdict.candidates) == (reason, [])


def test_a_note_is_kept_word_for_word_on_the_symbols_that_changed():
    (kept,) = Story().edit(FIXED).note("Round last").run("passed").decide().candidates
    assert (kept.kind, kept.text, kept.places) == ("durable_note", "Round last", ["cart.py::Cart.total"])


def test_a_fix_names_only_what_was_edited_after_the_failure():
    counted = BROKEN.replace("len(prices)", "len(set(prices))")
    story = Story().edit(counted).run("failed", "KeyError: 'vat'").edit(counted.replace(" / 0", " / 1"))
    (kept,) = story.run("passed", command="pytest -q").decide().candidates
    assert (
        kept.text
        == "`pytest -x` failed with `KeyError: 'vat'`. It passed after edits to Cart.total in cart.py."
    )
    assert kept.places == ["cart.py::Cart.total"]


def test_a_fix_has_the_first_error_and_the_last():
    story = red().edit("class Cart(").run("failed", "SyntaxError").edit(CART).run("failed", "Use `vat`")
    (kept,) = story.edit(FIXED).run("passed").decide().candidates
    assert "`KeyError: 'vat'`, then with `` Use `vat` ``." in kept.text


@pytest.mark.parametrize(
    "story",
    [
        red().edit(FIXED).run("passed", command="pytest -x other.py"),
        red().edit(FIXED).run("passed", stash="b" * 40),
        red().wait(hours=25).edit(FIXED).run("passed"),
        red().edit(BROKEN + "\n\n").run("passed"),
    ],
    ids=["another test", "stashed", "a day later", "flaky"],
)
def test_not_every_pass_after_a_failure_is_its_fix(story):
    assert story.decide().reason == "tested_changes"


COUNTED = CART.replace("len(prices)", "len(set(prices))")
TYPO = FIXED.replace("round(", "rund(")


@pytest.mark.parametrize(
    ("story", "is_lesson"),
    [
        (red().edit(CART), False),
        (red().edit(BROKEN.replace(" / 0", "") + "# Back\n"), False),
        (
            Story().edit(COUNTED.replace("sum(prices)", "1 / 0")).run("failed", "KeyError").edit(COUNTED),
            False,
        ),
        (Story().edit(FIXED).run("passed").edit(BROKEN).run("failed", "KeyError").edit(FIXED), False),
        (Story().edit(TYPO).run("failed", "NameError: name 'rund' is not defined").edit(FIXED), False),
        (Story().edit(FIXED, "test_cart.py").run("failed", "assert 4 == 3").edit(FIXED), False),
        (Story().edit(FIXED).run("failed", "assert 4 == 3").edit(FIXED, "test_cart.py"), False),
        (Story().edit(FIXED, "test_cart.py").run("failed", "KeyError: 'vat'").edit(FIXED), True),
        (Story().edit(BROKEN).run("failed", "assert 4 == 3").edit(FIXED), True),
        (Story().run("failed", "assert 4 == 3").edit(FIXED), True),
        (Story().edit(FIXED).run("failed", "SyntaxError: Unexpected token").edit("{}", "babel.json"), True),
        (
            Story().edit(TYPO).run("failed", "NameError").edit(BROKEN).run("failed", "KeyError").edit(FIXED),
            True,
        ),
    ],
    ids=[
        *("undone", "undone but for a comment", "undone amid other work", "back to the last pass", "a typo"),
        *("test first", "test brought into line", "a crash reproduced", "a regression", "red from the start"),
        *("syntax cured by a setting", "a fault behind a typo"),
    ],
)
def test_only_a_failure_that_taught_something_is_a_lesson(story, is_lesson):
    assert (story.run("passed").decide().reason == "test_fixed") == is_lesson


def test_names_are_written_without_escapes():
    story = Story().run("failed", "KeyError").edit(f"{CART}\n    def __len__(self): pass\n", "_cart.py")
    assert story.run("passed").decide().candidates[0].text.endswith("edits to `Cart.__len__` in _cart.py.")


def test_a_note_on_a_wide_change_is_on_the_symbols_that_it_names_and_not_on_the_changelog():
    story = Story().edit("".join(f"def f{n}(): pass\n" for n in range(6))).edit("Round", "CHANGES.md")
    (kept,) = story.edit(FIXED, "test_cart.py").note("Call `f2` last").decide().candidates
    assert kept.places == ["cart.py::f2"]


def test_one_error_that_two_commands_showed_is_one_lesson():
    story = red().run("failed", "KeyError: 'vat'", "pytest one.py").edit(FIXED)
    assert len(story.run("passed", command="pytest one.py").run("passed").decide().candidates) == 1


def test_a_red_test_outlasts_a_break():
    story = red().wait(minutes=10)
    assert story.decide("idle").reason == "tests_failing"
    assert story.wait(hours=1).edit(FIXED).run("passed").decide("test_passed").reason == "test_fixed"


def test_idle_comes_once_after_the_last_activity():
    story = Story().edit(FIXED)
    assert not story.wait(seconds=599).is_idle()
    assert not story.run("failed").wait(seconds=599).is_idle()
    assert story.wait(seconds=1).is_idle()
    story.decide("idle")
    assert not story.wait(days=1).is_idle()
    assert story.edit(BROKEN).wait(seconds=600).is_idle()
    assert not Story().run("passed").wait(days=1).is_idle()


def test_only_a_test_that_passes_after_changes_is_a_trigger():
    assert rules.is_pass_after_changes(Story().edit(FIXED).run("passed").window)
    for story in (Story().run("passed"), red(), Story().edit(FIXED).run("passed", is_test=False)):
        assert not rules.is_pass_after_changes(story.window)


def test_the_same_content_is_not_kept_twice():
    story = Story().edit(FIXED).run("passed")
    assert story.decide().reason == "tested_changes"
    assert story.window.began is None
    assert story.run("passed").decide().reason == "repeated_fingerprint"
    story.window.before.clear()
    assert (
        story.wait(days=2).edit(FIXED + "\n").run("passed", command="tox").decide().reason
        == "repeated_fingerprint"
    )


@pytest.mark.parametrize(("minutes", "places"), [(29, ["cart.py::Cart.total"]), (31, [])])
def test_a_note_soon_after_the_window_closed_is_about_that_work(minutes, places):
    story = Story().edit(FIXED).run("passed")
    story.decide("test_passed")
    story.wait(minutes=10).decide()
    (kept,) = story.wait(minutes=minutes - 10).note("Round last").wait(minutes=10).decide("idle").candidates
    assert kept.places == places


def test_a_memory_has_few_places_and_the_source_comes_first():
    story = Story().edit(FIXED, "a_test.py").edit("".join(f"def f{n}(): pass\n" for n in range(6)), "many.py")
    for number in range(12):
        story.edit(FIXED, f"part{number:02}.py")
    (kept,) = story.note("Round last").decide().candidates
    assert kept.places == ["many.py", *(f"part{number:02}.py::Cart.total" for number in range(9))]


def test_a_moved_file_changes_no_symbol():
    cart = outline_of("cart.py", CART)
    changes = compare({"cart.py": cart, "new.py": None}, {"cart.py": None, "new.py": cart})
    assert [(change.path, change.symbols) for change in changes] == [("cart.py", []), ("new.py", [])]


STEPS = [
    lambda story: story.edit(CART),
    lambda story: story.edit(BROKEN),
    lambda story: story.edit(FIXED, "other.py"),
    lambda story: story.run("failed", "KeyError"),
    lambda story: story.run("passed"),
    lambda story: story.note("Round last"),
    lambda story: story.wait(hours=9),
    lambda story: story.decide("idle"),
]


@given(st.lists(st.sampled_from(STEPS), max_size=12))
def test_deciding_changes_no_window_and_a_second_flush_keeps_nothing(steps):
    story = Story()
    for step in steps:
        step(story)
    window, stored = story.window, story.window.model_dump_json()
    first = story.decide()
    assert window == Window.model_validate_json(stored)
    assert first == rules.decide(Window.model_validate_json(stored))
    assert not story.decide().candidates
