"""`docs/reference/api.md` lists exactly the error codes that the source can answer with."""

import ast
import re
from pathlib import Path

import upperhand

ROOT = Path(__file__).parents[2]
NEVER_SENT = {"hung_up"}


def texts(node):
    if isinstance(node, ast.IfExp):
        return texts(node.body) | texts(node.orelse)
    return {node.value} if isinstance(node, ast.Constant) and isinstance(node.value, str) else set()


def codes_of(node):
    if isinstance(node, ast.Assign | ast.AnnAssign):
        target = node.targets[0] if isinstance(node, ast.Assign) else node.target
        if ast.unparse(target).split(".")[-1] == "code":
            yield from texts(node.value)
    elif isinstance(node, ast.Call):
        called = ast.unparse(node.func)
        if called == "Resource":
            yield from texts(node.args[1])
        elif called == "attempts":
            yield from (f"{kind}_busy" for kind in texts(node.args[0]))
        elif called != "Notice":
            yield from (code for each in node.keywords if each.arg == "code" for code in texts(each.value))


def test_the_table_of_errors_has_every_code_and_no_other():
    files = {file for folder in upperhand.__path__ for file in Path(folder).rglob("*.py")}
    sources = [
        text
        for file in files
        if re.search(r"\bcode\b|Resource\(|attempts\(", text := file.read_text("utf-8"))
    ]
    raised = {code for text in sources for node in ast.walk(ast.parse(text)) for code in codes_of(node)}
    page = (ROOT / "docs/reference/api.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| [45]\d\d \|.*", page, re.MULTILINE)
    assert set(re.findall(r"`(\w+)`", "".join(rows))) == raised - NEVER_SENT
