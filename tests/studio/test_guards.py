"""What the server refuses. Each request goes to a server that the test has started."""

import asyncio
import json
import re
import subprocess
import sys

import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st
from tornado.websocket import websocket_connect

from gdanim.files import expanded
from gdanim.studio.messages import header_of
from gdanim.studio.uploads import MAX_UPLOAD, safe_name

UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
}
ROUTES = [
    ("GET", "/?token={}", {}, 200),
    ("GET", "/{}/page/main.js", {}, 200),
    ("PUT", "/{}/upload?name=a.csv", {}, 200),
    ("GET", "/{}/download/0", {}, 404),
    ("GET", "/{}/socket", UPGRADE, 101),
]


@pytest.mark.parametrize(("method", "path", "headers", "status"), ROUTES)
def test_every_route_asks_for_the_token_the_host_and_the_origin(server, method, path, headers, status):
    right, port = path.format(server.token), server.port
    assert server.ask(method, right, headers | {"Origin": f"http://127.0.0.1:{port}"}).status == status
    assert server.ask(method, right, headers | {"Host": f"localhost:{port}"}).status == status
    for token in ("", "x", server.token[:-1], server.token + "0", "%C3%A9"):
        assert server.ask(method, path.format(token), headers).status == 403
    for wrong in (
        {"Host": f"elsewhere.test:{port}"},
        {"Host": f"elsewhere.test:{port}", "Origin": f"http://elsewhere.test:{port}"},
        {"Origin": "http://elsewhere.test"},
        {"Origin": f"http://127.0.0.1:{port + 1}"},
        {"Origin": "null"},
    ):
        refused = server.ask(method, right, headers | wrong)
        assert refused.status == 403 and server.token not in refused.text


@pytest.mark.parametrize(("method", "target"), [("OPTIONS", "*"), ("GET", "x")])
def test_a_request_with_no_path_is_refused_like_any_other(server, method, target):
    assert server.ask(method, target).status == 403


def test_it_listens_on_loopback_alone_and_lets_the_page_load_nothing_else(server):
    listening = [each.laddr for each in server.process.net_connections() if each.status == psutil.CONN_LISTEN]
    assert listening == [("127.0.0.1", server.port)]
    policy = server.ask("GET", f"/?token={server.token}").headers["Content-Security-Policy"]
    assert policy.startswith("default-src 'none'") and "unsafe" not in policy


@pytest.mark.parametrize(
    "path", ["page/../server.py", "page/..%2Fserver.py", "download/..%2F..%2Ferrors.txt"]
)
def test_an_address_cannot_name_a_file(server, path):
    assert server.ask("GET", f"/{server.token}/{path}").status == 404


def test_an_upload_is_limited_and_stays_in_the_studios_folder(server):
    upload = f"/{server.token}/upload?name=..%2F..%2F..%2Fout.csv"
    refused = server.ask("PUT", upload, {"Content-Length": str(MAX_UPLOAD + 1)})
    assert refused.status == 413 and "100 MB" in refused.text
    assert server.ask("PUT", upload, body=b"1,2\n" * 500_000).status == 200
    (stored,) = server.folder.rglob("out.csv")
    assert stored.parents[2] == server.temporary


@given(st.text() | st.sampled_from(["..", ".", "~", "~root", "~/a", "a\\..\\b.csv", "a/", "-", "é" * 300]))
def test_a_files_name_is_only_a_name(name):
    safe = safe_name(name)
    assert safe not in ("", ".", "..", "-") and not set(safe) & set("/\\\0") and str(expanded(safe)) == safe
    assert len(safe.encode()) < 256


def test_a_request_cannot_name_a_path(server):
    secret = server.folder / "secret.csv"
    secret.write_text("hidden_a,hidden_b\n1,2\n2,3\n3,5\n")
    path, target = str(secret), str(server.folder / "written.csv")
    states = [
        {name: [path]} for name in ("data", "file", "style", "logo", "replay", "lesson", "Style", "--logo")
    ]
    states += [{name: [target]} for name in ("output", "history", "format")]
    states += [{"font": [path + ".TTF"]}, {"data": ["-"]}, {"pin": [f"style={path}"]}, {"data": path}]
    smuggled = {"file": [str(server.folder), secret.name], "into": str(server.folder)}

    async def answers():
        link = await websocket_connect(f"ws://127.0.0.1:{server.port}/{server.token}/socket")

        async def answer(request):
            await link.write_message(json.dumps(request | smuggled))
            while (header := header_of(await link.read_message()))["kind"] in (
                "began",
                "training",
                "exporting",
            ):
                pass
            return header

        refused = [await answer({"ask": "show", "id": 1, "state": state}) for state in states]
        allowed = await answer({"ask": "show", "id": 1, "state": {"data": ["line"]}})
        copied = await answer({"ask": "export", "id": 1, "state": {"file": [path]}, "only_data": True})
        await link.write_message("[")
        assert await link.read_message() is None
        link.close()
        return refused, allowed, copied

    refused, allowed, copied = asyncio.run(asyncio.wait_for(answers(), 60))
    assert {each["kind"] for each in refused} == {"refused"}
    # A file that was opened and found wanting would be refused too, but in other words.
    guards = "does not take|bundled sets are|no longer has|no lesson named|formats are|installed family"
    for each in refused:
        assert re.search(f"{guards}|does not apply here|^data cannot be", each["message"]), each
    assert (allowed["kind"], copied["kind"]) == ("shown", "unexported")
    assert {each.name for each in server.folder.iterdir()} == {"errors.txt", "secret.csv", "temporary"}


def test_other_commands_load_nothing_of_the_server():
    script = "import sys, gdanim.cli, gdanim.jobs.running; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout.split()
    assert "gdanim.cli.studio" in modules
    assert not [name for name in modules if name.startswith(("tornado", "gdanim.studio"))]
