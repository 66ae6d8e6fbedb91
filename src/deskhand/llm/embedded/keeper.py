"""Runs a program until standard input closes, so that a killed Deskhand leaves none behind."""

import os
import subprocess
import sys
import threading


def _keep(command: list[str]) -> int:
    program = subprocess.Popen(command, stdin=subprocess.DEVNULL)

    def end_with_the_input() -> None:
        os.read(0, 1)
        program.kill()

    threading.Thread(target=end_with_the_input, daemon=True).start()
    return program.wait()


if __name__ == "__main__":
    sys.exit(_keep(sys.argv[1:]))
