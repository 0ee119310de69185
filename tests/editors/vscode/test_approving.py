"""What is approved in the editor is what it showed."""

import json
from urllib.parse import unquote

import pytest
from playwright.sync_api import expect

from tests.editors.vscode.conftest import function
from tests.support.vscode_window import repeat
from tests.support.waiting import eventually

pytestmark = pytest.mark.xdist_group("vscode")


def state(postil, name):
    return postil("get", name)["anchors"][0]["state"]


def edit(repo, name, more):
    """As an agent would, with no word to the editor. The reason for the alarm stays the same."""
    repo.write({f"{name}.py": function(name, f"round(order.{name}_base * rate) + {more}")})


def test_an_old_link_opens_the_diff_which_redraws_and_an_old_buffer_confirms_nothing(
    window, postil, repo, changed
):
    changed("tariff", "Cut to whole cents")
    window.open("tariff.py")
    link = window.hover("tariff", saying="may no longer hold").get_by_text("Confirm", exact=True)
    argument = json.loads(unquote(link.get_attribute("data-href").partition("?")[2]))[0]
    window.keys.press("Escape")
    window.bind("ctrl+alt+y", "postil.confirm", argument)
    edit(repo, "tariff", "postage")
    window.open("tariff.py")
    window.shows("+ postage")
    repeat(lambda: window.keys.press("Control+Alt+y"), until=window.toast("nothing was confirmed"))
    window.shows_anywhere("floor(order.tariff_base")
    assert state(postil, "tariff") == "changed"

    window.lens("Rewrite").click()
    expect(window.lens("History")).to_be_visible()
    edit(repo, "tariff", "handling")
    window.shows_anywhere("+ handling")
    window.write("Rounded to the nearest cent")
    window.save()
    expect(window.toast("Saved, but not confirmed")).to_be_visible()
    window.screenshot("diff_redrawn")
    assert state(postil, "tariff") == "changed"
    window.press("Saved, but not confirmed", "Show the Diff")
    window.lens("Confirm (").click()
    eventually(lambda: state(postil, "tariff") == "fresh")


def test_an_open_review_redraws_and_own_words_wait_for_the_newer_text(window, postil, repo, changed):
    changed("excise", "Never below zero")
    postil("update", "excise", "--tags", "tax", person=True)
    postil("confirm", "excise", status=3)
    window.show_panel()
    window.lists("To review", "proposed change")
    window.row("proposed change").click()
    window.shows("Accepting confirms it for this code")
    edit(repo, "excise", "stamp")
    window.shows_anywhere("+ stamp")
    window.shows("Changed since this was proposed: its code")
    window.screenshot("review_redrawn")

    window.lens("Settle it in my own words").click()
    expect(window.lens("Settle it with")).to_be_visible()
    window.write("My own words")
    postil("update", "excise", "--content", "Never below zero, after `floor`!", person=True)
    window.lens("Settle it with").click()
    expect(window.toast("nothing was settled")).to_be_visible()
    window.shows("after `floor`!")
    window.page.locator(".tab").filter(has_text="My own words").click()
    window.lens("Settle it with").click()
    eventually(lambda: postil("get", "excise")["content"] == "My own words")
    assert state(postil, "excise") == "fresh"
