"""What a new user does with a plain install. `.ci/installed` runs it in each new environment."""

import json
import re
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import deskhand
from deskhand.doctor.installation import EXTRAS
from deskhand.testing import ScriptedModel, call, say

COMMAND = [str(Path(sys.executable).with_name("deskhand")), "-C", "demo"]
IN_LEEDS = ["Copper Kettle", "Juniper Cafe"]
NEVER_NEEDED = ("torch", "transformers", "scipy", "pandas", "pyarrow", "pytest")


def printed_by(*words):
    ended = subprocess.run([*COMMAND, *words, "--json"], capture_output=True, text=True)
    assert ended.returncode == 0, ended.stdout + ended.stderr
    return json.loads(ended.stdout)


def it_is_installed_with_nothing_heavy():
    assert Path(deskhand.__file__).is_relative_to(sys.prefix), deskhand.__file__
    heavy = {*NEVER_NEEDED, *(module for modules in EXTRAS.values() for module in modules)}
    # DBOS itself depends on PostgreSQL's driver.
    assert not (found := list(filter(find_spec, heavy - {"psycopg"}))), found


def the_demo_is_written_and_valid():
    printed_by("init", "--demo")
    assert printed_by("check") == {"ok": True, "problems": []}


def a_call_gives_the_users_own_rows():
    result = printed_by("call", "ListCustomers", "--input", '{"city": "Leeds"}', "--as", "maya")
    assert [row["Customer"] for row in result["output"]["rows"]] == IN_LEEDS, result


def an_agent_answers_on_a_scripted_model():
    script = ScriptedModel(call("ListCustomers", {"city": "Leeds"}), say("There are two."))
    with script, deskhand.Deskhand.open("demo", model=script) as desk:
        result = desk.ask("Which customers are in Leeds?", user="maya", agent="Sales")
    assert [row["Customer"] for row in result.output["tables"][0]["rows"]] == IN_LEEDS, result


def the_doctor_finds_the_console_and_misses_an_extra():
    levels = {each["subject"]: each["level"] for each in printed_by("doctor")["findings"]}
    assert (levels["console"], levels["database"], levels["ml"]) == ("ok", "ok", "warning"), levels


def the_server_gives_the_console_and_its_files():
    serve = [*COMMAND, "serve", "--port", "0", "--no-worker"]
    with subprocess.Popen(serve, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as server:
        try:
            lines = (line.decode() for line in server.stdout)
            address = next(line for line in lines if line.startswith("Serving ")).split()[-1]
            fetch = build_opener(ProxyHandler({})).open
            files = re.findall(r'"(/assets/[^"]+)"', fetch(address).read().decode())
            assert {".js", ".css"} <= {Path(file).suffix for file in files}, files
            for path in [*files, "/embed.js", "/healthz"]:
                assert fetch(address + path).read(), path
        finally:
            server.terminate()
            server.communicate()
    assert server.returncode == 0


for step in (
    it_is_installed_with_nothing_heavy,
    the_demo_is_written_and_valid,
    a_call_gives_the_users_own_rows,
    an_agent_answers_on_a_scripted_model,
    the_doctor_finds_the_console_and_misses_an_extra,
    the_server_gives_the_console_and_its_files,
):
    step()
    print(" ", step.__name__.replace("_", " "), flush=True)
