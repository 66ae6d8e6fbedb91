"""Follows a page of the docs as a reader would, block by block, in the current folder."""

import json
import re
import shlex
import tomllib
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO
from pathlib import Path

import pytest

from deskhand.cli.main import app
from deskhand.core.kinds import kinds

ROOT = Path(__file__).parents[2]
README = ROOT / "README.md"
TUTORIAL = ROOT / "docs" / "tutorial.md"
PAGES = [README, *sorted((ROOT / "docs").glob("*.md"))]

_BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
_FILE_NAME = re.compile(r"# ([\w./]+\.(?:yaml|py|toml))\n")


def text_of(page):
    return page.read_text(encoding="utf-8")


def blocks_of(page):
    return _BLOCK.findall(text_of(page))


def prose_of(page):
    return _BLOCK.sub("", text_of(page))


def commands_in(block):
    """Each command's words, with the output that the page shows for it."""
    for entry in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
        typed, _, shown = entry.partition("\n")
        yield shlex.split(typed), shown


def needs_a_model(words):
    return not {"ask", "chat"}.isdisjoint(words)


def follow(page):
    added = set()
    for language, block in blocks_of(page):
        if language == "console":
            for words, shown in commands_in(block):
                assert page == TUTORIAL or not needs_a_model(words), "A guide gets no model."
                expect(shown, printed_by(words))
        elif named := _FILE_NAME.match(block):
            _add_file(named[1], block, replacing=named[1] in added)
            added.add(named[1])
        else:
            assert language == "python", f"No test would run this block:\n{block}"
            exec(compile(block, page.name, "exec"), {})


def printed_by(words):
    """Standard output, and for a command that fails, its error too."""
    if words[0] == "rm":
        Path(words[1]).unlink()
        return ""
    assert words[0] == "deskhand"
    words = [_newest_run() if word == "RUN" else word for word in words]
    out, err = StringIO(), StringIO()
    with redirect_stdout(out), redirect_stderr(err), pytest.raises(SystemExit) as ended:
        app(words[1:])
    return out.getvalue() + (err.getvalue() if ended.value.code else "")


def expect(shown, printed):
    """`...` stands for any text within a line, or by itself for any lines."""
    pattern = "".join(
        r"(?:.*\n)*" if line == "..." else ".*".join(map(re.escape, line.split("..."))) + "\n"
        for line in shown.splitlines()
    )
    trimmed = "".join(f"{line.rstrip()}\n" for line in printed.splitlines())
    assert re.fullmatch(pattern, trimmed), f"The page shows:\n{shown}\nIt printed:\n{trimmed}"


def _newest_run():
    return json.loads(printed_by(["deskhand", "runs", "--json"]))["runs"][0]["run"]


def _add_file(name, content, *, replacing):
    """A page may replace a file of its own, and none of the demo's."""
    Path(name).parent.mkdir(exist_ok=True)
    with Path(name).open("w" if replacing else "x", encoding="utf-8") as file:
        file.write(content)
    if name == "pyproject.toml":
        _install(tomllib.loads(content)["project"]["entry-points"])


def _install(entry_points):
    """What pip would record for a package in this folder."""
    record = Path("example-1.0.dist-info")
    record.mkdir()
    (record / "METADATA").write_text("Metadata-Version: 2.1\nName: example\nVersion: 1.0\n")
    with (record / "entry_points.txt").open("w") as file:
        for group, entries in entry_points.items():
            print(f"[{group}]", *map(" = ".join, entries.items()), sep="\n", file=file)
    kinds.cache_clear()


def table_under(heading):
    section = text_of(ROOT / "docs" / "limits.md").split(f"\n## {heading}\n")[1].split("\n## ")[0]
    rows = re.findall(r"(?m)^\| (.*)\|$(?!\n\|-)", section)  # Without the tables' headers.
    return [[cell.strip() for cell in row.split("|")] for row in rows]


def names_under(heading):
    return {name for row in table_under(heading) for name in re.findall(r"`(\w+)`", row[0])}
