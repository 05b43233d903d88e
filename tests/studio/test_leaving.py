"""However the studio is told to stop, it leaves no process or file."""

import asyncio
import json
import signal
import sys
import time
from contextlib import closing, suppress
from http.client import HTTPConnection

import psutil
import pytest
from tornado.websocket import websocket_connect

from gdanim.studio.messages import header_of

MORE_THAN_SOCKETS_HOLD = 12_000_000  # bytes


def assert_nothing_is_left(server, workers):
    assert server.process.wait(20) == 0
    assert workers and not any(worker.is_running() for worker in workers)
    assert list(server.temporary.iterdir()) == []
    assert len(server.errors.read_text().splitlines()) == 1


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_that_comes_again_does_not_stop_the_cleaning_up(start, name):
    """A terminal that closes hangs up twice, and people press Ctrl-C twice."""
    server = start()
    for number in range(20):
        with closing(HTTPConnection("127.0.0.1", server.port, timeout=30)) as connection:
            connection.request("PUT", f"/{server.token}/upload?name=a.csv", str(number))
            assert connection.getresponse().status == 200
    workers = server.process.children()
    with suppress(psutil.NoSuchProcess):
        for _ in range(200):
            server.process.send_signal(getattr(signal, name))
            time.sleep(0.001)
    assert_nothing_is_left(server, workers)


@pytest.mark.skipif(sys.platform != "linux", reason="it counts what a process has written to a pipe")
def test_it_stops_while_pictures_wait_for_a_page_that_is_not_reading(start, eventually):
    server = start()

    async def interrupt():
        link = await websocket_connect(f"ws://127.0.0.1:{server.port}/{server.token}/socket")
        await link.write_message(json.dumps({"ask": "show", "id": 1, "is_sharp": True, "state": {}}))
        while header_of(await link.read_message())["kind"] != "shown":
            pass
        drawer = min(server.process.children(), key=psutil.Process.create_time)
        while (written := drawer.io_counters().write_chars) < MORE_THAN_SOCKETS_HOLD:
            await link.write_message(json.dumps({"ask": "frame", "index": 0}))
            eventually(lambda before=written: drawer.io_counters().write_chars > before)
        workers = server.process.children()
        server.process.send_signal(signal.SIGINT)
        assert_nothing_is_left(server, workers)
        link.close()

    asyncio.run(interrupt())
