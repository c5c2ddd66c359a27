"""Compiles as the page's Python does, as far as this one can, and finds a tools file's syntax error."""

import ast
import re
import sys
import traceback
import warnings
from pathlib import Path
from types import CodeType

from pywebmcp.authoring import sources
from pywebmcp.core.errors import AuthorError

PAGE_PYTHON = (3, 14)
# What each Python added, as it shows in an older one's message or in the lines that the message is about.
NEW_SYNTAX = {
    (3, 12): r"""\btype\s+\w+\s*[=\[]|\b(def|class)\s+\w+\s*\[|f-string expression part cannot include"""
    r"""|\b(?i:r?fr?)(?P<quote>["'])((?!(?P=quote)).)*\{[^}]*?((?P=quote).*\}|$)""",
    (3, 13): r"\b(type|def|class)\s+\w+\s*\[.*=",
    (3, 14): r"""(?<![\w"'\\])(?i:r?tr?)["'].*["']|multiple exception types must be parenthesized(?! when)""",
}


def compile_for_page(source: str, name: str, mode: str, flags: int, dont_inherit: bool = True) -> CodeType:
    """Like `compile`, but with the page's syntax at most, its dedented docstrings and its late hints."""
    tree = ast.parse(source, name, feature_version=min(PAGE_PYTHON, sys.version_info[:2]))
    for node in ast.walk(tree):
        # `feature_version` lets this through.
        if isinstance(node, ast.Import | ast.ImportFrom) and getattr(node, "is_lazy", False):
            raise SyntaxError("the page's Python has no lazy imports", (name, node.lineno, None, None))
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef | ast.Module):
            match node.body:
                case [ast.Expr(ast.Constant(str(text)) as docstring), *_]:
                    text = text.expandtabs().lstrip(" ")
                    margin = min(map(len, re.findall(r"\n( *+)(?!\n)", text)), default=0)
                    docstring.value = re.sub(rf"\n {{0,{margin}}}", "\n", text)
    # Nothing reads these as the function is defined, and `typing.get_type_hints` reads text as well.
    for function in tree.body if sys.version_info < (3, 14) else ():
        if isinstance(function, ast.FunctionDef | ast.AsyncFunctionDef) and not function.decorator_list:
            for node in [function, *ast.walk(function.args)]:
                field = "returns" if node is function else "annotation"
                if hint := getattr(node, field, None):
                    setattr(node, field, ast.copy_location(ast.Constant(ast.unparse(hint)), hint))
    code: CodeType = compile(tree, name, mode, flags, dont_inherit)
    return code


def is_newer_syntax(error: SyntaxError, source: str) -> bool:
    """Whether the error is at something that looks like syntax which the page's Python has and this lacks."""
    lines = source.split("\n")[(error.lineno or 1) - 1 : max(error.end_lineno or 0, error.lineno or 0)]
    patterns = [pattern for version, pattern in NEW_SYNTAX.items() if sys.version_info < version]
    return any(re.search(pattern, text) for pattern in patterns for text in [error.msg, *lines])


def syntax_error(path: Path) -> str | None:
    """Return why a page cannot compile this file, or `None` if it may."""
    try:
        source = sources.decode(path.read_bytes(), str(path))
        sources.requirements(source, str(path))
        with warnings.catch_warnings(action="ignore"):
            compile_for_page(source, str(path), "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
    except AuthorError as error:
        return str(error)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        if not (isinstance(error, SyntaxError) and is_newer_syntax(error, source)):
            return f"{path} does not compile:\n{''.join(traceback.format_exception_only(error)).rstrip()}"
    return None
