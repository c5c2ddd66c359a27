"""Drives a tool host by messages, as the loader does, with its files in memory."""

import asyncio
import json
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest

from pywebmcp.authoring import modules
from pywebmcp.core import current
from pywebmcp.core.catalogue import catalogue
from pywebmcp.core.errors import AuthorError
from pywebmcp.tool_host.host import ToolHost
from pywebmcp.tool_host.scripts import RUN_PYTHON_MODULE


class MemoryDownloads:
    def __init__(self):
        self.files = {}
        self.fetched = []
        self.installed = []

    async def load_authoring(self):
        """CPython can import it already."""

    async def load_libraries_named_in(self, text):
        """CPython can import them already."""

    async def install_requirements(self, requirements):
        self.installed += requirements

    async def fetch_bytes(self, url):
        self.fetched.append(url)
        if url not in self.files:
            raise AuthorError(f"{url} answered 404.")
        return self.files[url].encode()


class Loader:
    """`registered` has the id of each registration by its name. It refuses the names in `taken`."""

    def __init__(self, run, tool_host, downloads):
        self.registered = {}
        self.taken = set()
        self.notifications = []
        self.downloads = downloads
        self.host = tool_host.connect(self._receive)
        self._run = run
        self._next_id = count(1).__next__
        self._answers = {}

    def _receive(self, message):
        match message:
            case {"type": "register", "registrationId": number}:
                if (name := json.loads(message["json"])["name"]) in self.taken:
                    reason = f'The tool "{name}" is already registered.'
                    self.host.receive(
                        {"type": "registration_refused", "registrationId": number, "message": reason}
                    )
                else:
                    self.registered[name] = number
            case {"type": "unregister", "registrationId": number}:
                self.registered = {name: each for name, each in self.registered.items() if each != number}
            case {"type": "instructions", "texts": texts}:
                self.instructions = list(texts)
            case {"type": "files_status"}:
                self.status = message
            case {"type": "ping", "id": number}:
                self.host.receive({"type": "result", "id": number})
            case {"type": "console" | "time_limit" | "resource_updated"}:
                self.notifications.append(message)
            case _:
                self._answers.pop(message["id"]).set_result(message)

    def summaries(self):
        return [failure["summary"] for failure in self.status["failures"]]

    def request_all(self, *requests):
        """Send the requests together. Return each one's value, or "Name: message"."""

        async def send(request):
            request_id = self._next_id()
            future = self._answers[request_id] = asyncio.Future()
            self.host.receive({**request, "id": request_id})
            answer = await future
            return (
                json.loads(answer["json"])
                if "json" in answer
                else "{name}: {message}".format(**answer["error"])
            )

        async def send_all():
            return await asyncio.wait_for(asyncio.gather(*map(send, requests)), 30)

        return self._run(send_all())

    def request(self, message_type, **fields):
        return self.request_all({"type": message_type, **fields})[0]

    def run_files(self, urls=(), retry_errors=False):
        return self.request("run_files", urls=list(urls), retryErrors=retry_errors)

    def call(self, name, **arguments):
        fields = {"registrationId": self.registered[name], "callback": "execute", "capabilities": None}
        return self.request("invoke", name=name, json=json.dumps(arguments), **fields)


@pytest.fixture
def open_page(monkeypatch):
    """Connects one more `Loader` to the test's tool host. The first says whether that is shared."""
    monkeypatch.setattr(catalogue, "declarations", {})
    monkeypatch.setattr(catalogue, "registrar", None)
    monkeypatch.setattr(catalogue, "instructions", [])
    monkeypatch.setattr(catalogue, "on_instructions_changed", catalogue.on_instructions_changed)
    monkeypatch.setattr(modules, "_files", {})
    monkeypatch.setattr(current, "_default", None)
    loop = asyncio.new_event_loop()
    # Playwright's fixtures leave an event loop running in the main thread.
    with ThreadPoolExecutor(1) as pool:
        downloads = MemoryDownloads()

        def open_page(*, is_shared=True):
            host = catalogue.registrar or ToolHost(downloads, is_shared=is_shared)
            loader = Loader(lambda work: pool.submit(loop.run_until_complete, work).result(), host, downloads)
            loader.host.start()
            return loader

        yield open_page
    loop.close()
    for name in (*modules._files, RUN_PYTHON_MODULE):
        sys.modules.pop(name, None)


@pytest.fixture
def loader(open_page):
    return open_page(is_shared=False)
