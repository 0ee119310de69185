"""What a shared note's places and marks stand for: one overload, one of several twins, and each place its own code."""

import re

import pytest

from tests.support.team import CART, NOTE

JAVA = """\
class Till {
  int pay(int cents) { return cents; }
  int pay(final String card, int cents) { return charge(card, cents); }
  int pay(java.util.List<String> cards, int a, int b) { return 0; }
}
"""
RUST = """\
struct Till;
impl fmt::Display for Till {
    fn fmt(&self, f: &mut Formatter) -> Result { write!(f, "till") }
}
impl fmt::Debug for Till {
    fn fmt(&self, f: &mut Formatter) -> Result { write!(f, "Till") }
}
"""
PROPERTY = "class A:\n  @property\n  def x(self): return 1\n  @x.setter\n  def x(self, to): self.y = to\n"
SERVICES = "web:\n  replicas: 1\ndb:\n  replicas: 1\n"


def where(member):
    return [(a["state"], a["line"]) for a in member.postil("check")["anchors"]]


def everywhere(ada):
    """With history and without."""
    ada.commit()
    found = where(ada)
    assert where(ada.clone(f"ci-{ada.repo.git('rev-parse', 'HEAD')}", "--depth=1")) == found
    return found


def as_0_2_0_marked_it(ada):
    ada.repo.write({NOTE: re.sub(r" \+\S+", "", ada.read())})
    ada.repo.git("commit", "-qa", "--amend", "--no-edit")


@pytest.mark.parametrize(
    ("path", "text", "line", "spelling"),
    [
        ("Till.java", JAVA, 3, "Till.pay(String, int)"),
        ("Till.java", JAVA, 4, "Till.pay(java.util.List<String>, int, int)"),
        ("lib.rs", RUST, 6, "<Till as Debug>::fmt"),
        ("lib.rs", RUST.replace("fmt::Display for ", ""), 3, "<Till>::fmt"),
        ("a.py", PROPERTY, 5, "A.x(self, to)"),
        ("a.py", "if X:\n  def f(): return 1\nelse:\n  def f(): return 2\n", 4, "f"),
        ("a.cpp", "struct A {\n int at(int i) {}\n int at(int) const { g(); }\n};\n", 3, "A.at(int) const"),
        ("a.cpp", "int f(int a) {}\nint f(const char *s, int n = 1) { g(); }\n", 2, "f(const char *, int)"),
        ("A.cs", "class A {\n void F() { }\n void F(ref int a, string[] b) { G(); }\n}\n", 3, "A.F(ref int, string[])"),
        ("A.cs", "class A {\n void F(int a) { G(); }\n void F() { }\n}\n", 3, "A.F()"),
        ("a.kt", "fun f(a: Int) = 1\nfun f(a: String, b: Int = 2) = 2\n", 2, "f(String, Int)"),
    ],
)  # fmt: skip
def test_a_note_on_one_overload_stays_on_it(ada, path, text, line, spelling):
    ada.commit({path: text})
    ada.postil("save", "--name", "rounding", "--at", f"{path}:{line}", "--content", "Mind it.")
    ada.postil("share", "rounding", person=True)
    assert re.search(rf'{re.escape(f"{path}::{spelling}")}"?\n', ada.read())
    assert everywhere(ada) == [("fresh", line)]
    ada.repo.write({path: f"\n{text}"})
    assert everywhere(ada) == [("fresh", line + 1)]


@pytest.mark.parametrize(
    "at",
    [
        "Till.java::Till.pay(String, int)",
        "Till.java::pay(String,int)",
        "[Till.java::Till.pay(String, int)]",
        '\n  - "Till.java::Till#pay( String, int )"',
    ],
)
def test_an_overload_is_read_as_people_type_it(ada, at):
    ada.commit({"Till.java": JAVA, NOTE: f"---\nat: {at}\n---\nMind it.\n"})
    assert where(ada) == [("fresh", 3)]
    assert ada.postil.contents("at", "Till.java::Till.pay(String, int)") == ["Mind it."]
    ada.commit({"Till.java": JAVA.replace("return cents", "return -cents")})
    assert where(ada) == [("fresh", 3)]
    ada.commit({"Till.java": JAVA.replace("charge(card, cents)", "0")})
    assert where(ada) == [("changed", 3)]


def test_an_overload_that_is_not_there_is_refused_with_those_that_are(ada):
    ada.commit({"Till.java": JAVA})
    error = ada.postil("add", "Mind it.", "--at", "Till.java::Till.pay(long)", status=2)["error"]
    assert "Till.java::Till.pay(String, int)" in error["message"]


def test_a_bare_name_stays_bare_and_answers_for_every_overload(ada):
    ada.commit({"Till.java": JAVA})
    ada.share_rounding("Till.java::Till.pay")
    ada.commit({"Till.java": JAVA.replace("charge(card, cents)", "0")})
    assert where(ada) == [("changed", 3)]
    ada.postil("confirm", "rounding")
    assert "at: Till.java::Till.pay\n" in ada.read()
    assert everywhere(ada) == [("fresh", 2)]


@pytest.mark.parametrize(("line", "other"), [(2, "return size"), (3, "= 1")])
def test_a_field_and_its_getter_have_notes_of_their_own(ada, line, other):
    text = "class A {\n  int size = 1;\n  int size() { return size; }\n}\n"
    ada.commit({"A.java": text})
    ada.share_rounding(f"A.java:{line}")
    ada.repo.write({"A.java": "\n" + text.replace(other, f"{other} + 1")})
    assert everywhere(ada) == [("fresh", line + 1)]


def test_a_note_keeps_its_method_when_that_gains_an_overload_or_a_parameter(ada):
    single = "class Till {\n  int pay(String card, int cents) { return charge(card, cents); }\n}\n"
    ada.commit({"Till.java": single})
    ada.share_rounding("Till.java::Till.pay")
    ada.repo.write({"Till.java": JAVA.replace("final ", "")})
    assert everywhere(ada) == [("fresh", 3)]
    ada.commit({"Till.java": JAVA.replace("final String card, int", "String card, long")})
    assert where(ada) == [("changed", 3)]
    ada.postil("confirm", "rounding")
    assert "Till.pay(String, long)" in ada.read()
    assert everywhere(ada) == [("fresh", 3)]


@pytest.mark.parametrize("is_old", [False, True])
def test_a_note_does_not_jump_to_the_same_line_under_another_key(ada, is_old):
    ada.commit({"app.yml": SERVICES})
    ada.share_rounding("app.yml:4")
    if is_old:
        as_0_2_0_marked_it(ada)
    ada.repo.write({"app.yml": SERVICES[:-2] + "3\n"})
    assert everywhere(ada) == [("changed", 4)]
    assert ada.postil("check", "--fix")["fixed"] == []
    ada.commit({"app.yml": f"name: shop\nowner: pay\n{SERVICES}"})
    assert where(ada) == [("fresh", 6)]
    ada.commit({NOTE: ada.read().replace("drifts", "strays")})
    assert where(ada) == [("fresh", 6)]
    assert [each["now"] for each in ada.postil("check", "--fix")["fixed"]] == ["app.yml:6"]
    assert everywhere(ada) == [("fresh", 6)]


def test_a_long_range_is_found_where_it_has_shifted(ada):
    rows = "".join(f"row {n}\n" for n in range(300))
    ada.commit({"rows.txt": rows})
    ada.share_rounding("rows.txt:50-250")
    ada.repo.write({"rows.txt": f"one\ntwo\n{rows}"})
    assert everywhere(ada) == [("fresh", 52)]


def test_a_note_detaches_where_nothing_tells_its_line_from_a_copy(ada):
    ada.commit({"jobs.txt": "first\nrun the tests\nlast\n"})
    ada.share_rounding("jobs.txt:2")
    ada.repo.write({"jobs.txt": "first\nrun the tests\nrun the tests\nlast\n"})
    assert [state for state, _ in everywhere(ada)] == ["detached"]


def test_the_history_of_a_line_comes_before_a_likeness(ada):
    ada.commit({"jobs.txt": "first\nretry 3 times\nlast\n"})
    ada.share_rounding("jobs.txt:2")
    ada.commit({"jobs.txt": "first\nretry 5 times\nlast\n"})
    ada.commit({"jobs.txt": "first\nretry 3 times\nretry 5 times\nlast\n"})
    assert where(ada) == [("changed", 3)]


@pytest.mark.parametrize("is_old", [False, True])
def test_each_place_has_its_own_mark(ada, is_old):
    ada.commit({"limits.py": "A = 5\nB = 60\n"})
    ada.postil(
        "save",
        "--shared",
        "--name",
        "rounding",
        "--content",
        "Both.",
        "--at",
        "limits.py::A",
        "--at",
        "limits.py::B",
    )
    ada.commit()
    if is_old:
        as_0_2_0_marked_it(ada)
    ada.repo.write({"limits.py": "A = 60\nB = 60\n"})
    assert everywhere(ada) == [("changed", 1), ("fresh", 2)]
    ada.commit({"limits.py": "A = 60\nB = 5\n"})
    assert (where if is_old else everywhere)(ada) == [("changed", 1), ("changed", 2)]

    reordered = ada.read().replace("::A", "::C").replace("::B", "::A").replace("::C", "::B")
    ada.repo.write({"limits.py": "A = 5\nB = 60\n", NOTE: reordered})
    assert everywhere(ada) == [("fresh", 1), ("fresh", 2)]
    ada.repo.write({NOTE: reordered.replace("  - limits.py::A\n", "")})
    assert everywhere(ada) == [("fresh", 2)]


def test_a_mark_of_0_2_0_is_held_against_git_and_is_not_rewritten(ada):
    text = "def f(n):\n    m = 2 * (n + 1)\n    return m\n"
    ada.commit({"a.py": text})
    ada.share_rounding("a.py:2")
    as_0_2_0_marked_it(ada)
    assert (ada.postil("check", "--fix")["fixed"], ada.changed_lines()) == ([], [])
    assert everywhere(ada) == [("fresh", 2)]
    ada.commit({"a.py": text.replace("(n + 1)", "n + 1")})
    assert where(ada) == [("changed", 2)]
    ada.postil("confirm", "rounding")
    assert everywhere(ada) == [("fresh", 2)]


def test_a_deleted_method_leaves_its_note_to_no_twin(ada):
    ada.commit({"shop/cart.py": CART + CART.replace("Cart", "Invoice")})
    ada.share_rounding()
    ada.repo.write({"shop/cart.py": "class Cart:\n    pass\n" + CART.replace("Cart", "Invoice")})
    ada.commit()
    assert [where(each)[0][0] for each in (ada, ada.clone("ci", "--depth=1"))] == ["detached"] * 2


def test_a_folder_does_not_inherit_the_note_of_a_file(ada):
    ada.commit({"config": "debug = false\n"})
    ada.share_rounding("config")
    ada.repo.git("rm", "-q", "config")
    ada.repo.write({"config/other.txt": "Something else\n"})
    assert everywhere(ada) == [("detached", None)]


def test_a_change_far_into_a_large_file_is_seen(ada):
    start = b"\0" * (16 * 1024 * 1024 + 1)
    ada.repo.write({"model.bin": start + b"1", ".gitignore": "*.bin\n"})
    ada.share_rounding("model.bin")
    assert where(ada) == [("fresh", None)]
    ada.repo.write({"model.bin": start + b"2"})
    assert where(ada) == [("changed", None)]


@pytest.mark.parametrize(
    "rest", ["class Cart:\n    def total(self):\n        raise NotImplementedError\n", "\n"]
)
def test_the_hook_does_not_follow_a_note_to_a_file_that_will_not_be_committed(ada, rest):
    ada.share_rounding()
    ada.repo.write({"shop/backup.py": CART, "shop/cart.py": rest})
    ada.repo.git("add", "shop/cart.py")
    assert ada.postil.run("check", "--pre-commit", "--fix", "--fail-on", "suspect").status == 1
    ada.postil("check", "--fix")
    assert ada.changed_lines() == []


def test_an_indented_line_is_a_finding(ada):
    text = "def f(xs):\n    for x in xs:\n        a(x)\n    log(xs)\n"
    ada.commit({"a.py": text})
    ada.share_rounding("a.py:4")
    ada.repo.write({"a.py": text.replace("    log", "        log")})
    assert [why for _, why, _ in ada.findings("HEAD")] == ["edited"]
    ada.postil("confirm", "rounding")
    assert [
        each["action"] for each in ada.postil("check", "--diff", "HEAD")["findings"] if "action" in each
    ] == ["confirmed"]
