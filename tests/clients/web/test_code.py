"""The page's scripts are formatted, linted, and typed against the API's own schemas."""

from pathlib import Path

from tests.clients.tools import NODE_MODULES, ROOT, npm_tool
from upperhand.api import openapi

HERE = Path(__file__).parent
PAGE = ROOT / "service" / "upperhand" / "page"


def test_the_scripts_agree_with_the_openapi_document():
    generated = NODE_MODULES / ".cache" / "page"
    generated.mkdir(parents=True, exist_ok=True)
    (generated / "openapi.json").write_bytes(openapi.document_json())
    npm_tool(
        "openapi-typescript",
        "openapi.json",
        "--default-non-nullable=false",
        "-o",
        "openapi.d.ts",
        cwd=generated,
    )
    checked = npm_tool("tsc", "--project", HERE, "--listFiles").splitlines()
    assert {str(path) for path in PAGE.rglob("*.js")} <= set(checked)


def test_the_scripts_pass_the_linter():
    assert npm_tool("eslint", "--config", HERE / "eslint.config.js", PAGE) == ""


def test_the_files_are_formatted():
    files = f"{PAGE.relative_to(ROOT)}/**/*.{{js,css,html}}"
    assert npm_tool("prettier", "--config", HERE / "prettier.json", "--list-different", files) == ""
