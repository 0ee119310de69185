"""`check --docs --fix` never changes what a document means."""

import pytest

from tests.support.team import CART

TAX = "def vat_rate(country):\n    table = load_rates('vat', country.code)\n    return table.standard / 100\n"
RENAMED = TAX.replace("vat_rate", "standard_rate")
SEED = "import sys\n\nprint('seeding the database with', sys.argv[1], 'rows of made-up orders')\n"
SCHEMA = "".join(
    f"COLUMN_{number} = 'generated from the table of orders, part {number}'\n" for number in range(9)
)
GENERATED = "Run `rm -rf gen/ && make`.\n\nAll of `gen/` can be deleted.\n"


def left_by_fix(ada, *documents):
    """What is still reported. The documents must be as they were."""
    before = list(map(ada.read, documents or ["AGENTS.md"]))
    result = ada.postil("check", "--docs", "--fix")
    assert (result["fixed"], list(map(ada.read, documents or ["AGENTS.md"]))) == ([], before)
    assert not any(each["fixable"] for each in result["references"])
    return [(each["text"], each["now"]) for each in result["references"]]


def move(ada, *pairs):
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        (ada.repo.root / new).parent.mkdir(parents=True, exist_ok=True)
        ada.repo.git("mv", old, new)
    ada.commit()


@pytest.mark.parametrize("commits_since", [0, 3])
def test_a_folder_that_was_merged_into_another_is_gone(ada, commits_since):
    ada.commit({"gen/schema.py": SCHEMA, "AGENTS.md": GENERATED})
    ada.commit({"src/seed.py": SEED})
    move(ada, "gen/schema.py", "src/schema.py")
    for _ in range(commits_since):
        ada.commit()
    assert left_by_fix(ada) == [("gen/", None)] * 2


@pytest.mark.parametrize(
    "moves",
    [
        (
            "gen/schema.py",
            "src/schema.py",
            "gen/a.py",
            "src/a.py",
            "gen/b.py",
            "src/b.py",
            "lib/c.py",
            "src/c.py",
        ),
        ("gen/schema.py", "src/schema.py", "gen/a.py", "src/a.py", "gen/b.py", "lib/b.py"),
    ],
    ids=["joined with another", "split"],
)
def test_a_folder_that_was_joined_or_split_is_not_rewritten(ada, moves):
    files = {"gen/schema.py": SCHEMA, "gen/a.py": SEED, "gen/b.py": TAX, "lib/c.py": "LIMIT = 3\n"}
    ada.commit({**files, "AGENTS.md": GENERATED})
    move(ada, *moves)
    assert left_by_fix(ada) == [("gen/", "src/")] * 2


def test_commands_and_samples_are_reported_and_left(ada):
    commands = (
        "Run `rm -rf gen/`.\n\nOr ``ls `pwd` `gen/` ``.\n\n```\nrm -rf gen/\n```\n\n> ~~~\n> cd gen/\n> ~~~\n"
    )
    ada.commit({"gen/schema.py": SCHEMA, "AGENTS.md": commands})
    move(ada, "gen", "out")
    assert left_by_fix(ada) == [("gen/", "out/")] * 4


@pytest.mark.parametrize("folder", ["dev tools", "a(b)", "a#b", "a;b", "$HOME", "-rf", "it's"])
def test_a_path_that_would_need_quotes_is_never_written(ada, folder):
    said = "Run `python scripts/seed.py`.\n\nRun `scripts/seed.py`.\n\nSee [it](scripts/seed.py).\n"
    ada.commit({"scripts/seed.py": SEED, "AGENTS.md": said})
    move(ada, "scripts/seed.py", f"./{folder}/seed.py")
    assert left_by_fix(ada) == [("scripts/seed.py", f"{folder}/seed.py")] * 3


def test_a_path_with_a_space_passes_once_it_is_corrected_by_hand(ada):
    ada.commit({"scripts/seed.py": SEED, "AGENTS.md": "Run `python scripts/seed.py`.\n"})
    move(ada, "scripts", "dev scripts")
    ada.commit({"AGENTS.md": 'Run `python "dev scripts/seed.py"`.\n\nOr `./dev\\ scripts/seed.py`.\n'})
    assert left_by_fix(ada) == []


ON_PURPOSE = [
    "Never bring back `vat_rate`; call `standard_rate`.",
    "We renamed `vat_rate` to `standard_rate`.",
    "`vat_rate` heißt jetzt `tax.standard_rate()`.",
    "`vat_rate` was slow.\nCall `standard_rate`.",
    "- Never bring\n  back `vat_rate`.",
    "Do not use `vat_rate`.",
    "Don\u2019t call `vat_rate` or `other_rate`!",
    "The rate (formerly `vat_rate`) is per country.",
    "`vat_rate` no longer exists.",
    "`vat_rate` has been removed.",
    "Older branches still have `vat_rate`.",
    "Ask the table, not `vat_rate`.",
    "The old `vat_rate` ignored regions.",
    "| Was | Is |\n|---|---|\n| `vat_rate` | in the table |",
    "| Name | Use |\n|---|---|\n| `vat_rate` | `standard_rate` |",
    "These were removed:\n\n- `vat_rate`",
    "- Deprecated:\n  - `vat_rate`, for one",
    "```sh\ngit mv scripts/seed.py tools/seed.py\n```",
    "`scripts/seed.py` moved to another folder.",
    "## Never\n\n- Use `vat_rate`",
    "Changelog\n---------\n\n### 1.2\n\n- Made `vat_rate` faster",
]


@pytest.mark.parametrize("is_written_first", [True, False])
def test_a_sentence_that_means_the_old_name_passes(ada, is_written_first):
    documents = {
        f"part{number}/AGENTS.md": f"# Rules\n\n{text}\n".replace("\n", "\r\n" if number % 2 else "\n")
        for number, text in enumerate(ON_PURPOSE)
    }
    documents["docs/adr/0001-rates.md"] = "# Rates\n\n## Decision\n\nEverything calls `vat_rate`.\n"
    ada.commit({"shop/tax.py": TAX, "scripts/seed.py": SEED, **(documents if is_written_first else {})})
    move(ada, "scripts", "tools")
    ada.commit({"shop/tax.py": RENAMED, **documents})
    assert left_by_fix(ada, *documents) == []
    ada.postil("check", "--docs", "--diff", "HEAD~2", "--fail-on", "suspect")


def test_a_rule_about_the_thing_follows_its_rename(ada):
    said = (
        "# Removed features\n\n`vat_rate` is used to price. The fee was removed.\n\n"
        "## Removed\n\n- The fee\n\n## Never\n\n- Call `vat_rate` twice\n\n## Tax\n\n"
        "Do not call `vat_rate` in a loop.\n\n| Name | Use |\n|---|---|\n| `vat_rate` | Tax |\n| `x` | no longer |\n"
    )
    ada.commit({"shop/tax.py": TAX, "AGENTS.md": said})
    ada.commit({"shop/tax.py": RENAMED})
    ada.commit({"shop/tax.py": RENAMED.replace("100", "100.0")})
    assert ada.postil("check", "--docs", "--fix")["references"] == []
    assert ada.read("AGENTS.md") == said.replace("vat_rate", "standard_rate")


def test_a_name_that_was_written_after_it_had_gone_is_not_rewritten(ada):
    ada.commit({"shop/tax.py": TAX, "AGENTS.md": "# Shop\n"})
    ada.commit({"shop/tax.py": RENAMED})
    ada.commit(
        {
            "AGENTS.md": "Steht `vat_rate` im Log, läuft die Version von 2024.\n\nDo not grep for `vat_rate` there.\n"
        }
    )
    assert left_by_fix(ada) == [("vat_rate", "standard_rate")]


def test_a_records_broken_link_is_reported_and_left(ada):
    record = "docs/adr/0002-seeds.md"
    ada.commit({"scripts/seed.py": SEED, record: "# Seeds\n\nWe keep [one script](../../scripts/seed.py).\n"})
    move(ada, "scripts", "tools")
    assert left_by_fix(ada, record) == [("../../scripts/seed.py", "../../tools/seed.py")]


@pytest.mark.parametrize(
    ("name", "files", "guess"),
    [
        ("vat_rate", {"shop/tax.py": RENAMED.replace("standard /", "reduced /")}, "standard_rate"),
        ("vat_rate", {"shop/tax.py": TAX.replace("vat_rate", "vat_rates") + RENAMED}, "vat_rates"),
        ("gen/schema.py", {"gen/tables.py": SCHEMA.replace("part 8", "the end")}, "gen/tables.py"),
    ],
    ids=["like function", "two copies", "like file"],
)
def test_a_guess_by_likeness_is_reported_and_left(ada, name, files, guess):
    ada.commit({"shop/tax.py": TAX, "gen/schema.py": SCHEMA, "AGENTS.md": f"See `{name}`.\n"})
    ada.repo.git("rm", "-q", "gen/schema.py")
    ada.commit(files)
    assert left_by_fix(ada) == [(name, guess)]
    assert f"seems to be `{guess}` now" in ada.postil.run("check", "--docs", "--format", "markdown").out


def test_only_a_tracked_place_is_written(ada):
    ada.commit({"shop/tax.py": TAX, "gen/schema.py": SCHEMA, "AGENTS.md": "- `shop/tax.py`\n- `gen/`\n"})
    (ada.repo.root / "shop/tax.py").rename(ada.repo.root / "shop/scratch.py")
    (ada.repo.root / "gen").rename(ada.repo.root / "out")
    assert left_by_fix(ada) == [("shop/tax.py", "shop/scratch.py"), ("gen/", "out/")]
    ada.repo.git("add", "-A")
    ada.postil("check", "--docs", "--fix", "--strict")
    assert ada.read("AGENTS.md") == "- `shop/scratch.py`\n- `out/`\n"


def test_a_new_name_that_would_mean_something_else_is_not_written(ada):
    said = "- `vat_rate`\n- `scripts/seed.py`\n"
    ada.commit(
        {"shop/tax.py": TAX, "scripts/seed.py": SEED, "shop/tools/seed.py": CART, "shop/AGENTS.md": said}
    )
    move(ada, "scripts", "tools")
    ada.commit({"shop/tax.py": TAX.replace("vat_rate", "total")})
    assert left_by_fix(ada, "shop/AGENTS.md") == [("vat_rate", "total"), ("scripts/seed.py", "tools/seed.py")]
