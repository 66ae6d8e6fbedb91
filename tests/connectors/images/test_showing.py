import base64
import json
import random

import pytest
from PIL import Image
from typer.testing import CliRunner

from deskhand.cli.main import app
from deskhand.core.errors import InputError
from deskhand.testing import ScriptedModel, call, say
from tests.connectors.images.studio import AS_TEXT, MADE, bytes_of, encoded, opened
from tests.server.mcp.clients import MODERN, Connection
from tests.support.serving import Served, refusal_of
from tests.support.workspaces import failure_of

MILL = {"prompt": "A mill"}


def test_an_agent_edits_an_attachment_and_then_its_own_result(studio, postgres_db, monkeypatch):
    monkeypatch.setenv("DESKHAND_STATE_URL", postgres_db.url)
    photo = studio.file("photo.png", Image.new("RGB", (640, 320), "red"))
    with ScriptedModel(
        call("Nova.inpaint", {"region": "the door", "prompt": "A gate"}),
        say("Done.").expecting("image/png"),
        call("Nova.variation", {"count": 2}),
        say("Here."),
        call("Nova.remove_background"),
        say("Which?").expecting("Say which image is meant"),
    ) as model:
        desk = studio.office.open(model)
        first = desk.ask("Make the door a gate", agent="Designer", files=[photo], user="ann")
        assert opened(studio.sent["inPaintingParams"]["image"]).size == (640, 320)
        then = {"conversation": first.conversation, "user": "ann"}
        assert len(desk.ask("Vary it", **then).output["artifacts"]) == 2
        assert opened(studio.sent["imageVariationParams"]["images"][0]).size == (320, 320)
        desk.ask("Cut it out", **then)
    (image,) = first.output["artifacts"]
    assert (bytes_of(desk, image), first.output["tables"]) == (MADE, [])
    assert not any(each.images or AS_TEXT[:60] in str(each) for each in model.requests)
    assert desk.image(image["id"], user="ann") == MADE
    with pytest.raises(InputError, match="no artifact"):
        desk.image(image["id"], user="bob")
    for given in ({"artifact": image["id"]}, {"image": image["file"]}):
        assert failure_of(desk.call("Nova.variation", given, user="bob"))[0].startswith("unknown_")


def test_the_command_line_saves_images(studio, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def command(*arguments):
        """In this process, which has the providers' clients loaded."""
        return CliRunner().invoke(app, ["-C", str(studio.office.folder), *arguments])

    shown = command("call", "Nova.text_to_image", "--input", json.dumps(MILL))
    (saved,) = tmp_path.glob("image-*.png")
    assert (shown.stdout.strip(), saved.read_bytes()) == (f"Image: {saved}", MADE)
    command("artifact", saved.stem.removeprefix("image-"), "--save", "mill.png")
    assert (tmp_path / "mill.png").read_bytes() == MADE


def test_http_chat_and_mcp_show_an_image_to_its_own_user(studio):
    served = Served(studio.office, ScriptedModel(call("Nova.text_to_image", MILL), say("Here.")))
    chat = {"model": "Designer", "messages": [{"role": "user", "content": "Draw a mill"}]}
    said = served("ann").post("/v1/chat/completions", json=chat).json()["choices"][0]["message"]
    address = said["content"].split()[-1]
    image = served("ann").get(address)
    assert (image.headers["content-type"], image.content) == ("image/png", MADE)
    assert refusal_of(served("bob").get(address)) == (404, "unknown_artifact")

    noise = encoded(Image.frombytes("RGB", (512, 512), random.Random(1).randbytes(512 * 512 * 3)))
    studio.service.answers({"images": [AS_TEXT, base64.b64encode(noise).decode()]})
    with Connection().over_http(served.url + "/mcp", served.token("ann"), MODERN) as client:
        (tool,) = [name for name in client.tools() if name.endswith("text_to_image")]
        _, small, large = client.reply(tool, MILL | {"count": 2}).content
    assert (small.mime_type, small.data, large.mime_type) == ("image/png", AS_TEXT, "image/jpeg")
