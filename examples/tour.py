"""A tour of the demo company, through the command line: python examples/tour.py FOLDER"""

import json
import os
import runpy
import shlex
import shutil
import signal
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

DESKHAND = Path(sys.executable).with_name("deskhand")
QUESTIONS = [
    ("Maya is a sales rep, and sees only her customers.", "maya", "Which customers are in Leeds?"),
    ("Tom asks the same, and gets his own.", "tom", "Which customers are in Leeds?"),
    ("Inventory takes a single action.", "walt", "What is running low?"),
    (
        "Finance plans two steps, and repeats the second for each row of the first.",
        "fiona",
        "Show who is on hold, then list the unpaid invoices of each",
    ),
    (
        "A directed agent runs its three steps in order.",
        "fiona",
        "Review the account of Juniper Cafe",
    ),
    ("A chart's numbers come straight from the rows.", "maya", "Chart the sales by month"),
    ("The handbook answers, and is cited.", "maya", "How soon must damaged goods be reported?"),
    (
        "No action covers this, so the model writes SQL. Her rights still hold.",
        "maya",
        "How many customers are there in each city?",
    ),
    (
        "A segment is found by its name, and counted among her customers.",
        "maya",
        "How many big spenders do I have?",
    ),
    ("The carrier's REST service answers, or here its stand-in.", "walt", "Where is parcel 4471?"),
]
MISSPELT = ("maya", "Show the orders of Junipr Caffe")
LARGE_ORDER = {"customer": "Juniper Cafe", "lines": [{"item": "Napkins", "quantity": 110}]}
WAITING = 3
NEXT = [
    ["ask", "Release the hold on Fox and Fig", "--as", "fiona"],
    ["ask", "What was our turnover last month?", "--as", "morgan"],
    ["ask", "Order 6 Napkins for Juniper Cafe", "--as", "maya"],
    ["chat", "--as", "fiona"],
    ["train", "LatePayment", "--activate", "best"],
    ["call", "ContactType.batch"],
]


def typed(*arguments: str) -> str:
    """The command as a person would type it from here."""
    return shlex.join([os.path.relpath(DESKHAND), *arguments])


def step(remark: str, *arguments: str) -> int:
    print(f"\n# {remark}\n$ {typed(*arguments)}", flush=True)
    status = subprocess.run([DESKHAND, *arguments], check=False).returncode
    if status not in (0, WAITING):
        sys.exit(status)
    return status


def quietly(*arguments: str):
    printed = subprocess.run([DESKHAND, *arguments, "--json"], check=True, capture_output=True)
    return json.loads(printed.stdout)


@contextmanager
def the_carriers_service() -> Iterator[None]:
    carrier = runpy.run_path(str(Path(__file__).with_name("wholesale") / "carrier_service.py"))
    with carrier["running"]() as address:
        os.environ["CARRIER_URL"] = address
        yield


def ask_the_questions(folder: str) -> None:
    with the_carriers_service():
        for remark, user, question in QUESTIONS:
            step(remark, "-C", folder, "ask", question, "--as", user)


def choose_a_customer(folder: str) -> None:
    user, question = MISSPELT
    asking = "No customer is spelt like that, so the run waits for a choice."
    if step(asking, "-C", folder, "ask", question, "--as", user) == WAITING:
        trace = quietly("-C", folder, "trace")
        first = str(trace["waiting"]["options"][0]["key"])
        answering = "It could wait for days. A new process carries it on."
        step(answering, "-C", folder, "answer", trace["run"], "--choose", first, "--as", user)


def an_invoice_arrives(folder: str) -> None:
    invoice, inbox = Path(folder, "samples", "polder-invoice.pdf"), Path(folder, "inbox")
    copying = shlex.join(["cp", str(invoice), str(inbox)])
    print(f"\n# A supplier's invoice lands in a folder.\n$ {copying}")
    shutil.copy(invoice, inbox)
    step("A worker finds it, and an agent reads it.", "-C", folder, "worker", "--once")
    step("Its lines are rows now.", "-C", folder, "call", "ListBilledGoods", "--as", "fiona")


def stock_runs_low(folder: str) -> None:
    order = ("call", "PlaceOrder", "--input", json.dumps(LARGE_ORDER), "--as", "maya")
    step("A large order leaves few napkins.", "-C", folder, *order)
    step("That sets off an agent, with nobody in a chat.", "-C", folder, "worker", "--once")
    inbox = ("-C", folder, "notifications", "--as", "morgan")
    step("Its purchase order waits, and the manager is told.", *inbox)
    approval = ("answer", quietly(*inbox)["notifications"][0]["run"], "--approve", "--as", "morgan")
    step("Only now is it written.", "-C", folder, *approval)


def goods_come_back(folder: str) -> None:
    def calling(action: str, given: dict) -> tuple[str, ...]:
        return ("-C", folder, "call", action, "--input", json.dumps(given), "--as", "tom")

    case = {"case": quietly(*calling("Return", {"order": 1042}))["output"]["case"]}
    message = case | {"message": "Three bags arrived split"}
    step("Tom has opened a return, and writes in its chat.", *calling("Return.message", message))
    report = case | {"file": str(Path(folder, "samples", "damage_report.md"))}
    step("A document moves the case on.", *calling("Return.add_document", report))
    step("A worker starts what it now needs.", "-C", folder, "worker", "--once")
    step("That is a task for finance.", "-C", folder, "waiting", "--as", "fiona")


STORIES = [an_invoice_arrives, stock_runs_low, goods_come_back]


def tour(folder: str) -> None:
    if not Path(folder, "wholesale.db").exists():
        step("Make the demo company.", "-C", folder, "init", "--demo")
    if not os.environ.get("DESKHAND_MODEL"):
        print("\nThe answers come from a model on this machine, which the first run downloads.")
    ask_the_questions(folder)
    choose_a_customer(folder)
    step("Every run can be read. This is the last one.", "-C", folder, "trace")
    # They change the data, so they are told once.
    for story in () if Path(folder, "inbox", "done").exists() else STORIES:
        story(folder)
    print(f"\nTry these next, and read the YAML files in {folder}:")
    for arguments in NEXT:
        print(f"  {typed('-C', folder, *arguments)}")
    print(f"Then try your own database:\n  {typed('-C', 'my-workspace', 'init', 'URL')}")


def serve_the_console(folder: str) -> None:
    """Until Ctrl-C. The server prints admin's link itself."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = str(probe.getsockname()[1])
    link = ("password-link", "maya", "--url", f"http://127.0.0.1:{port}")
    step("To see the console as a sales rep, sign in with this link.", "-C", folder, *link)
    serve = ("-C", folder, "serve", "--port", port)
    print(f"\n# As admin, you get the builder's pages too.\n$ {typed(*serve)}", flush=True)
    with the_carriers_service(), subprocess.Popen([DESKHAND, *serve]) as server:
        # The server hears Ctrl-C too, and first ends its runs.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        sys.exit(server.wait())


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    try:
        tour(sys.argv[1])
        if sys.stdin.isatty() and sys.stdout.isatty():
            serve_the_console(sys.argv[1])
    except KeyboardInterrupt:
        sys.exit(130)
