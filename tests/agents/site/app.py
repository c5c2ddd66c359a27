"""A site with one tool of each kind, and one that its visitor may not use."""

import time

from flask import Flask, render_template, request
from pydantic import BaseModel

from pywebmcp.flask import Tools

app = Flask(__name__)
tools = Tools(allow=lambda request: True)


class Stock(BaseModel):
    sku: str
    left: int


@tools.tool
def stock(sku: str) -> Stock:
    """Say how many of a product are left."""
    return Stock(sku=sku, left=int(request.cookies["left"]))


@tools.tool(allow=lambda request: False)
def refund(order: int) -> None:
    """Pay an order back."""


tools.init_app(app)


@app.before_request
def add_latency():
    """On loopback, a tool that is registered after `load` could be in time for the agent by luck."""
    time.sleep(0.1)


@app.get("/")
def index():
    return render_template("index.html"), {"Set-Cookie": "left=7"}
