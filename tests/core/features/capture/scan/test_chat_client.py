import asyncio
import socket

import pytest

from postil_core.base.errors import PostilError
from postil_core.base.settings import LlmSettings
from postil_core.features.capture.scan.client import ChatClient, RetryPolicy
from postil_core.features.capture.scan.endpoint import resolve_endpoint
from postil_core.features.capture.scan.prompt import REPLY_SCHEMA
from tests.support.chat import HANG, HANG_UP, Answer, completion, failure

OK = completion("hello")


async def ask(base_url, timeout_s=300, said=None):
    endpoint = resolve_endpoint(LlmSettings(base_url=base_url, model="m", api_key_env="CHAT_KEY"), None)
    say = (said if said is not None else []).append
    return await ChatClient(endpoint, REPLY_SCHEMA, say, RetryPolicy(timeout_s, (0, 0, 0))).complete(
        "do", "this"
    )


@pytest.mark.parametrize("ending", ["", "/", "/chat/completions"])
async def test_the_request(chat, monkeypatch, ending):
    monkeypatch.setenv("CHAT_KEY", "made-up-key")
    chat.play(OK)
    assert (await ask(chat.base_url + ending)).text == "hello"
    [asked] = chat.asked
    assert asked.path == "/v1/chat/completions"
    assert asked.headers["Authorization"] == "Bearer made-up-key"
    assert set(asked.body) == {"model", "messages", "max_tokens", "temperature", "response_format"}
    assert asked.body["response_format"]["json_schema"]["schema"] == REPLY_SCHEMA


async def test_refused_options_are_given_up_one_by_one(chat):
    chat.play(
        failure(400, "Unsupported value: 'temperature' does not support 0.2"),
        failure(400, "bad request"),
        Answer(422, {"detail": [{"loc": ["body", "max_tokens"], "msg": "Extra inputs"}]}),
        failure(400, "'response_format.type' must be 'text'"),
        OK,
    )
    await ask(chat.base_url)
    bodies = [asked.body for asked in chat.asked]
    assert ["temperature" in body for body in bodies] == [True, False, False, False, False]
    formats = [body.get("response_format", {}).get("type") for body in bodies]
    assert formats == ["json_schema", "json_schema", "json_object", "json_object", None]
    assert bodies[-1]["max_completion_tokens"] == 4000 and "max_tokens" not in bodies[-1]
    assert "Authorization" not in chat.asked[0].headers


async def test_passing_failures_are_waited_out(chat):
    chat.play(failure(429, "slow down", Retry_After="0.01"), failure(503, "loading"), HANG_UP, OK)
    said = []
    assert (await ask(chat.base_url, said=said)).text == "hello"
    assert "0.01 s" in said[0]
    assert chat.asked[-1].body == chat.asked[0].body


@pytest.mark.parametrize(
    ("answer", "code", "requests"),
    [
        (failure(429, "slow down", Retry_After="soon"), "llm_rate_limited", 4),
        (failure(429, "insufficient_quota"), "llm_rate_limited", 1),
        (failure(500, "oops"), "llm_unavailable", 4),
        (HANG_UP, "llm_unavailable", 4),
        (failure(401, "Incorrect key: made-up-key \x1b[2J"), "llm_unauthorized", 1),
        (failure(404, "no such model"), "llm_request_failed", 1),
        (failure(400, "no such model"), "llm_request_failed", 2),
        (failure(307, "moved", Location="/elsewhere"), "llm_request_failed", 1),
        (failure(413, ""), "llm_prompt_too_large", 1),
        (Answer(400, {"error": {"type": "exceed_context_size_error"}}), "llm_prompt_too_large", 1),
        (Answer(200, "<html>Sign in</html>"), "llm_bad_response", 1),
        (Answer(200, {"choices": []}), "llm_bad_response", 1),
        (Answer(200, " " * 5_000_000), "llm_bad_response", 1),
        (completion(None, "content_filter"), "llm_refused", 1),
    ],
)
async def test_failures_are_bounded_and_named(chat, monkeypatch, answer, code, requests):
    monkeypatch.setenv("CHAT_KEY", "made-up-key")
    chat.play(answer)
    with pytest.raises(PostilError) as caught:
        await ask(chat.base_url)
    assert (caught.value.code, len(chat.asked)) == (code, requests)
    assert "made-up-key" not in caught.value.message
    assert caught.value.message.isprintable()


async def test_a_silent_endpoint_times_out(chat):
    chat.play(HANG)
    with pytest.raises(PostilError, match="did not answer within"):
        await ask(chat.base_url, timeout_s=0.05)


async def test_a_question_can_be_cancelled(chat):
    chat.play(HANG)
    question = asyncio.create_task(ask(chat.base_url))
    await asyncio.to_thread(chat.was_asked.wait)
    question.cancel()
    with pytest.raises(asyncio.CancelledError):
        await question


async def test_a_server_that_is_not_running():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        with pytest.raises(PostilError, match="Check that the server is running"):
            await ask(f"http://127.0.0.1:{reserved.getsockname()[1]}/v1")
