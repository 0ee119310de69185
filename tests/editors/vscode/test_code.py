"""Memories on code, in the real editor: anchoring, following, the marks beside it, and settling changes."""

import pytest
from playwright.sync_api import expect

from tests.support.waiting import eventually

pytestmark = pytest.mark.xdist_group("vscode")


def anchor_of(postil, name):
    (anchor,) = postil("get", name)["anchors"]
    return anchor["state"], anchor["symbol"]


def gutter_marks(window):
    return window.group.locator(".glyph-margin-widgets [class*='TextEditorDecorationType']")


def test_a_note_follows_its_function_through_a_rename(window, postil, repo):
    window.show_panel()
    window.open("cart.py")
    window.click_word("total", button="right")
    window.menu("Add Memory Here")
    expect(window.option("On Cart.total")).to_contain_text("cart.py:5")
    window.type("Whole cents only, never floats")
    window.screenshot("add")
    window.keys.press("Enter")
    window.flashes("Remembered on Cart.total")
    expect(window.lens("1 memory")).to_be_visible()

    window.page.mouse.dblclick(*window.find("total"))
    window.keys.insert_text("grand_total")
    window.hover("grand_total", saying="Whole cents only")
    window.save()
    eventually(lambda: "grand_total" in (repo.root / "cart.py").read_text())
    window.lists("This file", "Cart.grand_total")

    repo.write({"checkout.py": "from cart import Cart\n\ncart = Cart([])\nprint(cart.grand_total())\n"})
    window.open("checkout.py")
    eventually(lambda: window.section("This file") == [])
    window.hover("grand_total", saying="Whole cents only")
    window.follow("Open")
    expect(window.tab).to_contain_text("Whole cents only")
    window.lens("Cart.grand_total").click()
    expect(window.tab).to_contain_text("cart.py")
    expect(window.status_bar).to_contain_text("Ln 5,")


def test_a_selection_of_unsaved_text_is_anchored_by_a_code_action(window, postil, repo):
    repo.commit({"deploy.conf": "workers = 4\n"})
    window.open("deploy.conf")
    window.keys.press("ControlOrMeta+End")
    window.keys.insert_text("keepalive_timeout = 75")
    window.keys.press("Shift+Home")
    window.code_action("Add a memory here")
    expect(window.option("On this line")).to_contain_text("deploy.conf:2")
    window.answer("Add a memory", "Must outlast the load balancer's 60 seconds")
    window.flashes("Remembered on deploy.conf:2")
    window.save()
    eventually(
        lambda: [each["state"] for each in postil("at", "deploy.conf")["results"][0]["anchors"]] == ["fresh"]
    )


def test_a_card_on_changed_code_links_to_the_diff_and_confirms(window, postil, changed):
    changed("tax", "Rounded by the caller")
    window.open("tax.py")
    expect(window.lens("suspect")).to_be_visible()
    window.hover("tax", saying="Confirm")
    window.screenshot("changed")
    window.follow("Diff")
    window.shows("Rounded by the caller")
    window.shows_anywhere("return floor(order.tax_base")
    window.shows_anywhere("return round(order.tax_base")
    window.tidy()

    window.open("tax.py")
    expect(window.lens("suspect")).to_be_visible()
    window.hover("tax", saying="Confirm")
    window.follow("Confirm")
    window.flashes("Confirmed")
    expect(window.lens("suspect")).to_be_hidden()
    assert anchor_of(postil, "tax") == ("fresh", "tax")
    window.hover("tax", saying="Retire")
    window.follow("Retire")
    eventually(lambda: postil("get", "tax")["retired"])


def test_changed_and_detached_memories_are_settled_in_one_step(window, postil, repo, changed):
    changed("duty", "Only outside the customs union")
    changed("levy", "Paid per kilogram")
    changed("toll", "Charged on bridges")
    repo.git("rm", "-q", "levy.py", "toll.py")
    repo.commit({"fees.py": "class Fees:\n    pass\n"})
    window.show_panel()
    window.run("Memory: Refresh")
    window.lists("To review", "duty: `floor`")
    window.review()
    window.lists("To review", "levy: code not found")
    expect(window.status).to_contain_text("to review")
    window.row("levy: code not found").click()
    window.shows_anywhere("order.levy_base")
    window.row("duty: `floor`").hover()
    window.screenshot("review")

    window.row_action("duty: `floor`", "Confirm")
    eventually(lambda: anchor_of(postil, "duty") == ("fresh", "duty"))
    expect(window.row("duty: `floor`")).to_be_hidden()
    window.row_action("toll: code not found", "Retire")
    expect(window.row("toll: code not found")).to_be_hidden()
    window.open("fees.py")
    window.click_word("Fees")
    window.row_action("levy: code not found", "Attach")
    eventually(lambda: anchor_of(postil, "levy") == ("fresh", "Fees"))
    expect(window.row("levy: code not found")).to_be_hidden()

    window.row_menu("Only outside the customs union", "Go to Code")
    expect(window.tab).to_contain_text("duty.py")


def test_one_key_judges_a_note_and_brings_the_next(window, postil, changed):
    changed("alpha", "Never below zero")
    changed("beta", "Capped at a thousand")
    window.show_panel()
    window.run("Memory: Refresh")
    window.lists("To review", "Capped at")
    window.row("Never below zero").click()
    expect(window.lens("Confirm (")).to_be_visible()
    window.shows("Never below zero")
    window.screenshot("diff")
    window.keys.press("ControlOrMeta+Enter")
    window.shows("Capped at a thousand")
    assert anchor_of(postil, "alpha") == ("fresh", "alpha")

    window.lens("Rewrite").click()
    expect(window.lens("History")).to_be_visible()
    window.shows_anywhere("round(order.beta_base")
    window.write("Rounded to the nearest cent")
    window.save()
    eventually(lambda: anchor_of(postil, "beta") == ("fresh", "beta"))
    expect(window.page.locator(".tab")).to_have_count(1)


def test_a_lens_opens_one_of_its_memories(window, postil):
    for text in ("Reads one byte only", "Big-endian since format 2"):
        postil("add", text, "--at", "tiles.ts::parseTileHeader")
    window.open("tiles.ts")
    expect(window.status).to_contain_text("2 memories")
    window.lens("2 memories").click()
    window.choose("Big-endian")
    window.shows("Big-endian since format 2")


def test_the_gutter_the_lens_and_the_hint_each_switch_off(window, changed):
    changed("fee", "Waived for members")
    marks = {
        "postil.gutter": gutter_marks(window),
        "postil.codeLens": window.lens("1 memory"),
        "postil.hints": window.group.locator(".squiggly-hint"),
    }
    for off in [*marks, None]:
        window.configure({setting: setting != off for setting in marks})
        window.open("fee.py")
        for setting, mark in marks.items():
            expect(mark).to_have_count(int(setting != off))


def test_typescript_tells_two_methods_of_one_name_apart(window, postil, repo):
    """Only a real language server knows which part of a union is left."""
    bills = "export class Cart {\n  due() {}\n  items = 0;\n}\nexport class Invoice {\n  due() {}\n}\n"
    uses = "import { Cart, Invoice } from './bills';\nexport function f(bill: Cart | Invoice) {\n"
    uses += "  if ('items' in bill) bill.due();\n  else bill.due();\n}\n"
    repo.commit({"bills.ts": bills, "uses.ts": uses})
    postil("add", "Includes the deposit", "--at", "bills.ts::Cart.due")
    postil("add", "Thirty days net", "--at", "bills.ts::Invoice.due")
    window.open("uses.ts")
    window.hover("due", "in bill)", saying="Includes the deposit", but_not="Thirty days net")
    window.hover("due", "else bill", saying="Thirty days net", but_not="Includes the deposit")
