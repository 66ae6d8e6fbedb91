"""One loopback server for OpenAI's Images API and Bedrock's InvokeModel, and a workspace for it."""

import base64
import io
import json
from email.parser import BytesParser
from email.policy import HTTP
from urllib.parse import unquote

from openai.types import ImageEditParams, ImageGenerateParams, ImagesResponse
from PIL import Image

from tests.support.network import Reply, Service

KEY = "sk-loopback-0123456789abcdef"
MODELS = {
    "gpt": "provider: openai, id: gpt-image-2.6-flare, price: {input: 10, output: 40}",
    "nova": "provider: bedrock, id: 'amazon.nova-canvas-v1:0', price: {image: 0.04}",
    "sd": "provider: bedrock, id: 'stability.sd3-5-large-v1:0', price: {image: 0.08}",
    "filler": "provider: bedrock, id: 'us.stability.stable-image-inpaint-v1:0'",
    "finder": "provider: bedrock, id: 'us.stability.stable-image-search-replace-v1:0'",
    "widener": "provider: bedrock, id: 'us.stability.stable-outpaint-v1:0'",
    "cutter": "provider: bedrock, id: 'us.stability.stable-image-remove-background-v1:0'",
}
DEFINITIONS = """
{kind: image, name: Gpt, model: gpt, quality: low,
 operations: [text_to_image, inpaint, outpaint, variation]}
---
{kind: image, name: Nova, model: nova, quality: high}
---
{kind: image, name: Stable, model: [sd, filler, finder, widener, cutter]}
---
{kind: agent, name: Designer, description: Makes pictures., tools: Nova, parents: Assistant}
---
{kind: role, name: artist, actions: [Nova, Designer]}
---
{kind: user, name: ann, roles: artist}
---
{kind: user, name: bob, roles: artist}
"""


def encoded(image, format="PNG", **settings):
    image.save(content := io.BytesIO(), format, **settings)
    return content.getvalue()


def opened(content):
    return Image.open(
        io.BytesIO(base64.b64decode(content) if isinstance(content, str) else content)
    )


def bytes_of(desk, artifact):
    return desk.image(artifact["id"])


def halves(size, left, right):
    image = Image.new("RGB", size, right)
    image.paste(left, (0, 0, size[0] // 2, size[1]))
    return image


def sides(image):
    """A pixel near the left edge, and one near the right."""
    return [image.getpixel((x, image.height // 2)) for x in (4, image.width - 4)]


MADE = encoded(Image.new("RGB", (320, 320), "teal"))
AS_TEXT = base64.b64encode(MADE).decode()


def fields_of(request):
    kind = request.headers["content-type"]
    if not kind.startswith("multipart/"):
        return request.json
    form = BytesParser(policy=HTTP).parsebytes(f"content-type: {kind}\n\n".encode() + request.body)
    parts = {p.get_param("name", header="content-disposition"): p for p in form.iter_parts()}
    return {name: part.get_content() for name, part in parts.items()}


def failing(status, message, code):
    """In a form that both providers' clients read."""
    body = {"error": {"message": message, "code": code}, "message": message}
    return Reply(body, status, {"x-amzn-errortype": code, "retry-after": "0"})


def painting(request):
    given = fields_of(request)
    if "stability" in request.path:
        return {"seeds": [7], "finish_reasons": [None], "images": [AS_TEXT]}
    if "nova" in request.path:
        count = given.get("imageGenerationConfig", {}).get("numberOfImages", 1)
        return {"images": [AS_TEXT] * count}
    shape = ImageEditParams if request.path == "/images/edits" else ImageGenerateParams
    assert given.keys() <= shape.__args__[0].__annotations__.keys()
    usage = {"input_tokens": 100, "output_tokens": 1000, "total_tokens": 1100}
    usage["input_tokens_details"] = {"image_tokens": 80, "text_tokens": 20}
    reply = {"created": 1, "data": [{"b64_json": AS_TEXT}] * int(given["n"]), "usage": usage}
    return json.loads(ImagesResponse.model_validate(reply).model_dump_json())


class Studio:
    def __init__(self, office):
        self.office, self.service = office, office.enter_context(Service(painting))
        shared = f"kind: model, base_url: '{self.service.url}'"
        own = {"openai": "api_key: '${env:STUDIO_KEY}'", "bedrock": "region: us-west-2"}
        models = [
            f"{{{shared}, name: {name}, {keys}, {own['openai' if name == 'gpt' else 'bedrock']}}}"
            for name, keys in MODELS.items()
        ]
        office.write("\n---\n".join(models), "models.yaml").write(DEFINITIONS)

    def file(self, name, content):
        path = self.office.folder.parent / name
        path.write_bytes(content if isinstance(content, bytes) else encoded(content))
        return path

    @property
    def sent(self):
        return fields_of(self.service.seen[-1])

    @property
    def asked(self):
        return unquote(self.service.seen[-1].path)
