"""The `memory/` requests and the JSON-RPC rules, on a real sidecar."""


def test_requests_give_what_the_commands_give(sidecar, postil):
    added = sidecar.request("memory/add", {"text": "`fetch_tile` retries three times"})
    assert added["status"] == "saved"
    assert postil("get", added["name"])["source"] == "manual"
    for method, params, command in [
        ("memory/show", {}, ["show"]),
        ("memory/path", None, ["path"]),
        ("memory/prime", [], ["prime"]),
        ("memory/list", {"limit": 3}, ["list", "--limit", 3]),
        ("memory/review/list", {}, ["review", "list"]),
    ]:
        assert sidecar.request(method, params) == postil(*command)
    assert [card["id"] for card in sidecar.request("memory/query", {"text": "retry"})["results"]] == [
        added["id"]
    ]


def test_a_slow_operation_reports_progress_and_errors_from_its_own_process(sidecar, postil):
    postil("add", "Tiles are cached")
    assert sidecar.request("memory/reindex", {"workDoneToken": "t"}) == {"indexed": 1}
    assert (
        sidecar.notification("$/progress", lambda params: params["value"]["kind"] == "report")["token"] == "t"
    )
    assert sidecar.error("memory/purge", {"name": "absent"})["data"]["code"] == "memory_not_found"
    assert sidecar.error("memory/purge", {})["code"] == -32602


def test_any_process_changing_the_store_is_announced(sidecar, postil):
    sidecar.request("memory/show")
    postil("add", "Tiles are cached")
    sidecar.notification("memory/didChange", lambda params: "project" in params["scopes"])
    postil("add", "--global", "I like tabs")
    sidecar.notification("memory/didChange", lambda params: "global" in params["scopes"])


def test_every_request_is_answered_however_wrong(sidecar):
    wrong = [
        ("memory/add", None, -32602),
        ("memory/add", {"text": 3}, -32602),
        ("memory/add", "text", -32602),
        ("memory/add", {"text": "x", "at": {"uri": "file:///a.py", "range": 3}}, -32602),
        ("memory/query", {"text": "x", "limit": 0}, -32602),
        ("memory/query", {"text": {"jsonrpc": "2.0", "id": 1}}, -32602),
        ("textDocument/hover", {"position": "here"}, -32602),
        ("textDocument/hover", None, -32602),
        ("memory/nothing", {}, -32601),
        ("initialize", {"capabilities": {}}, -32600),
        ("memory/add", {"text": "  "}, -32803),
    ]
    assert [sidecar.error(method, params)["code"] for method, params, _ in wrong] == [
        code for *_, code in wrong
    ]
    assert sidecar.error("memory/get", {"name": "absent"})["data"].keys() == {"code", "message", "details"}
    sidecar.send_bytes(b"{not json")
    assert sidecar.reply(None)["error"]["code"] == -32700


def test_requests_out_of_turn_are_refused(start_sidecar, repo):
    client = start_sidecar()
    assert client.error("memory/show")["code"] == -32002
    client.initialize(repo.root).request("shutdown")
    assert client.error("memory/show")["code"] == -32600
    client.notify("exit", None)
    assert client.process.wait(60) == 0


def test_with_no_folder_only_the_global_scope_is_there(start_sidecar):
    client = start_sidecar().initialize()
    assert client.error("memory/add", {"text": "Tiles are cached"})["data"]["code"] == "no_project"
    assert client.request("memory/add", {"text": "I like tabs", "scope": "global"})["status"] == "saved"
    assert client.request("memory/path")["project"] is None
    assert "I like tabs" in client.request("memory/prime")["text"]


def test_a_uri_picks_among_many_folders(start_sidecar, repo, postil, tmp_path):
    other = tmp_path / "notes"
    other.mkdir()
    client = start_sidecar().initialize(repo.root)
    added = [{"uri": other.as_uri(), "name": "notes"}]
    client.notify("workspace/didChangeWorkspaceFolders", {"event": {"added": added, "removed": []}})
    client.request("memory/add", {"text": "Belongs to the notes", "uri": (other / "a.md").as_uri()})
    client.request("memory/add", {"text": "Checkout needs a cart"})
    assert postil.at(other).contents("list") == ["Belongs to the notes"]
    assert postil.contents("list") == ["Checkout needs a cart"]


def test_a_read_only_sidecar_refuses_writes(start_sidecar, repo, postil):
    client = start_sidecar("--read-only").initialize(repo.root)
    assert client.error("memory/add", {"text": "Tiles are cached"})["data"]["code"] == "read_only"
    assert not postil.home.exists()


def test_a_bad_config_file_fails_requests_until_it_is_mended(start_sidecar, repo, postil):
    postil.home.mkdir()
    (postil.home / "config.toml").write_text("[prime\n")
    client = start_sidecar().initialize(repo.root)
    assert client.error("memory/show")["data"]["code"] == "invalid_config"
    (postil.home / "config.toml").write_text("[prime]\n")
    assert client.request("memory/show")["project"]["text"] == ""
