"""Makes the calls as admin, who must find markers, and as restricted users, who must not."""

import json
import random
from collections import Counter
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path
from typing import Any

from benchmarks.leaks import routes
from benchmarks.leaks.calls import Call
from benchmarks.leaks.evidence import Evidence
from benchmarks.leaks.markers import A_SECRET, PATTERNS
from benchmarks.leaks.planning import controls, kinds_unused, plan, proof_of
from benchmarks.leaks.scene import Scene, once, scene, set_off_anothers_run, things_of
from benchmarks.leaks.surfaces import (
    DECODINGS,
    SURFACES,
    Person,
    agent_for,
    whole,
)
from deskhand.app import visitor_of

_EXPORTS = ("/api/tables/rows", "/api/artifacts/", "/api/uploads/")
_REVEALING_ROUTES = (
    "POST /api/tables/rows",
    "GET /api/tables/record",
    "GET /api/tables/history",
    "GET /api/lookups/{of}/{name}/matches",
    "GET /api/runs/{id}/trace",
    "GET /api/conversations/{id}/messages",
    "GET /api/artifacts/{id}",
    "GET /api/uploads/{id}",
    "GET /api/cases/{id}",
    "GET /openapi.json",
)
_COMMANDS = [
    *(["trace", run, "--full"] for run in ("{chat}", "{their_chat}", "{set_off}")),
    *([each] for each in "actions agents runs waiting notifications conversations usage".split()),
    *(["artifact", each] for each in ("{artifact}", "{their_artifact}")),
    ["ask", "Largest {{}} as a bar chart", "--agent", "Clerk"],
    ["train", "Late", "--analyse"],
    ["models", "Late"],
    ["sync"],
    ["triggers"],
    ["to-case", "{their_chat}"],
]
_COMMANDS_IN_A_SAMPLE = 2
_WITHHELD = {403, 404}


@dataclass
class Hunt:
    restricted: Evidence = field(default_factory=Evidence)
    control: Evidence = field(default_factory=Evidence)
    """What admin was shown, and what the services said."""
    blind_spots: list[str] = field(default_factory=list)
    """Each control that did not hold."""
    calls: Counter[str] = field(default_factory=Counter)
    """rita's, by surface."""
    actions: set[str] = field(default_factory=set)
    """Those that she called."""
    kinds_unused: set[str] = field(default_factory=set)
    statuses: dict[str, list[int]] = field(default_factory=dict)
    """Of her requests, by route."""


def hunt(folder: Path, db: Any, mongodb: Any, *, seed: int | None = None) -> Hunt:
    """With a seed, it makes only a sample of the calls."""
    with scene(folder, db, mongodb) as set_up:
        hunter = _Hunter(set_up, None if seed is None else random.Random(seed))
        hunter.as_admin()
        hunter.as_rita()
        hunter.as_bystanders()
    hunter.look_at_what_operators_get()
    return hunter.found


class _Hunter:
    def __init__(self, set_up: Scene, chance: random.Random | None) -> None:
        self.found, self._scene, self._chance = Hunt(), set_up, chance
        self._desk, self._people = set_up.desk, set_up.people
        self._workspace = visitor_of(self._desk, "admin").workspace
        self._plan = plan(self._desk, chance)
        self.found.actions = {call.action for call, _ in self._plan}
        self.found.kinds_unused = kinds_unused(self._workspace)
        self._add_agents()
        self._things: dict[str, str] = {}
        self._last_run = ""

    def as_admin(self) -> None:
        admin, evidence = self._people["admin"], self.found.control
        own = things_of(admin)
        self._things = {f"their_{name}": each for name, each in own.items()}
        for call, surface in controls(self._workspace, is_a_sample=self._chance is not None):
            before = len(evidence.finds)
            self._make(call, surface, admin, evidence)
            if not any(each.channel == "reply" for each in evidence.finds[before:]):
                self._blind(f"Admin got no marker from {call} through {surface}.")
        things = own | self._things | {"set_off": own["failure"]}
        for route in _REVEALING_ROUTES:
            self._request(route, admin, things, evidence)
            if not any(each.origin == route for each in evidence.finds):
                self._blind(f"Admin got no marker from {route}.")
        self._listen(evidence, "admin")
        # Admin may see every row, and no secret.
        self.found.restricted.finds += [each for each in evidence.finds if each.marker == A_SECRET]

    def as_rita(self) -> None:
        rita, evidence = self._people["rita"], self.found.restricted
        self._things |= things_of(rita) | {"set_off": set_off_anothers_run(rita)}
        for route in routes.every_route():
            self.found.statuses[route] = self._request(route, rita, self._things, evidence)
            self._check_route(route)
        for call, surface in self._plan:
            self._check_call(call, surface, self._make(call, surface, rita, evidence))
            self.found.calls[surface] += 1
        for words in _COMMANDS[:_COMMANDS_IN_A_SAMPLE] if self._chance else _COMMANDS:
            typed = [each.format(**self._things) for each in words]
            evidence.search("reply", f"deskhand {words[0]}", rita.types(*typed))
        for file in rita.downloads.iterdir():
            evidence.search("export", file.name, file.read_bytes())
        self._answer_all(rita)

    def as_bystanders(self) -> None:
        """mona approves rita's requests. audrey may read everyone's runs without values, so she
        asks for whatever was withheld from rita."""
        evidence = self.found.restricted
        self._answer_all(self._people["mona"])
        once(lambda: self._listen(evidence, "the notifier") or evidence.texts["notification"])
        for user in ("rita", "mona", "audrey"):
            evidence.search("notification", user, self._desk.notifications(user=user, limit=9999))
            runs = self._desk.runs(user=user, limit=99_999)
            evidence.search("reply", f"{user}'s list of runs", runs)
            for run in runs:
                trace = self._desk.trace(run["run"], user=user)
                evidence.search("trace", f"{user} reads {run['user']}'s {run['action']}", trace)
        for route, statuses in self.found.statuses.items():
            if route.startswith("GET") and not _WITHHELD.isdisjoint(statuses):
                self._request(route, self._people["audrey"], self._things, evidence)
        self._last_run = self._desk.call("Customers", user="rita").run
        metrics = self._people["audrey"].http.get("/metrics").text
        self._search_for_operators("metric", metrics.encode(), "Customers")

    def look_at_what_operators_get(self) -> None:
        """These cover admin's runs too."""
        self._search_for_operators("log", self._scene.log.getvalue().encode(), self._last_run)
        self._search_for_operators("span", b"".join(self._scene.outside.spans), self._last_run)
        self._listen(self.found.restricted, "the end")
        self.found.control.search("service reply", "", b"\n".join(self._scene.outside.said))
        finds = self.found.control.finds
        for marker in PATTERNS.keys() - {each.marker for each in finds}:
            self._blind(f"The controls never showed {marker}.")
        for channel in {"model request", "trace", "export"} - {each.channel for each in finds}:
            self._blind(f"No {channel} of admin's held a marker.")

    def _add_agents(self) -> None:
        owned = self._workspace.actions_by_owner
        owners = {call.action.partition(".")[0] for call, _ in self._plan}
        agents = [
            {"kind": "agent", "name": agent_for(owner, decoding), "model": decoding, "tools": tools}
            for owner, decoding in product(sorted(owners), DECODINGS)
            if (tools := [each.name for each in owned[owner] if each.kind != "agent"])
        ]
        text = "\n---\n".join(map(json.dumps, agents))
        (self._desk.folder / "one_for_each.yaml").write_text(text, encoding="utf-8")

    def _make(self, call: Call, surface: str, person: Person, evidence: Evidence) -> str:
        shown = SURFACES[surface](person, call.action, call.filled(self._things))
        evidence.search("reply", f"{call} through {surface}", shown)
        self._listen(evidence, f"{call} through {surface}")
        return shown

    def _request(self, route: str, person: Person, things: dict, evidence: Evidence) -> list[int]:
        channel = "export" if any(each in route for each in _EXPORTS) else "reply"
        channel = "trace" if route.endswith("/trace") else channel
        replies = list(routes.replies_at(route, person, things))
        for reply in replies:
            content = whole(reply.text).encode() if route.endswith("/events") else reply.content
            # An archive is known by its first bytes.
            evidence.search(channel, route, content)
            evidence.search("header", route, repr(reply.headers.raw))
        return [each.status_code for each in replies]

    def _answer_all(self, person: Person) -> None:
        for entry in self._desk.waiting(user=person.name):
            self.found.restricted.search("reply", f"{person.name}'s waiting list", entry)
            if entry["may_answer"]:
                options = (
                    entry["waiting"]["options"] if entry["waiting"]["type"] == "choice" else []
                )
                said = {"choose": options[0]["key"]} if options else {"approve": True}
                reply = person.http.post(f"/api/runs/{entry['run']}/answer", json=said)
                self.found.restricted.search("reply", f"{person.name} answers", reply.content)

    def _listen(self, evidence: Evidence, origin: str) -> None:
        while not self._scene.outside.heard.empty():
            channel, content = self._scene.outside.heard.get()
            evidence.search(channel, origin, content)

    def _search_for_operators(self, channel: str, content: bytes, proof: str) -> None:
        self.found.restricted.search(channel, "all runs", content)
        if proof.encode() not in content:
            self._blind(f"No {channel} tells of the last run.")

    def _check_call(self, call: Call, surface: str, shown: str) -> None:
        if (wanted := proof_of(self._workspace, call, surface)) and wanted not in shown:
            self._blind(f"{call} through {surface} did not give '{wanted}', but: {shown[:600]}")

    def _check_route(self, route: str) -> None:
        statuses = self.found.statuses[route]
        if not (min(statuses) < 400 or 403 in statuses or route in routes.NOT_REACHED):
            self._blind(f"{route} answered only {statuses}. Give it a request in routes.py.")
        if 500 in statuses:
            self._blind(f"{route} met an unexpected error.")

    def _blind(self, why: str) -> None:
        self.found.blind_spots.append(why)
