"""Builds the console into the wheel."""

import shutil
import subprocess
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

BUILT = "src/deskhand/server/console/built"


class BuildConsole(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        """An editable install leaves that to `make setup`."""
        if version == "editable":
            return
        if (npm := shutil.which("npm")) is None:
            if not Path(self.root, BUILT).exists():
                self.app.display_warning(
                    "Node.js is not installed, so this Deskhand has no console."
                )
            return
        for command in (["ci", "--silent"], ["run", "--silent", "build"]):
            subprocess.run([npm, *command], cwd=Path(self.root, "console"), check=True)
