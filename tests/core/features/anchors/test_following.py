import shutil
import textwrap

import pytest

from tests.support.repos import Repo
from tests.support.shops import NOTE, PYTHON, SHOPS, noted, places

every_language = pytest.mark.parametrize("shop", SHOPS.values(), ids=SHOPS)


@every_language
def test_a_note_follows_its_code_and_never_lands_on_a_namesake(postil, repo, shop):
    noted(postil, repo, shop)
    path, moved = shop.file(), shop.file("basket")
    line = postil("check")["anchors"][0]["line"]
    above = f"{shop.comment} one\n{shop.comment} two\n"

    repo.write({path: above + shop.text()})
    assert [(a["state"], a["line"]) for a in postil("check")["anchors"]] == [("fresh", line + 2)]
    repo.commit({path: shop.reformatted(shop.text())})
    assert places(postil) == [("fresh", path, shop.symbol())]
    repo.git("mv", path, moved)
    assert places(postil) == [("fresh", moved, shop.symbol())]
    repo.write({moved: shop.text(Cart=["size", "grand_total"], Invoice=["total"])})
    assert places(postil) == [("fresh", moved, shop.symbol(name="grand_total"))]
    repo.commit()
    repo.write({moved: shop.text(Cart=["size"], Invoice=["total"])})
    assert [state for state, _, _ in places(postil)] == ["detached"]
    repo.commit()
    assert [state for state, _, _ in places(postil)] == ["detached"]


@every_language
def test_another_branch_detaches_and_destroys_nothing(postil, repo, shop):
    repo.commit({shop.file(): shop.text(Cart=["size"], Invoice=["total"])})
    repo.git("switch", "-qc", "feature")
    noted(postil, repo, shop)
    repo.git("switch", "-q", "main")
    assert places(postil) == [("detached", shop.file(), shop.symbol())]
    repo.git("switch", "-q", "feature")
    assert places(postil) == [("fresh", shop.file(), shop.symbol())]
    assert postil("get", "rounding")["retired"] is None


@every_language
def test_a_new_name_owner_file_and_body_at_once(postil, repo, shop):
    noted(postil, repo, shop)
    repo.write(
        {
            shop.file(): shop.text(Cart=["size"], Invoice=["total"]),
            shop.file("pricing"): shop.text(edited=True, Pricing=["amount_due"]),
        }
    )
    assert places(postil) == [("changed", shop.file("pricing"), shop.symbol("Pricing", "amount_due"))]


@every_language
def test_a_renamed_class_is_the_same_code(postil, repo, shop):
    noted(postil, repo, shop)
    repo.write({shop.file(): shop.text(Basket=["size", "total"], Invoice=["total"])})
    assert places(postil) == [("fresh", shop.file(), shop.symbol("Basket"))]


def test_a_rewritten_method_goes_with_the_class_that_was_renamed_around_it(postil, repo):
    def code(owner, body):
        others = "".join(f"    def step_{n}(self):\n        return self.run({n})\n" for n in range(8))
        return f"class {owner}:\n    def total(self):\n        {body}\n{others}"

    noted(postil, repo, place="a.py::Cart.total", files={"a.py": code("Cart", "return sum(self.items)")})
    repo.write({"a.py": code("Basket", "raise NotPriced(order_id)")})
    assert places(postil) == [("changed", "a.py", "Basket.total")]


SAID = "The amount that the customer pays for the order, with taxes and after every discount."


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("a.py", 'def {name}(cart):\n    """{said}"""\n    return {value}\n'),
        ("a.ts", "/**\n * {said}\n */\nexport function {name}(cart) {{\n  return {value};\n}}\n"),
        ("a.rs", "/// {said}\n/// Never less.\nfn {name}() {{\n    {value}\n}}\n"),
    ],
)
@pytest.mark.parametrize(("said", "state"), [(SAID, "changed"), ("Sends a reminder.", "detached")])
def test_its_documentation_tells_a_rewritten_function_from_a_new_one(postil, repo, path, code, said, state):
    before = code.format(name="total", said=SAID, value="round(cart.net + cart.tax - cart.discount)")
    noted(postil, repo, place=f"{path}::total", files={path: before})
    repo.commit(
        {path: code.format(name="due", said=said, value="round(cart.gross + cart.fee - rebate(cart))")}
    )
    assert [each for each, _, _ in places(postil)] == [state]


@pytest.mark.parametrize(("call", "state"), [("due(cart)", "changed"), ("cart.amount", "detached")])
def test_its_caller_tells_a_rewritten_function_from_a_new_one(postil, repo, call, state):
    code = "def {}(cart):\n    return {}\n\ndef bill(cart):\n    send({})\n"
    before = code.format("total", "round(cart.net + cart.tax - cart.discount)", "total(cart)")
    noted(postil, repo, place="a.py::total", files={"a.py": before})
    repo.commit({"a.py": code.format("due", "max(cart.gross, floor()) * rebate(cart)", call)})
    assert [each for each, _, _ in places(postil)] == [state]


def test_a_method_goes_up_to_its_base_class_and_not_to_a_stranger_with_a_copy(postil, repo):
    close = "    def close(self):\n        self.stream.flush()\n        self.stream.release(force=True)\n"
    noted(postil, repo, place="reader.py::Reader.close", files={"reader.py": f"class Reader:\n{close}"})
    repo.commit(
        {
            "reader.py": "from base import Base\n\nclass Reader(Base): ...\n",
            "base.py": f"class Base:\n{close}",
            "mail.py": f"class Mailer:\n{close}",
        }
    )
    assert places(postil) == [("fresh", "base.py", "Base.close")]


def test_a_function_that_moved_is_not_taken_for_a_copy_inside_another(postil, repo):
    code = "def total(cart):\n    return round(cart.net + cart.tax - cart.discount)\n"
    noted(postil, repo, place="a.py::total", files={"a.py": f"{code}\nRATE = 1\n"})
    inner = f"def test_bill():\n{textwrap.indent(code, '    ')}"
    repo.commit(
        {"a.py": "RATE = 1\n", "b.py": f"class Sums:\n{textwrap.indent(code, '    ')}", "c.py": inner}
    )
    assert places(postil) == [("fresh", "b.py", "Sums.total")]


def test_a_mended_spelling_is_much_the_same_name(postil, repo):
    noted(
        postil,
        repo,
        place="a.py::recieve",
        files={"a.py": "def recieve(port):\n    return port.read(size)\n"},
    )
    repo.commit({"a.py": "def receive(port):\n    return decode(port.take(limit))\n"})
    assert places(postil) == [("changed", "a.py", "receive")]


def test_a_twin_that_came_along_with_its_renamed_file_is_not_taken_for_it(postil, repo):
    def code(owner):
        close = "    def close(self):\n        self.stream.flush()\n        self.stream.release(force=True)\n"
        return f"class {owner}:\n{close}" + "".join(f"    def {owner}_{n}(self): ...\n" for n in range(4))

    noted(postil, repo, place="a.py::Reader.close", files={"a.py": code("Reader"), "b.py": code("Writer")})
    repo.git("rm", "-q", "a.py")
    repo.git("mv", "b.py", "c.py")
    repo.commit()
    assert places(postil) == [("detached", "a.py", "Reader.close")]


@pytest.mark.parametrize("committed", [True, False])
def test_a_twin_in_another_file_is_not_taken_for_it(postil, repo, committed):
    repo.write(
        {"src/cart.py": PYTHON.text(Cart=["size", "total"]), "src/bill.py": PYTHON.text(Invoice=["total"])}
    )
    if committed:
        repo.commit()
    postil("add", NOTE, "--at", "src/cart.py::Cart.total")
    repo.write({"src/cart.py": PYTHON.text(Cart=["size"])})
    assert places(postil) == [("detached", "src/cart.py", "Cart.total")]


def test_of_two_mirrored_trees_it_stays_in_its_own(postil, repo):
    noted(postil, repo, files={"src/cart.py": PYTHON.text(), "dist/cart.py": PYTHON.text()})
    for folder in ("src", "dist"):
        repo.git("mv", f"{folder}/cart.py", f"{folder}/basket.py")
    assert places(postil) == [("fresh", "src/basket.py", "Cart.total")]


def test_a_small_function_is_not_replaced_by_one_that_only_looks_like_it(postil, repo):
    noted(postil, repo, place="a.py::total", files={"a.py": "def total(self):\n    return sum(self.items)\n"})
    repo.write({"a.py": "def count(self):\n    return len(self.items)\n"})
    assert places(postil) == [("detached", "a.py", "total")]
    repo.write({"a.py": "def grand_total(self):\n    return sum(self.items) + self.tax\n"})
    assert places(postil) == [("changed", "a.py", "grand_total")]
    repo.write({"a.py": "def amount(self):\n    return sum(self.items)\n"})
    assert places(postil) == [("fresh", "a.py", "amount")]


def test_a_recursive_function_is_fresh_after_a_rename(postil, repo):
    code = "def walk(node):\n    return [walk(child) for child in node.children]\n"
    noted(postil, repo, place="a.py::walk", files={"a.py": code})
    repo.write({"a.py": code.replace("walk", "visit")})
    assert places(postil) == [("fresh", "a.py", "visit")]


def test_the_code_is_followed_when_something_else_takes_its_name(postil, repo):
    noted(postil, repo)
    taken = PYTHON.text(Cart=["size", "net"]) + "  def total(self):\n    raise NotImplementedError\n"
    repo.write({"src/cart.py": taken})
    assert places(postil) == [("fresh", "src/cart.py", "Cart.net")]


def test_overloads_are_told_apart(postil, repo):
    by_int, by_text = (
        "  int add(int n) { return count + n; }\n",
        "  int add(String n) { return count + n.length(); }\n",
    )
    noted(postil, repo, place="A.java:3", files={"A.java": f"class A {{\n{by_int}{by_text}}}\n"})

    def found(*methods):
        repo.write({"A.java": f"class A {{\n{''.join(methods)}}}\n"})
        return [(a["state"], a["line"]) for a in postil("check")["anchors"]]

    assert found(by_text, by_int) == [("fresh", 2)]
    assert found(by_text.replace("String n", "String n, int m"), by_int) == [("changed", 2)]
    assert found(by_int)[0][0] == "detached"


def test_history_leads_through_changes_that_leave_nothing_alike(postil, repo):
    steps = [f"    stage_{n}(input_{n}, mode_{n})\n" for n in range(16)]
    noted(postil, repo, place="a.py::first", files={"a.py": "def first():\n" + "".join(steps[:8])})
    for n, name in enumerate(["first", "second", "second", "third", "third", "third", "last", "last"], 1):
        repo.commit({"a.py": f"def {name}():\n" + "".join(steps[n : n + 8])})
    repo.git("mv", "a.py", "b.py")
    assert places(postil) == [("changed", "b.py", "last")]


@pytest.mark.parametrize("how", ["shallow", "rebased"])
def test_the_original_commit_may_be_gone(postil, repo, tmp_path, how):
    remote = "https://example.invalid/shop.git"
    repo.git("remote", "add", "origin", remote)
    noted(
        postil,
        repo,
        files={"src/cart.py": PYTHON.text(), **{f"m{n}.py": f"def f{n}(): pass" for n in range(20)}},
    )
    repo.git("mv", "src/cart.py", "src/basket.py")
    repo.write({"src/basket.py": PYTHON.text(edited=True, Cart=["size", "grand_total"], Invoice=["total"])})
    repo.git("commit", "-qam", "Rename", *(["--amend"] if how == "rebased" else []))
    clone = Repo(tmp_path / "clone")
    repo.git("clone", "-q", *(["--depth=1"] if how == "shallow" else []), repo.root.as_uri(), clone.root)
    clone.git("remote", "set-url", "origin", remote)
    assert places(postil.at(clone.root)) == [("changed", "src/basket.py", "Cart.grand_total")]
    clone.write({"src/basket.py": PYTHON.text(Cart=["size"], Invoice=["total"])})
    assert places(postil.at(clone.root))[0][0] == "detached"


def test_each_work_tree_has_its_own_answer(postil, repo, tmp_path):
    noted(postil, repo)
    other = Repo(tmp_path / "other")
    repo.git("worktree", "add", "-q", other.root)
    other.write({"src/cart.py": PYTHON.text(edited=True)})
    assert places(postil.at(other.root)) == [("changed", "src/cart.py", "Cart.total")]
    assert places(postil) == [("fresh", "src/cart.py", "Cart.total")]


def test_code_that_was_cut_is_found_once_it_is_pasted(postil, repo):
    noted(postil, repo)
    repo.write({"src/cart.py": PYTHON.text(Cart=["size"], Invoice=["total"])})
    assert places(postil)[0][0] == "detached"
    repo.write({"src/pricing.py": PYTHON.text(edited=True, Pricing=["total"])})
    assert postil("get", "rounding")["anchors"][0]["symbol"] == "Pricing.total"


def test_a_folder_without_git(postil, repo):
    noted(postil, repo, place="README.md")
    shutil.rmtree(repo.root / ".git")
    postil("add", "`Cart.total` is in cents.")
    (repo.root / "src/cart.py").rename(repo.root / "basket.py")
    assert ("fresh", "basket.py", "Cart.total") in places(postil)


def test_twins_go_with_their_files_when_both_are_renamed(postil, repo):
    def case(name, about):
        return f"# {about}\n# More on {about}\nclass {name}:\n    def run(self):\n        return check(self.input)\n"

    noted(
        postil,
        repo,
        place="one.py::One.run",
        files={"one.py": case("One", "tabs"), "two.py": case("Two", "ends")},
    )
    repo.git("rm", "-q", "one.py", "two.py")
    repo.commit({"left.py": case("Left", "tabs"), "right.py": case("Right", "ends")})
    assert places(postil) == [("fresh", "left.py", "Left.run")]


def test_code_that_was_moved_and_copied_goes_with_its_name(postil, repo):
    noted(postil, repo, files={"src/cart.py": f"import src\n{PYTHON.text()}"})
    repo.git("rm", "-q", "src/cart.py")
    copy = PYTHON.text(Cart2=["size", "total"], Invoice=["total"])
    repo.commit(
        {
            "old/cart.py": f"import old\nimport warnings\n{PYTHON.text()}",
            "src/cart2.py": f"import src\n{copy}",
        }
    )
    assert places(postil) == [("fresh", "old/cart.py", "Cart.total")]
