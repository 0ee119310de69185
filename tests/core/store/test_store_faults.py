"""A store that is full, read-only, damaged, too new or in need of a migration."""

import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from postil_core.base.home import Home
from postil_core.store import memories, schema
from postil_core.store.db import Db
from postil_core.store.memories import Filter
from postil_core.store.store import Store
from tests.support.notes import distinct_note
from tests.support.stores import fill
from tests.support.tools import require

NOTE = "Amounts are cents"


def snapshot(home):
    """All that is not rebuildable."""
    files = [file for file in home.rglob("*") if file.is_file()]
    return {
        file: file.read_bytes()
        for file in files
        if file.relative_to(home).parts[0] not in ("index", "runtime")
    }


def format_of(home):
    with closing(sqlite3.connect(home / "memory.db")) as db:
        return db.execute("PRAGMA user_version").fetchone()[0]


def bound_by_permissions():
    """A command to run another under. Permissions bind root only once it has given up overriding them."""
    return [require("setpriv"), "--bounding-set=-dac_override,-dac_read_search"] if os.geteuid() == 0 else []


def test_reads_create_nothing(postil):
    for command in (
        "query x",
        "list",
        "prime",
        "show",
        "path",
        "stats",
        "doctor",
        "config show",
        "project list",
        "review list",
        "reindex",
    ):
        postil(*command.split())
    assert not postil.home.exists()


def test_the_store_is_private_and_the_repository_untouched(postil, repo):
    postil("add", NOTE)
    postil("add", "--global", "I like tabs")
    modes = {(path.is_dir(), path.stat().st_mode & 0o777) for path in [postil.home, *postil.home.rglob("*")]}
    assert modes == {(True, 0o700), (False, 0o600)}
    assert repo.git("status", "--porcelain", "--ignored") == ""


def test_read_only_refuses_every_write_and_changes_no_file(postil):
    postil("add", NOTE)
    postil.summary.write_text(postil.summary.read_text() + "- Typed by hand\n")
    before = snapshot(postil.home)
    for command in (
        "add x",
        "save --content x",
        "retire amounts-cents",
        "purge amounts-cents",
        "edit",
        "query cents --touch",
        "reindex",
    ):
        assert postil("--read-only", *command.split(), status=2)["error"]["code"] == "read_only"
    assert postil.contents("query", "typed", "--read-only") == ["Typed by hand"]
    postil("prime", "--read-only")
    assert snapshot(postil.home) == before


def test_a_store_that_cannot_be_written_is_read_and_says_so_on_a_write(postil):
    postil("add", NOTE)
    postil.summary.write_text(postil.summary.read_text() + "- Typed by hand\n")
    subprocess.run(["chmod", "-R", "a-w", postil.home], check=True)
    bound = bound_by_permissions()
    try:
        assert postil.process("query", "cents typed", "--json", before=bound).json["total"] == 2
        assert NOTE in postil.process("prime", before=bound).out
        refused = postil.process("add", "Lost?", "--json", before=bound)
        assert (refused.status, refused.error["code"]) == (1, "permission_denied")
    finally:
        subprocess.run(["chmod", "-R", "u+w", postil.home], check=True)


@pytest.mark.parametrize("room_bytes", [0, 40_000, 150_000])
def test_a_full_disk_gets_a_clear_message_and_loses_nothing(postil, room_bytes):
    resource = pytest.importorskip("resource")
    postil("add", NOTE)
    summary = postil.summary.read_bytes()

    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room_bytes, room_bytes))

    refused = postil.process("add", "-", "--json", stdin=b"large " * 60_000, preexec_fn=fill_disk)
    assert (refused.status, refused.error["code"]) == (1, "disk_full")
    assert (postil.contents("list"), postil.summary.read_bytes()) == ([NOTE], summary)
    assert postil("doctor")["ok"]


@pytest.mark.parametrize("room_bytes", [0, 40_000])
def test_a_full_disk_leaves_a_shared_note_whole_and_no_stray_file(postil, repo, room_bytes):
    resource = pytest.importorskip("resource")
    note = postil("add", "--shared", NOTE)

    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room_bytes, room_bytes))

    refused = postil.process(
        "update", note["id"], "--content", "large " * 10_000, "--json", preexec_fn=fill_disk
    )
    assert (refused.status, refused.error["code"]) == (1, "disk_full")
    assert (postil.contents("list"), repo.git("ls-files", "--others")) == ([NOTE], note["file"])
    assert list(repo.root.rglob("*.tmp")) == []


def test_a_shared_note_is_written_where_gits_own_folder_cannot_be(postil, repo):
    (repo.root / ".git").chmod(0o500)
    try:
        note = postil.process("add", "--shared", NOTE, "--json", before=bound_by_permissions()).json
    finally:
        (repo.root / ".git").chmod(0o700)
    assert list((repo.root / ".postil/notes").iterdir()) == [repo.root / note["file"]]


def index_files(home):
    return [file for file in (home / "index").rglob("*") if file.is_file() and file.stat().st_size]


INDEX_DAMAGE = {
    "deleted": lambda home: shutil.rmtree(home / "index"),
    "garbage": lambda home: [file.write_bytes(b"garbage") for file in index_files(home)],
    "truncated segments": lambda home: [
        f.write_bytes(f.read_bytes()[:9]) for f in index_files(home) if f.suffix in (".idx", ".term")
    ],
    "zeroed documents": lambda home: [
        f.write_bytes(bytes(200) + f.read_bytes()[200:]) for f in index_files(home) if f.suffix == ".store"
    ],
    "a file in its place": lambda home: (shutil.rmtree(home / "index"), (home / "index").write_text("")),
}


@pytest.mark.parametrize("damage", INDEX_DAMAGE)
@pytest.mark.parametrize(
    "first_use", [["query", "cents"], ["add", "Tiles expire hourly"]], ids=["read", "write"]
)
def test_a_damaged_index_repairs_itself(postil, damage, first_use):
    fill(postil, [NOTE, *map(distinct_note, range(50))])
    INDEX_DAMAGE[damage](postil.home)
    postil(*first_use)
    assert postil.contents("query", "cents") == [NOTE]
    assert {each["status"] for each in postil("doctor")["findings"] if each["check"] == "index"} == {"ok"}


def test_a_save_stands_when_the_index_cannot_be_written(postil, tmp_path):
    postil("add", NOTE)
    shutil.rmtree(postil.home / "index")
    (postil.home / "index").symlink_to(tmp_path / "unmounted" / "index")
    (warning,) = postil("add", "Tiles expire hourly")["warnings"]
    assert (warning["code"], warning["durableWriteCommitted"]) == ("index_stale_after_write", True)
    assert postil.contents("query", "tiles") == ["Tiles expire hourly"]


@pytest.mark.parametrize("damage", ["garbage", "emptied", "missing", "pages"])
def test_a_damaged_database_is_reported_with_the_way_back_and_never_replaced(postil, damage):
    postil("add", NOTE)
    postil("add", "Pinned after the backup")
    postil("save", "--content", "Saved after the backup")
    postil("reindex")
    database = postil.home / "memory.db"
    data = database.read_bytes()
    database.unlink()
    if damage != "missing":
        database.write_bytes(
            {
                "garbage": b"garbage" * 999,
                "emptied": b"",
                "pages": data[:4096] + b"\xff" * (len(data) - 4096),
            }[damage]
        )
    before = snapshot(postil.home)
    for command in (["list"], ["add", "Tiles expire hourly"]):
        error = postil(*command, status=1)["error"]
        assert error["code"] == "store_damaged"
    assert any(
        error["details"]["backup"] in (each["remedy"] or "")
        for each in postil("doctor", status=1)["findings"]
    )
    assert snapshot(postil.home) == before

    shutil.copy(error["details"]["backup"], database)
    for key in range(3):
        postil("save", "--content", distinct_note(key))
    assert sorted(postil.contents("query", "backup cents")) == [NOTE, "Pinned after the backup"]
    assert postil("query", distinct_note(1))["total"] == 1


def test_a_store_from_a_newer_postil_is_refused_untouched(postil):
    postil("add", NOTE)
    with closing(sqlite3.connect(postil.home / "memory.db")) as db:
        db.execute("PRAGMA user_version = 999")
    before = snapshot(postil.home)
    for command in (["list"], ["add", "Tiles expire hourly"]):
        assert postil(*command, status=1)["error"]["code"] == "store_too_new"
    assert snapshot(postil.home) == before


def test_a_backup_is_taken_at_most_daily_and_they_rotate(postil):
    for day in range(8):
        postil("add", distinct_note(day))
        postil("add", distinct_note(-day - 1))
        backups = list((postil.home / "backups").iterdir())
        assert len(backups) == min(day + 1, 5)
        for backup in backups:
            os.utime(backup, (0, backup.stat().st_mtime - 90_000))


def next_release(postil, tmp_path, sql):
    """The command line of a Postil that has one more migration."""
    (tmp_path / "next.sql").write_text(sql)
    program = (
        "from pathlib import Path; from postil_core.store import schema; from postil_server.cli.main import main;"
        f"schema.migrations()[schema.current_format() + 1] = Path({str(tmp_path / 'next.sql')!r}); main()"
    )
    return lambda *args: subprocess.Popen(
        [sys.executable, "-c", program, "--json", *args],
        cwd=postil.cwd,
        env=postil.env(),
        stdout=subprocess.PIPE,
        text=True,
    )


def test_a_migration_that_fails_halfway_leaves_the_store_whole(postil, tmp_path):
    postil("add", NOTE)
    failing = next_release(postil, tmp_path, "DELETE FROM memories; DROP TABLE links; SELECT * FROM absent;")
    assert "migration_failed" in failing("add", "Tiles expire hourly").communicate()[0]
    assert (format_of(postil.home), postil.contents("query", "cents")) == (schema.current_format(), [NOTE])


def test_a_reader_leaves_an_old_format_alone_and_writers_migrate_it_once(postil, tmp_path):
    postil("add", NOTE)
    newer = next_release(postil, tmp_path, "CREATE TABLE added (once TEXT);")
    assert NOTE in newer("query", "cents").communicate()[0]
    assert format_of(postil.home) == schema.current_format()
    for writer in [newer("add", distinct_note(key)) for key in range(4)]:
        assert '"saved"' in writer.communicate()[0]
    assert format_of(postil.home) == schema.current_format() + 1
    assert '"total": 5' in newer("list").communicate()[0]
    assert len(list((postil.home / "backups").glob("*-format-*.db"))) == 1


async def test_a_reader_copes_with_a_migration_just_before_it_takes_its_copy(postil, tmp_path, monkeypatch):
    postil("add", NOTE)
    (step := tmp_path / "next.sql").write_text("CREATE TABLE added (once TEXT);")
    steps, copy_into = {**schema.migrations(), schema.current_format() + 1: step}, Db.copy_into

    async def migrated_first(original, copy):
        monkeypatch.setattr(Db, "copy_into", copy_into)
        postil("add", distinct_note(1))
        await copy_into(original, copy)

    monkeypatch.setattr(schema, "migrations", lambda: steps)
    monkeypatch.setattr(Db, "copy_into", migrated_first)
    store = Store(Home(postil.home))
    try:
        assert await memories.count(await store.reader(), Filter()) == 2
    finally:
        await store.aclose()


def test_migrations_are_numbered_without_gaps():
    assert list(schema.migrations()) == list(range(1, schema.current_format() + 1))


async def test_a_read_in_progress_outlives_the_making_of_the_store(postil):
    store = Store(Home(postil.home))
    try:
        in_progress = await store.reader()
        postil("add", NOTE)
        assert await memories.count(await store.reader(), Filter()) == 1
        assert await memories.count(in_progress, Filter()) == 0
    finally:
        await store.aclose()


@pytest.mark.parametrize(
    ("unreadable", "command"), [("topics", ["sync"]), ("topics/hangs.md", ["bundle", "export", "../all.zip"])]
)
def test_a_topic_file_that_cannot_be_read_does_not_pass_for_deleted(postil, unreadable, command):
    postil("add", NOTE)
    folder = postil.summary.parent
    (folder / "topics").mkdir()
    (folder / "topics" / "hangs.md").write_text("A stuck build is the swap file.\n")
    (folder / unreadable).chmod(0)
    try:
        refused = postil.process(*command, "--json", before=bound_by_permissions())
    finally:
        (folder / unreadable).chmod(0o700)
    assert (refused.status, "topics" in refused.error["message"]) == (1, True)
