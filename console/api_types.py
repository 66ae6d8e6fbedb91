"""Writes src/api/schema.d.ts, the types of the console's client, from the server's routes."""

import json
import subprocess
import tempfile
from pathlib import Path

from deskhand.server.application import routes_alone

CONSOLE = Path(__file__).parent

with tempfile.TemporaryDirectory() as folder:
    schema = Path(folder, "openapi.json")
    schema.write_text(json.dumps(routes_alone().openapi()), encoding="utf-8")
    options = ["--output", "src/api/schema.d.ts", "--default-non-nullable=false"]
    generate = ["npx", "openapi-typescript", schema, *options]
    subprocess.run(generate, cwd=CONSOLE, check=True, stdout=subprocess.DEVNULL)
