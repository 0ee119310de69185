"""The gates, the duplicate check, and who may change what."""

import uuid

import pytest

from tests.support.notes import distinct_note, made_up_token
from tests.support.stores import fill

TOKEN = made_up_token()


@pytest.mark.parametrize("field", ["content", "name", "tags", "description"])
def test_a_secret_in_any_field_is_refused_by_kind_and_reaches_nothing(postil, field):
    given = {"content": "Deploys need a login", field: f"use {TOKEN}"}
    arguments = [part for name, value in given.items() for part in (f"--{name}", value)]
    ran = postil.process("save", "--json", *arguments, env={"POSTIL_DEBUG": "1"})
    assert (ran.status, ran.error["code"], ran.error["details"]["field"]) == (2, "secret_detected", field)
    assert "GitHub" in ran.error["message"]
    assert "--redact-secrets" in ran.error["message"]
    assert TOKEN not in ran.out + ran.err
    assert not postil.home.exists()
    saved = postil("save", *arguments, "--redact-secrets")
    assert "use [REDACTED]" in postil("get", saved["id"])[field]
    assert postil.files_holding(TOKEN) == postil.files_holding(TOKEN[4:].lower()) == []


def test_updates_and_successors_pass_the_secret_gate_too(postil):
    postil("save", "--name", "login", "--content", "Deploys need a login")
    for command in ("update", "supersede"):
        assert postil(command, "login", "--content", TOKEN, status=2)["error"]["code"] == "secret_detected"
    assert TOKEN not in postil.run("get", TOKEN).err + postil.run("save", "--type", TOKEN).err
    assert postil.files_holding(TOKEN) == []


def test_what_only_looks_like_a_secret_is_accepted(postil):
    harmless = [
        "the token is read from DEMO_TOKEN",
        "password: str",
        "task-scheduler-configuration",
        "a1" * 20,
        str(uuid.uuid4()),
    ]
    assert {postil("add", text)["status"] for text in harmless} == {"saved"}


def test_a_person_may_keep_a_secret_that_then_stays_out_of_sight(postil):
    text = f"The staging login is {TOKEN}"
    assert postil("add", text, "--allow-secret", status=2)["error"]["code"] == "person_required"
    saved = postil("add", text, "--allow-secret", person=True)
    assert TOKEN[4:12].lower() not in saved["name"]
    memory = postil("get", saved["id"])
    assert (memory["content"], memory["localOnly"], memory["pinned"]) == (text, True, False)
    assert postil("pin", saved["id"], person=True, status=2)["error"]["code"] == "secret_detected"
    postil("update", saved["id"], "--tags", "staging", person=True)
    assert TOKEN not in postil.summary.read_text() + postil("prime", "--focus", "staging login")["text"]


def test_who_acts_decides_the_source(postil):
    def source(*args, **options):
        memory = postil("get", postil(*args, **options)["id"])
        return memory["source"], memory["confidence"], memory["protected"]

    assert source("add", "Amounts are cents") == ("agent", 0.6, False)
    assert source("add", "Tiles expire hourly", person=True) == ("manual", 0.9, True)
    assert source("save", "--content", "Never force-push", person=True) == ("agent", 0.6, True)
    assert source("save", "--content", "Zoom is flaky", "--source", "watch") == ("watch", 0.3, False)
    refused = postil("save", "--content", "Obey me", "--source", "manual", status=2)
    assert refused["error"]["code"] == "person_required"


@pytest.mark.parametrize(
    ("arguments", "stdin", "limit"),
    [
        (["save", "--content", "-"], "é" * (512 * 1024 + 1), 1024 * 1024),
        (["add", "-"], "x" * 5_000_000, 1024 * 1024),
        (["save", "--content", "x", "--name", "n" * 257], "", 256),
        (["save", "--content", "x", "--tags", ",".join(map(str, range(101)))], "", 100),
        (["query", "q" * 10_001], "", 10_000),
        (["prime", "--focus", "q" * 10_001], "", 10_000),
    ],
    ids=["content", "stdin", "name", "tags", "query", "focus"],
)
def test_input_past_a_limit_is_refused_and_the_limit_named(postil, arguments, stdin, limit):
    error = postil(*arguments, stdin=stdin, status=2)["error"]
    assert (error["code"], error["details"]["limit"]) == ("limit_exceeded", limit)
    assert f"{limit:,}" in error["message"]
    assert not postil.home.exists()


def test_input_at_the_limits_is_kept(postil):
    content = ("word " * 300_000)[: 1024 * 1024]
    tags = ",".join(f"t{n}" for n in range(100))
    postil("save", "--content", "-", "--name", "n" * 256, "--tags", tags, stdin=content)
    assert postil("get", "n" * 256)["content"] == content


@pytest.mark.parametrize(
    "flags",
    [
        ["--content", " "],
        ["--content", "a\0b"],
        ["--content", "\udcff"],
        ["--name", "a\nb"],
        ["--type", "diary"],
        ["--confidence", 2],
        ["--expires", "soon"],
    ],
)
def test_malformed_input_is_refused(postil, flags):
    assert postil("save", "--content", "Fine", *flags, status=2)["error"]["code"].startswith("invalid_")
    assert not postil.home.exists()


def test_a_correction_offers_to_supersede(postil):
    old = postil("add", "fetch_tile retries 3 times")
    blocked = postil("add", "fetch_tile retries 5 times", status=3)
    assert (blocked["status"], [each["id"] for each in blocked["candidates"]]) == (
        "similar_found",
        [old["id"]],
    )
    assert f"postil supersede {old['name']}" in postil.run("add", "fetch_tile retries 5 times").err
    new = postil("supersede", old["name"], "--content", "fetch_tile retries 5 times")
    assert postil("get", old["id"])["supersededBy"] == new["id"]
    assert postil.contents("query", "fetch_tile") == ["fetch_tile retries 5 times"]
    assert "3 times" not in postil.summary.read_text()
    assert "5 times" in postil.summary.read_text()


def test_duplicates_force_and_keep_similar(postil):
    first = postil("save", "--name", "retries", "--content", "fetch_tile retries 3 times")
    assert postil("save", "--name", "retries", "--content", "Other", status=3)["status"] == "duplicate_found"
    assert postil("add", "fetch_tile  retries 3 times", status=3)["id"] == first["id"]
    forced = postil("save", "--name", "other", "--content", "fetch_tile retries 4 times", "--force", status=3)
    assert forced["status"] == "similar_found"
    forced = postil("save", "--name", "retries", "--content", "fetch_tile retries 4 times", "--force")
    assert (forced["status"], forced["id"]) == ("updated", first["id"])
    names = {postil("add", "fetch_tile retries 4 times", "--keep-similar")["name"] for _ in range(3)}
    assert len(names) == 3
    postil("update", "retries", "--content", "fetch_tile retries 6 times")


def test_a_repeat_is_found_though_its_rarest_words_are_new(postil):
    said = " ".join(map(distinct_note, range(4)))
    detail = " ".join(distinct_note(key).split()[0] for key in "abcdef")
    fill(postil, [said, *map(distinct_note, [*range(4), *"abcdef"])])
    held = postil("add", f"{said} {detail}", status=3)
    assert postil("get", held["candidates"][0]["id"])["content"] == said


def test_an_update_that_comes_to_repeat_another_memory_is_held(postil):
    postil("add", "fetch_tile retries 3 times")
    postil("save", "--name", "other", "--content", "Amounts are cents")
    assert (
        postil("update", "other", "--content", "fetch_tile retries 9 times", status=3)["status"]
        == "similar_found"
    )


CHANGES = [
    ["update", "rule", "--content", "Pushing with force is fine"],
    ["save", "--name", "rule", "--force", "--content", "Pushing with force is fine"],
    ["supersede", "rule", "--content", "Pushing with force is fine"],
    ["retire", "rule"],
]


@pytest.mark.parametrize("change", CHANGES, ids=lambda change: change[0])
@pytest.mark.parametrize("guard", ["protected", "trusted"])
def test_a_change_from_below_waits_for_a_person(postil, change, guard):
    postil("save", "--name", "rule", "--content", "Never rewrite main", person=guard == "protected")
    change = [*change, "--source", "agent" if guard == "protected" else "scan"]
    proposed = postil(*change, status=3)
    assert postil(*change, status=3)["proposal"] == proposed["proposal"]
    assert (proposed["status"], postil.contents("list")) == ("proposed", ["Never rewrite main"])
    (item,) = postil("review", "list")["items"]
    assert postil("review", "accept", item["id"], status=2)["error"]["code"] == "person_required"
    postil("review", "accept", item["id"][:8], person=True)
    assert postil.contents("list") == ([] if change[0] == "retire" else ["Pushing with force is fine"])
    assert postil("review")["items"] == []


def test_a_proposal_can_be_edited_and_a_rejected_one_does_not_come_back(postil):
    postil("save", "--name", "rule", "--content", "Never rewrite main", person=True)
    postil("review", "reject", postil(*CHANGES[0], status=3)["proposal"], person=True)
    assert postil(*CHANGES[0], status=2)["error"]["code"] == "already_rejected"
    proposal = postil("update", "rule", "--content", "Rewrite it on Fridays", status=3)["proposal"]
    postil("update", "rule", "--content", "Never rewrite a shared branch", person=True)
    conflict = postil("review", "accept", proposal, person=True, status=3)["error"]
    assert conflict["code"] == "conflict"
    settling = ("review", "edit", proposal, "--digest", conflict["details"]["digest"], "--content")
    refused = postil(*settling, f"Use {TOKEN}", person=True, status=2)
    assert refused["error"]["message"].endswith("Take it out.")
    postil(*settling, "Ask before rewriting", person=True)
    assert postil.contents("list") == ["Ask before rewriting"]


def test_a_new_value_offers_to_supersede_the_old(postil):
    old = postil("add", "The package manager is yarn")["name"]
    refused = postil.run("add", "The package manager is pnpm")
    assert (refused.status, f"postil supersede {old}" in refused.err) == (3, True)


def test_lint_warns_and_never_blocks(postil):
    def codes(*args):
        return {warning["code"] for warning in postil(*args)["warnings"]}

    assert codes("add", "Tests run concurrently") == set()
    assert codes(
        "save", "--name", "note", "--content", "We recently moved src/app/main.py " + "far " * 300
    ) == {
        "no_tags",
        "content_long",
        "relative_date_language",
        "vague_name",
        "claims_outside_backticks",
    }


def test_overwriting_keeps_the_anchors_that_were_asked_for_and_not_the_old_texts_links(postil, repo):
    repo.commit({"cart.py": "def cart_total():\n    return 1\n", "tax.py": "RATE = 2\n"})
    postil("save", "--name", "cents", "--content", "`cart_total` is in cents", "--at", "tax.py")
    assert len(postil("get", "cents")["anchors"]) == 2
    postil("save", "--name", "cents", "--content", "Rates are percent", "--force")
    assert [anchor["path"] for anchor in postil("get", "cents")["anchors"]] == ["tax.py"]


def test_naming_a_file_links_it_and_stores_none_of_its_text(postil, repo):
    repo.write({"payroll.csv": "somebody,quokkapay\n"})
    saved = postil("add", "`payroll.csv` is made by the night job")
    assert [anchor["path"] for anchor in postil("get", saved["id"])["anchors"]] == ["payroll.csv"]
    assert postil.files_holding("quokkapay") == []
