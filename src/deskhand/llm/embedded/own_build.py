"""A `llama-server` of the user's own, in place of the one that comes with Deskhand."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import httpx2

from deskhand.core.errors import ModelError

PROGRAM_VARIABLE = "DESKHAND_LLAMA_SERVER"
_SECONDS_TO_LOAD = 600


class OwnBuild:
    def __init__(self, program: str, flags: Mapping[str, object], key: str) -> None:
        if (found := shutil.which(program)) is None:
            raise ModelError(f"{PROGRAM_VARIABLE} names {program}, which is no program.")
        with socket.create_server(("127.0.0.1", 0)) as probe:
            host, port = probe.getsockname()
        self.listening_address = f"http://{host}:{port}"
        pairs = {**flags, "--host": host, "--port": port}.items()
        # In a session of its own, so that Ctrl-C lets a worker's runs end.
        self._keeper = subprocess.Popen(
            [sys.executable, "-I", str(Path(__file__).with_name("keeper.py")), found]
            + [str(part) for pair in pairs for part in pair],
            env=os.environ | {"LLAMA_API_KEY": key},
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        if not self._gets_ready():
            self.close()
            raise ModelError(
                f"{program} did not start. To see why, run it with -m {flags['--model']}. "
                f"Or unset {PROGRAM_VARIABLE}."
            )

    @property
    def has_ended(self) -> bool:
        return self._keeper.poll() is not None

    def close(self) -> None:
        self._keeper.communicate()

    def _gets_ready(self) -> bool:
        give_up_at = time.monotonic() + _SECONDS_TO_LOAD
        with httpx2.Client(base_url=self.listening_address, trust_env=False) as client:
            while not self.has_ended and time.monotonic() < give_up_at:
                with suppress(httpx2.TransportError):
                    if client.get("/health").is_success:
                        return True
                time.sleep(0.1)
        return False
