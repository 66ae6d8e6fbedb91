"""The editor's changes to YAML text, run in Node, and read back as the server reads them."""

import json
import subprocess
from pathlib import Path

import pytest

from deskhand.core.yaml_files import read_documents

CONSOLE = Path(__file__).parents[2] / "console"
RUN = """
import {readFileSync} from "node:fs";
import * as edits from "./edits.js";
import * as documents from "./documents.js";
import {changesOf, merged} from "./merge.js";
const all = {
  ...edits,
  remove: (text, path) => edits.setIn(text, path, undefined),
  drop: (text, name) => documents.fileWithout(documents.placeOf(text, "k", name)),
  merge: (base, mine, theirs, choices) => merged(base, changesOf(base, mine, theirs), choices),
};
const calls = JSON.parse(readFileSync(0, "utf8"));
console.log(JSON.stringify(calls.map(([text, name, ...rest]) => all[name](text, ...rest))));
"""
STEPS = "s:\n  # One.\n  - id: a # A.\n    x: 1\n  - {id: b}\nz: 1\n"
TWO = "# About both.\n\nkind: k\nname: a\n---\n# B.\n{kind: k, name: b}\n"
EDITS = [
    ("a:   1  # Why.\nb: 007\n", ["setIn", ["a"], 2], "a:   2  # Why.\nb: 007\n"),
    ("{a: 'x',  b: 2}", ["setIn", ["a"], "it's"], "{a: 'it''s',  b: 2}"),
    ("{a: x}", ["setIn", ["b", "c"], "${y}"], '{a: x, b: {c: "${y}"}}'),
    ("a: x", ["setIn", ["b"], "NO"], "a: x\nb: NO"),
    ("a:\nb: 1\n", ["setIn", ["a"], "true"], 'a: "true"\nb: 1\n'),
    ("a: x # Why.\n", ["setIn", ["a"], "x\ny"], "a: |- # Why.\n  x\n  y\n"),
    ("a: >-\n  b c\n  d e\n", ["setIn", ["a"], "b c d f"], "a: >-\n  b c\n  d f\n"),
    ("a: {b: 1, c: 2} # Why.\n", ["setIn", ["a"], {"b": 1, "c": 3}], "a: {b: 1, c: 3} # Why.\n"),
    ("a: &x 1\nb: *x\n", ["setIn", ["a"], 2], "a: &x 2\nb: *x\n"),
    ("a: &x 1\nb: *x # Why.\n", ["remove", ["a"]], "b: 1 # Why.\n"),
    (
        "a: &x {k: 1}\nb:\n  <<: *x\n",
        ["setIn", ["b", "k"], 2],
        "a: &x {k: 1}\nb:\n  <<: *x\n  k: 2\n",
    ),
    ("%YAML 1.1\n---\na: no\nb: 1\n", ["setIn", ["b"], 2], "%YAML 1.1\n---\na: no\nb: 2\n"),
    ("a: [\n  x, # X.\n]\n", ["insertIn", ["a"], 1, "y"], "a: [\n  x, # X.\n  y,\n]\n"),
    ("a: x\n", ["insertIn", ["a"], 1, "y"], "a: [x, y]\n"),
    ("a: [x,  y, z]\n", ["remove", ["a", 2]], "a: [x,  y]\n"),
    ("a: {x: 1,  y: 2}\n", ["renameIn", ["a", "x"], "w"], "a: {w: 1,  y: 2}\n"),
    (STEPS, ["remove", ["s", 0]], "s:\n  - {id: b}\nz: 1\n"),
    (STEPS, ["moveIn", ["s"], 0, 1], "s:\n  - {id: b}\n  # One.\n  - id: a # A.\n    x: 1\nz: 1\n"),
    (TWO, ["drop", "a"], "# About both.\n\n# B.\n{kind: k, name: b}\n"),
    (TWO, ["drop", "b"], "# About both.\n\nkind: k\nname: a\n"),
    ("# A.\nkind: k\nname: a\n", ["drop", "a"], None),
    ("kind: k\nname: a\n---\n# name: b\n", ["drop", "a"], "# name: b\n"),
    ("a\nb\nc\n", ["merge", "A\nb\nc\n", "a\nB\nc\nd\n", {}], "A\nB\nc\nd\n"),
    ("a\n", ["merge", "a\nb\n", "a\nc\n", {0: "both"}], "a\nc\nb\n"),
]
ODD_VALUES = [
    *("a: b", "x #y", "null", "007", "1_000", "12", "", " x ", "a\n b\n", "a\n\n", "a, b]", "- x"),
    *("2024-01-01", "a\tb", "?x", ":x = 1", "'", '"', "*x", "é😀", "a\x85b", "\u2028", 1.5, False),
]


@pytest.fixture(scope="module")
def edited(tmp_path_factory):
    folder = tmp_path_factory.mktemp("yaml")
    sources = [f"src/build/editor/yaml/{name}.ts" for name in ("edits", "documents", "merge")]
    bundle = ["node_modules/.bin/rolldown", *sources, "--platform", "node", "--dir", folder]
    subprocess.run(bundle, cwd=CONSOLE, check=True, capture_output=True)
    (folder / "package.json").write_text('{"type": "module"}')
    (folder / "run.js").write_text(RUN)

    def run(calls):
        given = json.dumps(calls).encode()
        return json.loads(subprocess.check_output(["node", folder / "run.js"], input=given))

    return run


def test_an_edit_touches_nothing_else(edited):
    assert edited([[text, *edit] for text, edit, _ in EDITS]) == [after for *_, after in EDITS]


@pytest.mark.parametrize("text", ["a: x\n", "{a: x}", "a: 'x'", "a: |\n  x\n  y\n"])
def test_the_server_reads_the_value_that_was_typed(edited, tmp_path, text):
    texts = edited([[text, "setIn", ["a"], value] for value in ODD_VALUES])
    for value, written in zip(ODD_VALUES, texts, strict=True):
        (path := tmp_path / "a.yaml").write_text(written, encoding="utf-8")
        assert [each.data for each, _ in read_documents(path, "a", [])] == [{"a": value}], written
