"""Builds the workspace from the data folder, and reads its database back."""

import json
import shutil
import sqlite3
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path

from ruamel.yaml import YAML

PARTS = ("products", "users", "orders")
_HERE = Path(__file__).parent
_HEADINGS = {
    "reason_for_call": "Why you are writing",
    "known_info": "What you know",
    "unknown_info": "What you do not know",
    "task_instructions": "How you behave",
}


class Shop:
    def __init__(self, data: Path, folder: Path) -> None:
        self.folder, self._data = folder, data
        self.tasks = json.loads((data / "tasks.json").read_bytes())

    def build(self, models: Mapping[str, str]) -> None:
        """`models` gives the `agent`, the `customer` and the `judge`, each as PROVIDER:ID."""
        shutil.copytree(_HERE / "workspace", self.folder, dirs_exist_ok=True)
        policy = (self._data / "policy.md").read_text(encoding="utf-8")
        self._define("policy", [{"kind": "skill", "name": "policy", "instructions": policy}])
        self._define("models", [_model(*each) for each in models.items()])
        self._define("customers", [_customer(task) for task in self.tasks])
        self._load()
        self.reset()

    def reset(self) -> None:
        with self._connect("untouched.db") as untouched, self._connect("shop.db") as shop:
            untouched.backup(shop)

    def records_at_first(self) -> dict:
        return _to_the_cent((self._data / "db.json").read_text(encoding="utf-8"))

    def records_now(self) -> dict:
        sql = "SELECT json_group_object(id, json(record)) FROM {}_shown"
        with self._connect("shop.db") as shop:
            return {p: _to_the_cent(shop.execute(sql.format(p)).fetchone()[0]) for p in PARTS}

    def _load(self) -> None:
        records = self.records_at_first()
        rows = [(p, key, json.dumps(each)) for p in PARTS for key, each in records[p].items()]
        with self._connect("untouched.db") as database:
            database.execute("CREATE TEMPORARY TABLE given (part, id, record)")
            database.executemany("INSERT INTO given VALUES (?, ?, ?)", rows)
            database.executescript(f"BEGIN; {(_HERE / 'schema.sql').read_text()} COMMIT;")

    def _define(self, name: str, definitions: list[dict]) -> None:
        YAML(typ="safe").dump_all(definitions, self.folder / f"{name}.yaml")

    def _connect(self, name: str) -> closing[sqlite3.Connection]:
        return closing(sqlite3.connect(self.folder / name))


def customer_of(task: dict) -> str:
    return f"customer_{task['id']}"


def _customer(task: dict) -> dict:
    told = task["user_scenario"]["instructions"]
    part = "\n".join(f"{title}: {told[key]}" for key, title in _HEADINGS.items() if told.get(key))
    user = {"kind": "user", "name": customer_of(task), "roles": ["customer"]}
    return user | {"attributes": {"scenario": part}}


def _model(name: str, setting: str) -> dict:
    provider, _, model_id = setting.partition(":")
    model = {"kind": "model", "name": name, "provider": provider}
    model |= {"id": model_id} if model_id else {}
    is_own_server = provider == "openai-compatible"
    return model | ({"base_url": "${env:DESKHAND_MODEL_URL}"} if is_own_server else {})


def _to_the_cent(text: str) -> dict:
    return json.loads(text, parse_float=lambda digits: round(float(digits), 2))
