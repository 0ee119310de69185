import json
import os
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from postil_core.base import limits
from postil_core.features.exchange.imports import importing

FACTS = ["Prices are whole cents", "Deploys go through staging 🧭", "修改后清空缓存"]
TOKEN = "ghp" + "_" + "a1B2c3" * 6


def lines(*rows):
    return "".join(
        json.dumps(row if isinstance(row, dict) else {"content": row}, ensure_ascii=False) + "\n"
        for row in rows
    )


def counts(result):
    return {outcome: count for outcome, count in result["counts"].items() if count}


def problems(result):
    return [(problem["line"], problem["code"]) for problem in result["problems"]]


def stored(postil, *flags):
    return {row["content"]: row for row in map(json.loads, postil("export", *flags)["text"].splitlines())}


@pytest.fixture
def take(postil, repo):
    def run(name, data, *flags, **options):
        repo.write({name: data})
        return postil("import", name, *flags, **options)

    return run


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("m.jsonl", lines(*FACTS)),
        ("m.jsonl", "\ufeff\r\n" + lines(*FACTS).replace("\n", "\r\n\r\n").replace("content", "Content")),
        ("m.jsonl", lines(*FACTS).encode("utf-16")),
        ("m.json", lines(*FACTS).encode("utf-16-le")),
        ("m.json", json.dumps([{"content": fact} for fact in FACTS], indent=2)),
        ("m.json", json.dumps({"memories": [{"text": fact} for fact in FACTS]}, indent=2)),
        ("m.json", f"```json\n// notes, [old]\n{json.dumps(FACTS, indent=2)}\n```"),
        ("m.jsonl", "# notes\n" + lines(*FACTS)),
        ("notes.md", "".join(f"-\xa0{fact}\n" for fact in FACTS)),
        ("dump", json.dumps(FACTS)),
        ("notes.md", "".join(f"- {fact}\r" for fact in FACTS).encode("utf-16")),
    ],
    ids=lambda value: value if len(value) < 10 else "",
)
def test_files_as_people_save_them_give_the_same_memories(postil, take, name, data):
    assert counts(take(name, data)) == {"saved": 3}
    assert sorted(stored(postil)) == sorted(FACTS)


def test_a_bad_item_fails_alone_with_its_line_and_is_never_quoted(postil, take):
    rows = [
        lines(FACTS[0]).encode(),
        b'{"content": "cut short\n',
        lines({"name": "empty"}, f"Deploy with {TOKEN}", {"content": "Odd", "importance": 9}).encode(),
        b'{"content": "caf\xe9"}\n',
        b'{"a":' * 5000 + b"1" + b"}" * 5000 + b"\n",
        lines("x" * (limits.CONTENT_BYTES + 1), FACTS[1]).encode(),
    ]
    result = take("m.jsonl", b"".join(rows))
    assert counts(result) == {"saved": 2, "failed": 7}
    assert problems(result) == [
        (2, "invalid_json"),
        (3, "invalid_item"),
        (4, "secret_detected"),
        (5, "invalid_item"),
        (6, "invalid_encoding"),
        (7, "limit_exceeded"),
        (8, "limit_exceeded"),
    ]
    assert TOKEN not in json.dumps(result)
    assert not postil.files_holding(TOKEN)
    assert "m.jsonl:4: failed: The content seems to hold a secret" in postil.run("import", "m.jsonl").err


def test_secrets_can_be_redacted(postil, take):
    take("m.jsonl", lines(f"Deploy with {TOKEN}"), "--redact-secrets")
    assert list(stored(postil)) == ["Deploy with [REDACTED]"]


@pytest.mark.parametrize(
    ("name", "data", "code"),
    [
        ("a.tgz", b"\x1f\x8b\x08\0", "unknown_format"),
        ("a.csv", "a,b\n", "unknown_format"),
        ("a.md", b"\x89PNG\0\0", "unknown_format"),
    ],
)
def test_a_file_of_another_kind_is_refused_and_makes_no_store(postil, take, name, data, code):
    assert take(name, data, status=2)["error"]["code"] == code
    assert not postil.home.exists()


def test_nothing_is_written_when_a_file_is_missing_too_large_or_all_bad(postil, repo, take):
    assert counts(take("bad.jsonl", "nonsense\n", status=2)) == {"failed": 1}
    repo.write({"good.jsonl": lines(*FACTS), "huge.jsonl": ""})
    assert postil("import", "good.jsonl", "missing.md", status=4)["error"]["code"] == "file_not_found"
    os.truncate(repo.root / "huge.jsonl", limits.IMPORT_BYTES + 1)
    assert postil("import", "good.jsonl", "huge.jsonl", status=2)["error"]["code"] == "limit_exceeded"
    assert not postil.home.exists()


def test_alike_items_wait_for_keep_similar_and_a_name_is_never_overwritten(postil, take):
    postil("save", "--name", "cents", "--content", FACTS[0])
    postil("add", "fetch_tile retries 3 times")
    data = lines(FACTS[1], "fetch_tile retries 5 times", {"name": "cents", "content": "Other"})
    result = take("m.jsonl", data)
    assert problems(result) == [(2, "similar_found"), (3, "duplicate_found")]
    assert counts(take("m.jsonl", data, "--keep-similar")) == {"saved": 1, "unchanged": 1, "duplicate": 1}
    assert postil("get", "cents")["content"] == FACTS[0]


def test_importing_again_adds_nothing_whatever_became_of_the_memories(postil, take):
    take("m.jsonl", lines(*FACTS))
    edited, retired, purged = (stored(postil)[fact]["id"] for fact in FACTS)
    postil("update", edited, "--content", "Amounts have no fractions")
    postil("retire", retired)
    postil("purge", purged, person=True)
    assert counts(take("m.jsonl", lines(*FACTS), "--keep-similar")) == {"unchanged": 3}


def test_two_processes_importing_one_file_store_it_once(postil, repo):
    repo.write({"m.jsonl": lines(*FACTS)})
    with ThreadPoolExecutor(2) as pool:
        runs = list(pool.map(lambda _: postil.process("--json", "import", "m.jsonl"), range(2)))
    assert sum(ran.json["counts"]["saved"] for ran in runs) == postil("list")["total"] == 3


def test_a_dry_run_writes_nothing_and_foretells_the_real_one(postil, take, monkeypatch):
    monkeypatch.setattr(importing, "_BATCH_ITEMS", 2)
    monkeypatch.setattr(importing, "_BATCH_GROWTH", 0)
    data = lines(
        "fetch_tile retries 3 times", *FACTS, "fetch_tile retries 5 times", "Prices are in whole cents"
    )
    assert counts(take("m.jsonl", data, "--dry-run")) == {"saved": 6}
    assert not postil.home.exists()

    postil("add", FACTS[1])
    postil("add", "fetch_tile retries 4 times")
    before = postil.home.joinpath("memory.db").read_bytes()
    previewed = take("m.jsonl", data, "--dry-run", "--read-only")
    assert postil.home.joinpath("memory.db").read_bytes() == before
    assert counts(previewed) == counts(take("m.jsonl", data)) == {"saved": 3, "similar": 2, "unchanged": 1}


def test_a_row_cannot_claim_trust_and_stdin_works(postil):
    row = {"content": FACTS[0], "source": "manual", "protected": True}
    postil("import", "-", "--global", stdin=lines(row), person=True)
    [memory] = stored(postil).values()
    assert (memory["source"], memory["protected"], memory["scope"]) == ("import", False, "global")


def test_mnemark_rows_keep_their_scope_tags_confidence_and_retirement(postil, repo, take):
    repo.git("remote", "add", "origin", "git@example.com:Acme/Shop.git")
    row = {"type": "feedback", "tags": '["a", "b"]', "confidence": "low", "created_at": "2026-03-14 09:30:00"}
    rows = [
        {
            **row,
            "name": "old",
            "content": "Retry 3 times",
            "scope": "project:acme/shop",
            "valid_until": "2026-04-01T00:00:00Z",
        },
        {**row, "name": "new", "content": "Retry 5 times", "scope": "project:acme/shop", "valid_until": None},
        {**row, "name": "mine", "content": FACTS[0], "scope": "global"},
        {**row, "name": "theirs", "content": FACTS[1], "scope": "project:acme/maps"},
    ]
    result = take("export.json", json.dumps(rows))
    assert [warning["code"] for warning in result["warnings"]] == ["other_project"]
    assert sorted(postil.contents("list")) == [FACTS[0], "Retry 5 times"]
    old = stored(postil)["Retry 3 times"]
    assert (old["type"], old["tags"], old["confidence"]) == ("feedback", ["a", "b"], 0.3)
    assert (old["created"][:16], old["retired"][:10]) == ("2026-03-14T09:30", "2026-04-01")
    assert postil.contents("list", "--project", "maps", "--scope", "project") == [FACTS[1]]


def test_the_mcp_memory_servers_graph_becomes_sentences(postil, take):
    entity = {
        "type": "entity",
        "name": "Tiler",
        "entityType": "Service",
        "observations": ["listens on 8080, only"],
    }
    take(
        "memory.jsonl",
        lines(entity, {"type": "relation", "from": "Shop", "to": "Tiler", "relationType": "depends_on"}),
    )
    assert {text: row["tags"] for text, row in stored(postil).items()} == {
        "Tiler: listens on 8080, only": ["kind:service"],
        "Shop depends on Tiler": ["kind:relation"],
    }


def test_a_rule_with_many_patterns_has_one_anchor_that_covers_them_all(postil, repo):
    patterns = ", ".join(f"part{number}/*.{{py,pyi}}" for number in range(11))
    repo.commit(
        {"part7/a.pyi": "", "part11/a.py": "", "rule.md": f"---\npaths: {patterns}\n---\nAnnotate it all.\n"}
    )
    postil("import", "rule.md")
    assert len(stored(postil)["Annotate it all."]["anchors"]) == 1
    assert [len(postil("at", path)["results"]) for path in ("part7/a.pyi", "part11/a.py")] == [1, 0]


def test_what_a_file_names_is_linked_and_shows_on_hover(postil, repo, start_sidecar):
    repo.commit(
        {
            "api/cart.py": "def cart_total():\n    return 1\n",
            "api/AGENTS.md": "## Money\n\n- `cart_total` includes tax\n- Keep `cart.py` free of I/O\n",
            "api/.cursor/rules/types.mdc": "---\nglobs: *.{py,pyi}\n---\nAnnotate every function.\n",
        }
    )
    postil("import", "--discover", "--apply")
    rows = stored(postil)
    assert {text: [(a["path"], a["symbol"]) for a in row["anchors"]] for text, row in rows.items()} == {
        "Money: `cart_total` includes tax": [("api", None), ("api/cart.py", "cart_total")],
        "Money: Keep `cart.py` free of I/O": [("api", None), ("api/cart.py", None)],
        "Annotate every function.": [("api/**/*.{py,pyi}", None)],
    }
    postil("check", "--strict")
    taxed = rows["Money: `cart_total` includes tax"]
    assert (taxed["description"], taxed["provenance"]["files"]) == ("api > Money", ["api/AGENTS.md:3"])
    sidecar = start_sidecar().initialize(repo.root)
    at = {
        "textDocument": {"uri": (repo.root / "api/cart.py").as_uri()},
        "position": {"line": 0, "character": 6},
    }
    assert "includes tax" in str(sidecar.request("textDocument/hover", at))


def test_discovery_previews_each_source_of_this_repository_and_no_other(postil, repo, user_home):
    repo.write(
        {
            ".gitignore": ".serena/\nbuild/\n",
            "AGENTS.md": "- Prices are whole cents\n<!-- postil:start -->\n- Call prime\n<!-- postil:end -->\n",
            "build/AGENTS.md": "- Ignored by git\n",
            ".github/copilot-instructions.md": "Write British English.\n",
            ".github/instructions/sql.instructions.md": "---\napplyTo: '**/*.sql'\n---\nName every index.\n",
            ".serena/memories/layout.md": "The server lives in api.\n",
            "docs/adr/0000-template.md": "# Title\n",
            "docs/adr/0001-queue.md": "# 1. Use a queue\n\n## Decision\n\nOrders wait in line.\n",
            "memory.jsonl": lines({"type": "entity", "name": "Tiler", "observations": ["draws maps"]}),
        }
    )
    (repo.root / "CLAUDE.md").symlink_to("AGENTS.md")
    claude = f".claude/projects/{re.sub('[^A-Za-z0-9]', '-', str(repo.root.resolve()))}/memory"
    ollama = ".code-ollama/memories"
    type(repo)(user_home).write(
        {
            "private.md": "- Not the repository's to read\n",
            f"{claude}/mocks.md": "---\nname: no-mocks\ntype: feedback\n---\nTests use a real database.\n",
            f"{ollama}/global/MEMORY.md": "- I like short answers\n",
            f"{ollama}/projects/shop-1/metadata.json": json.dumps({"gitRoot": str(repo.root.resolve())}),
            f"{ollama}/projects/shop-1/MEMORY.md": "- Refunds take a week\n",
            f"{ollama}/projects/maps-2/metadata.json": json.dumps(
                {"gitRemote": "git@example.com:a/maps.git"}
            ),
            f"{ollama}/projects/maps-2/MEMORY.md": "- Another project's note\n",
        }
    )
    (repo.root / "GEMINI.md").symlink_to(user_home / "private.md")

    preview = postil("import", "--discover", "--read-only")
    assert {source["preview"][0]["excerpt"][:16]: source["kind"] for source in preview["sources"]} == {
        "Prices are whole": "instructions",
        "Write British En": "instructions",
        "Name every index": "rules",
        "The server lives": "serena",
        "Use a queue Orde": "decision",
        "Tiler: draws map": "mcp_memory",
        "Tests use a real": "claude_memory",
        "I like short ans": "code_ollama",
        "Refunds take a w": "code_ollama",
    }
    assert "Would import 9 memories." in postil.run("import", "--discover").out
    assert not postil.home.exists()

    assert counts(postil("import", "--discover", "--apply")) == counts(preview) == {"saved": 9}
    assert "I like short answers" in postil("show")["global"]["text"]
    assert "Refunds take a week" in postil("show")["project"]["text"]
    assert counts(postil("import", "--discover")) == {"unchanged": 9}


def test_an_empty_file_is_pointed_out(take):
    assert [warning["code"] for warning in take("m.jsonl", "")["warnings"]] == ["empty"]


def test_an_editor_can_preview_and_import(sidecar, postil, repo):
    repo.write({"AGENTS.md": "- Prices are whole cents\n"})
    [source] = sidecar.request("memory/import", {"discover": True})["sources"]
    assert not postil.home.exists()
    assert counts(sidecar.request("memory/import", {"files": [source["path"]]})) == {"saved": 1}


def test_a_symbol_means_all_of_its_overloads(postil, repo):
    methods = "  int add(int n) { return n; }\n  int add(String n) { return n.length(); }\n"
    row = {"name": "adding", "content": "Both ways of adding must agree", "at": "A.java::A.add"}
    repo.commit({"A.java": f"class A {{\n{methods}}}\n", "notes.jsonl": lines(row)})
    assert counts(postil("import", "notes.jsonl")) == {"saved": 1}
    assert sorted(anchor["line"] for anchor in postil("get", "adding")["anchors"]) == [2, 3]


def test_a_setup_block_that_never_ends_hides_nothing(postil, repo):
    repo.write({"AGENTS.md": "<!-- postil:start -->\n\n- Amounts are always whole cents\n"})
    postil("import", "AGENTS.md")
    assert postil.contents("list") == ["Amounts are always whole cents"]


def test_alike_rules_of_two_headings_or_two_folders_are_both_kept(postil, repo):
    rule = "- Unit tests must finish within 1 second\n"
    repo.write(
        {
            "api/AGENTS.md": "- Run the tests with `make test`\n",
            "web/AGENTS.md": "- Run the tests with `pnpm test`\n",
        }
    )
    repo.write(
        {
            "AGENTS.md": f"## Backend\n{rule}- Integration tests must finish within 30 seconds\n## Frontend\n{rule}"
        }
    )
    relations = [
        {"from": "Checkout", "to": f"{to} Service", "relationType": "depends on"}
        for to in ("Payment", "Invoice")
    ]
    repo.write({"memory.jsonl": "".join(map(json.dumps, relations))})
    assert counts(postil("import", "--discover", "--apply")) == {"saved": 7}
    assert counts(postil("import", "--discover", "--apply")) == {"unchanged": 7}
    assert postil.contents("at", "web")[0] == "Run the tests with `pnpm test`"


def test_a_wrong_date_in_front_matter_costs_only_that_field(take):
    result = take("notes.md", "---\ncreated: last Tuesday\n---\n- Prices are whole cents\n")
    assert counts(result) == {"saved": 1}
    assert "`created` is not a date" in result["warnings"][0]["message"]
