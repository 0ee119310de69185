"""A branch that breaks a note fails the check in every kind of clone, or the check says what it could not see."""

import pytest

from postil_core.code.parsing import languages
from postil_core.git.snapshot import HEAD, Snapshot
from tests.support.repos import Repo
from tests.support.team import CART, NOTE, ROUNDING, TOTAL, UNROUNDED
from tests.support.waiting import let_files_settle

UNMARKED = f"---\nat: {TOTAL}\n---\n{ROUNDING}\n"
WARNING = ("rounding", "edited", "warning")


def checked(member, base="main", status=1):
    return member.postil("check", "--diff", base, "--fail-on", "suspect", status=status)


def warnings(result):
    return [(f["name"], f["path"], f["line"]) for f in result["findings"] if f["level"] == "warning"]


def branch(ada, files=None):
    ada.repo.git("checkout", "-q", "-b", "work")
    ada.commit({"shop/cart.py": UNROUNDED} if files is None else files, author="Bob")


def clone(ada, *flags):
    ci = ada.clone("ci", *flags)
    ci.repo.git("fetch", "-q", *(f for f in flags if f == "--depth=1"), "origin", "main:main")
    return ci


@pytest.mark.parametrize("is_marked", [True, False], ids=["with seen", "without"])
@pytest.mark.parametrize("flags", ["", "--depth=1", "--sparse", "--sparse --depth=1"])
def test_it_fails_in_a_full_a_shallow_and_a_sparse_clone(ada, flags, is_marked):
    ada.share_rounding() if is_marked else ada.commit({NOTE: UNMARKED})
    branch(ada)
    ci = clone(ada, *flags.split())
    assert (ci.repo.root / NOTE).exists() == ("--sparse" not in flags)
    result = checked(ci)
    assert (warnings(result), result["problems"]) == ([("rounding", "shop/cart.py", 4)], [])


@pytest.mark.parametrize("filtered", ["blob:none", "tree:0"])
def test_a_partial_clone_fails_with_a_remedy_that_works(ada, filtered):
    ada.share_rounding()
    branch(ada)
    ci = clone(ada, f"--filter={filtered}")
    ran = ci.postil.run("check", "--diff", "main", "--fail-on", "suspect")
    remedy = f"git diff --stat {ada.repo.git('rev-parse', 'main')}"
    assert (ran.status > 0, remedy in ran.err) == (True, True)
    ci.repo.git(*remedy.split()[1:])
    result = checked(ci)
    assert (warnings(result), result["problems"]) == ([("rounding", "shop/cart.py", 4)], [])


def test_notes_that_a_sparse_and_partial_clone_never_fetched_fail_it(ada):
    ada.share_rounding()
    branch(ada)
    ci = clone(ada, "--filter=blob:none", "--sparse")
    ci.repo.git("sparse-checkout", "set", "shop")
    (problem,) = checked(ci)["problems"]
    assert (problem["file"], "git sparse-checkout add" in problem["message"]) == (NOTE, True)
    ci.repo.git("sparse-checkout", "add", ".postil")
    ci.repo.git("diff", "--stat", "main")
    assert warnings(checked(ci)) == [("rounding", "shop/cart.py", 4)]


def test_the_deleted_line_may_be_the_first_of_the_notes_code(ada):
    pay = "import db\n\n\n@atomic\ndef pay(order):\n    db.charge(order)\n"
    ada.commit({"pay.py": pay})
    ada.postil(
        "save", "--shared", "--name", "pay", "--at", "pay.py::pay", "--content", "It must stay `@atomic`."
    )
    ada.commit()
    branch(ada, {"pay.py": pay.replace("@atomic\n", "")})
    assert warnings(checked(ada)) == [("pay", "pay.py", 4)]


def test_an_attribute_that_hides_the_diff_hides_nothing(ada):
    ada.commit({".gitattributes": "*.py -diff\n"})
    ada.share_rounding()
    branch(ada)
    assert warnings(checked(ada)) == [("rounding", "shop/cart.py", 4)]


def test_a_submodule_that_was_bumped_is_compared_or_fails_the_check(ada, tmp_path):
    library = Repo.create(tmp_path / "library")
    library.commit({"cart.py": CART})
    ada.repo.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", library.root, "vendor")
    ada.share_rounding("vendor/cart.py::Cart.total")
    Repo(ada.repo.root / "vendor").commit({"cart.py": UNROUNDED})
    branch(ada, {})
    assert warnings(checked(ada)) == [("rounding", "vendor/cart.py", 4)]
    (problem,) = checked(clone(ada))["problems"]
    assert "git submodule update --init" in problem["message"]


@pytest.mark.parametrize("flags", [[], ["--depth=1"]])
@pytest.mark.parametrize("is_marked", [True, False], ids=["with seen", "without"])
@pytest.mark.parametrize("touch", ["move", "tags", "spacing", "typo", "move and typo"])
def test_touching_a_notes_file_answers_nothing(ada, touch, is_marked, flags):
    ada.share_rounding() if is_marked else ada.commit({NOTE: UNMARKED})
    branch(ada)
    old, new = {
        "tags": ("---\n", "---\ntype: project\n"),
        "spacing": ("end. ", "end.\n"),
        "typo": ("invoice", "invocie"),
    }.get(touch.split()[-1], ("", ""))
    ada.repo.write({NOTE: ada.read().replace(old, new, 1)})
    if "move" in touch:
        ada.repo.git("mv", NOTE, ".postil/notes/totals.md")
    ada.commit(author="Bob")
    assert [each[1:] for each in warnings(checked(clone(ada, *flags)))] == [("shop/cart.py", 4)]


def test_a_twin_does_not_stand_in_for_deleted_code_in_a_shallow_clone(ada):
    ada.commit({"old/cart.py": CART})
    ada.share_rounding()
    ada.repo.git("rm", "-q", "shop/cart.py")
    branch(ada, {})
    ci = clone(ada, "--depth=1")
    assert warnings(checked(ci)) == [("rounding", "shop/cart.py", 1)]
    for flags in (["--diff", "main"], []):
        assert ci.postil("check", "--fix", *flags)["fixed"] == []
    assert ci.changed_lines() == []


def test_a_missing_grammar_fails_it_and_says_what_to_install(ada, monkeypatch):
    swift = "func total() -> Int {\n    return round(sum)\n}\n"
    ada.commit({"Cart.swift": swift})
    ada.share_rounding("Cart.swift::total")
    branch(ada, {"Cart.swift": swift.replace("round(sum)", "sum")})
    monkeypatch.setattr(languages, "find_spec", lambda _: None)
    languages.missing_grammars.cache_clear()
    try:
        (problem,) = checked(ada)["problems"]
    finally:
        languages.missing_grammars.cache_clear()
    assert languages.INSTALL_GRAMMARS in problem["message"]


def test_a_repository_that_git_refuses_fails_with_gits_own_words(ada, monkeypatch):
    ada.commit({NOTE: UNMARKED})
    branch(ada)
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    for command in (["check", "--diff", "main"], ["check", "--fail-on", "suspect"], ["doctor"]):
        ran = ada.postil.run(*command)
        assert (ran.status > 0, "safe.directory" in ran.out + ran.err) == (True, True), command


def test_a_linked_work_tree_with_reftable_is_stamped_by_its_own_table(repo, tmp_path):
    """Laid out by hand, since git before 2.45 has no reftable."""
    repo.git("worktree", "add", "-q", "--detach", tmp_path / "linked")
    table = ".git/worktrees/linked/reftable/tables.list"
    repo.write({table: "1.ref\n", ".git/reftable/tables.list": "1.ref\n"})
    let_files_settle()
    inputs = Snapshot(tmp_path / "linked").record([HEAD])
    assert Snapshot(tmp_path / "linked").holds(inputs)
    repo.write({table: "1.ref\n2.ref\n"})
    assert not Snapshot(tmp_path / "linked").holds(inputs)


@pytest.mark.parametrize("flags", ["--depth=1", "--filter=blob:none"])
@pytest.mark.parametrize("drift", ["renamed", "moved"])
def test_code_that_only_missing_history_could_find_is_not_passed_over(ada, drift, flags):
    ada.share_rounding()
    path, name = ("shop/cart.py", "sum_up") if drift == "renamed" else ("shop/basket.py", "total")
    ada.repo.git("rm", "-q", "shop/cart.py")
    ada.commit({path: CART.replace("total", name)})
    ada.commit({path: CART.replace("total", name).replace("count", "number")})
    branch(ada, {path: UNROUNDED.replace("total", name).replace("count", "number")})
    assert warnings(checked(ada)) == [("rounding", path, 4)]
    ci = clone(ada, flags)
    ci.repo.git("diff", "--stat", "main")
    (problem,) = checked(ci)["problems"]
    assert "lacks the history" in problem["message"]
    assert checked(ci, "HEAD", status=0)["problems"] == []


@pytest.mark.parametrize("is_marked", [True, False], ids=["with seen", "without"])
def test_a_line_that_shifted_on_the_base_is_not_guessed_in_a_shallow_clone(ada, is_marked):
    ada.commit({"a.yml": "a: 1\ntimeout: 30\nb: 2\n", NOTE: "---\nat: a.yml:2\n---\nIt is `30` seconds.\n"})
    if is_marked:
        ada.postil("confirm", "rounding")
        ada.commit()
    ada.commit({"a.yml": "z: 0\na: 1\ntimeout: 30 # seconds\nb: 2\n"})
    branch(ada, {"a.yml": "z: 0\na: 1\ntimeout: 60 # seconds\nb: 2\n"})
    assert warnings(checked(ada)) == [("rounding", "a.yml", 3)]
    assert "lacks the history" in checked(clone(ada, "--depth=1"))["problems"][0]["message"]


def test_an_equal_line_that_the_base_had_does_not_stand_in_for_the_edited_one(ada):
    config = "dev:\n  verify: true\n  a: 1\nprod:\n  verify: {}\n  b: 2\n"
    ada.commit({"a.yml": config.format("true")})
    ada.postil(
        "save", "--shared", "--name", "tls", "--at", "a.yml:5", "--content", "`verify` must be `true` here."
    )
    ada.commit()
    branch(ada, {"a.yml": config.format("false")})
    assert warnings(checked(ada)) == [("tls", "a.yml", 5)]


def test_a_folder_does_not_stand_in_for_the_file_that_had_its_name(ada):
    ada.commit({"deploy": "migrate --dry-run\n"})
    ada.share_rounding("deploy")
    ada.repo.git("rm", "-q", "deploy")
    branch(ada, {"deploy/README": "Nothing here yet.\n"})
    assert warnings(checked(ada)) == [("rounding", "deploy", 1)]


def test_a_failure_always_says_why(ada):
    ada.share_rounding()
    ada.commit({"shop/cart.py": CART.replace("count", "number")})
    ada.repo.git("mv", "shop/cart.py", "shop/basket.py")
    ran = ada.postil.run("check", "--diff", "HEAD", "--fail-on", "changed")
    assert (ran.status, "rounding is changed at shop/basket.py:2" in ran.err) == (1, True)


RUBY = "class Invoice\n  def {}(other)\n    due_on < Date.today - grace_days && other.positive?\n  end\nend\n"
SCRIPT = (
    "class Invoice {{\n  {}(other) {{\n    return this.dueOn < today() - grace_days && other > 0;\n  }}\n}}\n"
)


@pytest.mark.parametrize(
    ("suffix", "code", "name"),
    [("rb", RUBY, "overdue?"), ("rb", RUBY, "<<"), ("js", SCRIPT, "is$overdue")],
    ids=["predicate", "operator", "dollar"],
)
def test_a_name_that_is_not_one_word_does_not_hide_that_moved_code_was_deleted(ada, suffix, code, name):
    ada.commit({f"invoice.{suffix}": code.format(name)})
    at = f"invoice.{suffix}::Invoice.{name}"
    ada.postil("save", "--shared", "--name", "grace", "--at", at, "--content", "Allow for `grace_days`.")
    ada.commit()
    ada.repo.git("mv", f"invoice.{suffix}", f"billing.{suffix}")
    ada.commit()
    ada.repo.git("checkout", "-q", "-b", "work")
    ada.commit({f"billing.{suffix}": "\n"})
    assert ada.findings() == [("grace", "edited", "warning")]
    ci = ada.clone("ci", "--depth=1", "--no-single-branch")
    assert ci.postil.run("check", "--diff", "origin/main", "--fail-on", "suspect").status == 1
