"""A real browser: the Chromium on the PATH, kept off the network."""

import os
import shutil
import subprocess
import tempfile

from tests.support.missing import do_without

FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync""".split()


def chromium():
    """The headless shell comes first. It has the same engine, and draws no window around a page."""
    found = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    return found or do_without("Chromium is not installed.")


def rendered(page):
    """The page's HTML once its scripts have run."""
    as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        settings = [f"--user-data-dir={profile}", "--host-resolver-rules=MAP * ~NOTFOUND"]
        command = [chromium(), *FLAGS, *as_root, *settings, "--dump-dom", page.as_uri()]
        return subprocess.run(command, capture_output=True, check=True, timeout=120).stdout.decode()
