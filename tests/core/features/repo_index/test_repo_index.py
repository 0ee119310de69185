import asyncio
from dataclasses import replace
from pathlib import Path

import pytest

from postil_core.base.progress import no_progress
from postil_core.features.repo_index.build import update_index
from postil_core.features.repo_index.current import current_facts
from postil_core.features.repo_index.index import IndexJob, index_dir
from postil_core.features.repo_index.indexing import index_work_tree
from postil_core.model.code_facts import Edge
from postil_core.store.repo_facts import FactsFile
from tests.support.cli import Postil
from tests.support.waiting import let_files_settle


@pytest.fixture(autouse=True)
def head(repo):
    return repo.commit(
        {
            "tax.py": "RATE = 2\ndef vat(): return RATE\n",
            "test_tax.py": "import tax\ndef test_vat(): tax.vat()\n",
            "web/tax.ts": "export const RATE = 2;\nexport function vat() { return RATE; }\n",
            "web/tax.test.ts": "import { vat } from './tax';\nvat();\n",
            "Cargo.toml": '[package]\nname = "my-shop"\n',
            "src/lib.rs": "const RATE: u8 = 2;\npub fn vat() -> u8 { RATE }\n",
            "tests/tax.rs": "use my_shop::vat;\n#[test]\nfn works() { vat(); }\n",
            "lib/tax.ex": "defmodule Tax do\nend\n",
        }
    )


def test_three_languages_get_all_five_kinds_of_fact(postil, head):
    assert postil("repo", "status")["state"] == "missing"
    assert not postil.home.exists()
    result = postil("repo", "index")
    index = result["index"]
    assert Path(result["path"]).is_relative_to(postil.home / "runtime")
    assert (index["head"], len(index["commits"]), len(index["files"])) == (head, 2, 9)
    assert [each["analyzer"] for each in index["analyzers"]] == ["python", "rust", "typescript"]
    for each in index["analyzers"]:
        assert each["symbols"] >= 2
        assert [each[kind] for kind in ("imports", "references", "calls", "tests")] == [1, 1, 1, 1]
    assert index["evidence"]["tests"] == 3
    assert {"language": "elixir", "files": 1, "analyzed": 0, "chosen": 1} in index["languages"]
    assert postil("repo", "status") == {"state": "fresh", "path": result["path"], "index": index}
    assert "rust\t2\t2" in postil.run("repo", "status").out


def test_indexing_again_parses_only_what_changed(postil, repo):
    assert postil("repo", "index")["parsed"] == 6
    assert postil("repo", "index")["parsed"] == 0
    repo.write({"tax.py": "def renamed(): pass\n"})
    (repo.root / "web/tax.test.ts").unlink()
    (repo.root / "loop.py").symlink_to("loop.py")
    assert postil("repo", "status")["state"] == "stale"
    again = postil("repo", "index")
    assert (again["parsed"], again["index"]["evidence"]["calls"]) == (1, 1)
    rebuilt = postil("repo", "index", "--rebuild")
    assert (rebuilt["parsed"], rebuilt["index"]["evidence"]) == (5, again["index"]["evidence"])


def test_the_repository_picks_its_analyzers(postil, repo):
    postil("repo", "index")
    repo.write({".postil.toml": '[analysis]\nanalyzers = ["rust"]\n'})
    assert [each["analyzer"] for each in postil("repo", "index")["index"]["analyzers"]] == ["rust"]


@pytest.mark.parametrize("name", ["index.json", "facts.db"])
@pytest.mark.parametrize("damage", [b"", b"not what it was" * 100])
def test_a_damaged_index_is_made_again(postil, name, damage):
    first = postil("repo", "index")
    Path(first["path"]).with_name(name).write_bytes(damage)
    assert postil("repo", "status")["state"] != "fresh"
    again = postil("repo", "index")
    assert (again["parsed"], again["index"]["evidence"]) == (6, first["index"]["evidence"])


def test_each_work_tree_has_its_own_index(postil, repo, tmp_path):
    repo.git("worktree", "add", "-q", tmp_path / "other", "HEAD~1")
    postil("repo", "index")
    assert postil.at(tmp_path / "other")("repo", "index")["index"]["evidence"]["files"] == 0
    assert postil("repo", "status")["state"] == "fresh"


def test_a_store_inside_the_work_tree_is_not_read(repo):
    postil = Postil(repo.root / "store", repo.root)
    postil("add", "--global", "Private to me")
    assert len(postil("repo", "index")["index"]["files"]) == 9


async def test_cancelling_keeps_the_earlier_index(context):
    await index_work_tree(context, "refresh", None)
    context.progress = lambda *_: task.cancel()
    task = asyncio.create_task(index_work_tree(context, "rebuild", None))
    with pytest.raises(asyncio.CancelledError):
        await task
    facts = FactsFile(index_dir(context.home, await context.project()))
    call = Edge("call", "test_tax.py", "test_vat", "tax.py", "vat")
    assert facts.edges_from("test_tax.py", "test_vat") == [call, call._replace(kind="test")]
    assert Edge("import", "test_tax.py", "", "tax.py", "") in facts.edges_from("test_tax.py")
    assert {edge.path for edge in facts.edges_from_names(["vat", ""])} == {
        "tax.py",
        "web/tax.ts",
        "src/lib.rs",
    }
    assert call in facts.edges_to("tax.py", "vat")


async def test_a_read_follows_edits_and_otherwise_does_no_work(context, postil, repo):
    async def used_by_vat():
        return [edge.target_symbol for edge in (await current_facts(context)).edges_from("tax.py", "vat")]

    assert await used_by_vat() == []
    assert not postil.home.exists()
    postil("add", "Now there is a store")
    assert await used_by_vat() == ["RATE"]
    repo.write({"tax.py": "def net(): pass\ndef vat(): return net()\n"})
    let_files_settle()
    assert await used_by_vat() == ["net"]
    built = postil("repo", "status")["index"]["built"]
    assert await used_by_vat() == ["net"]
    repo.write({".postil.toml": "[broken"})
    assert await used_by_vat() == ["net"]
    (repo.root / ".postil.toml").unlink()
    assert postil("repo", "status")["index"]["built"] == built


def test_an_index_that_ran_out_of_time_is_completed_and_not_reused(repo, tmp_path):
    job = IndexJob(repo.root, tmp_path / "index", tmp_path / "store", "reuse", None, 120_000)
    assert not update_index(replace(job, parsing_s=0), no_progress).index.complete
    finished = update_index(job, no_progress)
    assert (finished.index.complete, finished.parsed) == (True, 6)
