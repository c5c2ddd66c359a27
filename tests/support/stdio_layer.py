"""Serves a server file on stdio through pywebmcp.compat. Run as a script, since it hides the real `mcp`."""

import asyncio
import json
import runpy
import sys
from pathlib import Path

from pywebmcp.authoring import modules
from pywebmcp.compat.imports import Finder
from pywebmcp.core.catalogue import catalogue
from pywebmcp.protocol.provider import Provider


async def serve(file):
    loader = runpy.run_path(str(Path(__file__).parents[1] / "unit/server/conftest.py"))["Loader"]().start()

    def forward(message):
        if message["type"] == "unregister":
            return loader.change(removed=[{"id": message["registrationId"]}])
        if message["type"] != "register":
            return loader.server.receive(message)
        descriptor = json.loads(message["json"])
        entry = loader.describe(descriptor.get("uri") or descriptor["name"], message["kind"], "python")
        own = {"id": message["registrationId"], "descriptor": message["json"]}
        return loader.change(added=[entry | own | {"parsesInput": True, "completes": True}])

    provider = Provider(forward)
    loader.routes = dict.fromkeys(["invoke", "cancel", "result", "error"], provider.receive)
    loader.routes["post"] = lambda sent: print(json.dumps(json.loads(sent["json"])["payload"]), flush=True)
    sys.meta_path.insert(0, Finder())
    catalogue.registrar = provider
    await modules.run_file(file.read_text(), str(file))
    loader.send("instructions", texts=catalogue.instructions)
    while line := await asyncio.to_thread(sys.stdin.readline):
        loader.post(json.loads(line))


if __name__ == "__main__":
    asyncio.run(serve(Path(sys.argv[1])))
