"""What the repository itself knows, with an empty home."""

from tests.editors.neovim.editor import HINTS
from tests.support.team import CART, founder, through_a_pull_request


def test_a_shared_note_from_a_colleague_to_the_merge(start_editor, postil, repo):
    bob = founder(postil, repo)
    editor = start_editor("shop/cart.py")
    editor.wait_for_servers()

    def sees_on_total(*texts):
        editor.run("checktime")
        editor.hover("total", *texts)
        editor.sees("1 memory", but_not=["suspect"] if "fresh" in texts else [])
        editor.screenshot("team-note")

    through_a_pull_request(bob.clone("ada"), bob, sees_on_total)


def test_a_nested_rule_is_on_its_code_and_its_document_is_kept_true(start_editor, postil, repo):
    ada = founder(postil, repo)
    ada.commit(
        {
            "shop/AGENTS.md": "## Never\n\n- Cache what `shop.cart.Cart.total` gives\n- Call `Cart.empty` twice\n"
        }
    )
    ada.commit({"shop/cart.py": CART.replace("empty", "reset")})
    editor = start_editor("shop/cart.py")
    editor.wait_for_servers()
    editor.hover("total", "Never: Cache what", "shop/AGENTS.md:3")
    editor.screenshot("rule")
    editor.run("edit shop/AGENTS.md")
    editor.until(lambda: editor.lua(HINTS))
    editor.go_to("Cart.empty")
    editor.keys("gra")
    editor.choose("Change Cart.empty to Cart.reset")
    editor.sees("Cart.reset")
    assert not postil.home.exists()
