import os
import re
import signal
import subprocess
import sys

from playwright.sync_api import expect

from tests.console.chatting import box
from tests.examples.test_tour import TOUR

SERVE = "import runpy, sys; runpy.run_path(sys.argv[1])['serve_the_console'](sys.argv[2])"


def test_the_demo_ends_with_a_link_into_the_console(demo, console):
    command = [sys.executable, "-c", SERVE, TOUR, demo.folder]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, process_group=0) as tour:
        try:
            printed = "".join(until("Ctrl-C", tour.stdout))
            mayas, _admins = re.findall(r"http://\S+#\S+", printed)
            console.url = mayas.partition("/auth/")[0]
            page = console.open(mayas, user=None)
            page.get_by_label("New password").fill("a long enough password")
            page.get_by_label("The same again").fill("a long enough password")
            page.keyboard.press("Enter")
            expect(page.get_by_role("button", name="maya")).to_be_visible()
            expect(box(page)).to_be_visible()
            page.close()
        finally:
            os.killpg(tour.pid, signal.SIGINT)
    assert tour.returncode == 0


def until(words, lines):
    for line in lines:
        if words in line:
            return
        yield line
