"""The examples of the README and the docs run, a page at a time, in an empty folder.

A `python` block is run, and so is each line of a `console` block that starts `$ hazari`. A block
with `title="NAME"` is saved under that name instead. Other blocks are left alone.
"""

import re
import shlex
import sys
import textwrap
from pathlib import Path
from types import ModuleType

import pytest

import hazari_ai

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^( *)```(\w*)([^\n]*)\n(.*?)^\1```", re.MULTILINE | re.DOTALL)


def page_name(page):
    return page.name


def commands_in(block):
    lines = block.replace("\\\n", " ").splitlines()
    return [shlex.split(line, comments=True)[2:] for line in lines if line.startswith("$ hazari")]


@pytest.mark.parametrize("page", PAGES, ids=page_name)
@pytest.mark.slow
def test_examples_run(page, hazari, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "Agg")
    script = ModuleType("example")
    monkeypatch.setitem(sys.modules, script.__name__, script)
    text = page.read_text(encoding="utf-8")
    for block in BLOCK.finditer(text):
        language, body = block[2], textwrap.dedent(block[4])
        if title := re.search(r'title="([^"]+)"', block[3]):
            Path(title[1]).write_text(body, encoding="utf-8")
            sys.modules.pop(Path(title[1]).stem, None)  # another page may have used the name
        elif language == "python":
            lines_above = "\n" * text.count("\n", 0, block.start(4))
            exec(compile(lines_above + body, page, "exec"), vars(script))
        elif language == "console":
            for arguments in commands_in(body):
                ran = hazari(*arguments, stdin="")
                assert ran.status == 0, f"hazari {shlex.join(arguments)}\n{ran.err}"


@pytest.mark.parametrize("page", PAGES, ids=page_name)
def test_links_lead_to_files(page):
    prose = BLOCK.sub("", page.read_text(encoding="utf-8"))
    links = re.findall(r"\]\((?!\w+:)([^)#\s]+)", prose)
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_every_public_name_is_on_the_python_page():
    page = (ROOT / "docs" / "python.md").read_text(encoding="utf-8")
    assert [name for name in hazari_ai.__all__ if not re.search(rf"`{name}[`(]", page)] == []
