"""Tools that recurse in each way that passes through C, from each kind of stack."""

import asyncio
import copy
import functools
import json
import re

import js
from pydantic import BaseModel, field_validator
from pyodide.ffi import create_once_callable, run_sync

from pywebmcp import tool


def nest(depth, wrap=lambda inner: {"child": inner}):
    return functools.reduce(lambda inner, _: wrap(inner), range(depth), None)


def plain(depth):
    return depth and plain(depth - 1)


def cached(depth):
    @functools.cache
    def fib(n):
        return n if n < 2 else fib(n - 1) + fib(n - 2)

    fib(depth)


class Link:
    def __init__(self, child):
        self.child = child

    def __getattr__(self, name):
        return self.child and getattr(self.child, name)

    def __repr__(self):
        return f"Link({self.child!r})"


class Constructed:
    def __init__(self, depth):
        self.child = depth and Constructed(depth=depth - 1)


def sort(depth):
    return depth and sorted([depth - 1], key=sort)


def substitute(depth):
    return re.sub("a", lambda _: substitute(depth - 1), "a") if depth else ""


def generate(depth):
    yield depth and sum(generate(depth - 1))


KINDS = {
    "plain": plain,
    "cache": cached,
    "getattr": lambda depth: nest(depth, Link).missing,
    "repr": lambda depth: repr(nest(depth, Link)),
    "init": Constructed,
    "json": lambda depth: json.dumps(nest(depth)),
    "deepcopy": lambda depth: copy.deepcopy(nest(depth)),
    "sorted": sort,
    "re.sub": substitute,
    "generator": lambda depth: list(generate(depth)),
}


def overflowing(depths):
    """Return the kinds that raise RecursionError at their depth."""
    raised = []
    for kind, depth in depths.items():
        try:
            KINDS[kind](depth)
        except RecursionError:
            raised.append(kind)
    return raised


async def in_callback(work):
    """Do the work on the thread's own stack, where a task has another."""
    done = asyncio.Future()
    js.queueMicrotask(create_once_callable(lambda: done.set_result(work())))
    return await done


@tool
async def recurse(depths: dict[str, int]) -> dict[str, list[str]]:
    work = functools.partial(overflowing, depths)
    await asyncio.sleep(0)
    raised = {"task": work(), "callback": await in_callback(work)}
    raised["callback beside a suspended task"] = run_sync(in_callback(work))
    raised["resumed task"] = work()
    raised["callback after a resumed task"] = await in_callback(work)
    return raised


@tool
async def recurse_beside_suspended_tasks(depths: dict[str, int]) -> dict[str, list[str]]:
    """Each suspended task keeps its frames on the stack that CPython watches."""
    released = asyncio.Event()

    def suspend(depth):
        return sorted([depth - 1], key=suspend) if depth else run_sync(released.wait())

    async def hold():
        suspend(20)

    tasks = [asyncio.create_task(hold()) for _ in range(10)]
    await asyncio.sleep(0)
    raised = {"task": overflowing(depths), "callback": await in_callback(lambda: overflowing(depths))}
    released.set()
    await asyncio.gather(*tasks)
    return raised


@tool
def fibonacci(n: int) -> None:
    cached(n)


class Node(BaseModel):
    child: "Node | None"

    @field_validator("child")
    @classmethod
    def check(cls, child):
        return child


@tool
def echo(node: Node) -> Node:
    return node


@tool
def dump(depth: int) -> None:
    Node.model_validate(nest(depth)).model_dump()


@tool
def count_levels(node: Node) -> int:
    return 1 + count_levels(node.child) if node.child else 1


@tool
def nested_dict(depth: int) -> dict[str, object]:
    return nest(depth)
