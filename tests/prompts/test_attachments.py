import base64
import io
import json
import struct

import pytest
from PIL import Image, ImageOps

from deskhand.core.errors import InputError
from deskhand.files import pictures
from deskhand.prompts.attachments import MAX_IMAGES
from tests.llm.hosted import servers
from tests.llm.hosted.asking import found
from tests.llm.hosted.servers import KEY, CompatibleServer
from tests.support.documents import write_pdf
from tests.support.workspaces import failure_of

PROMPT = "{kind: prompt, name: Read, user: 'Sum up ${file}', inputs: {file: {type: file}}}"
TERMS = ("Terms", "Payment is due in 30 days.")


def written(path, content):
    path.write_bytes(content)
    return path


def photo(path, size=(40, 20), mode="RGB", colour="red", **options):
    Image.new(mode, size, colour).save(path, **options)
    return path


def opened(content):
    return Image.open(io.BytesIO(content))


def last_message(desk, model, file):
    result = desk.call("Read", {"file": file})
    assert result.status == "done", result.error
    return model.requests[-1].messages[-1]


def test_a_text_model_gets_all_of_a_documents_text(office, scripted, tmp_path):
    office.write(PROMPT)
    desk, model = scripted("Fine.", "Fine.", "Fine.")
    message = last_message(desk, model, write_pdf(tmp_path / "terms.pdf", TERMS, TERMS))
    assert message.text.startswith("Sum up [Start of terms.pdf]\n[Page 1]")
    assert message.text.count(TERMS[1]) == message.text.count("Acme Ltd - Confidential") == 2
    assert message.images == ()
    assert TERMS[1] in last_message(desk, model, write_pdf(tmp_path / "no suffix", TERMS)).text
    rows = written(tmp_path / "cars.csv", b"\xef\xbb\xbfBMW;${file}\r\n00501;NA\r\n")
    assert "\nBMW;${file}\n00501;NA\n" in last_message(desk, model, rows).text


def test_a_text_model_is_given_no_picture(office, scripted, tmp_path):
    office.write(PROMPT)
    desk, _ = scripted()
    for file in (
        write_pdf(tmp_path / "scan.pdf", None),
        write_pdf(tmp_path / "partly.pdf", TERMS, None),
        photo(tmp_path / "dent.png"),
    ):
        code, message = failure_of(desk.call("Read", {"file": file}))
        assert code == "needs_vision"
        assert file.name in message
        assert "Use a vision model" in message


@pytest.mark.parametrize(
    ("form", "has_text", "pages"), [("pages", False, 2), ("text", True, 0), ("both", True, 2)]
)
def test_a_vision_model_gets_a_pdf_as_the_prompt_says(
    office, scripted, tmp_path, form, has_text, pages
):
    office.write(PROMPT.replace("{kind", f"{{pdf: {form}, kind"))
    desk, model = scripted("Fine.", "Fine.", vision=True)
    message = last_message(desk, model, write_pdf(tmp_path / "terms.pdf", TERMS, TERMS))
    assert (TERMS[1] in message.text, len(message.images)) == (has_text, pages)
    [page] = last_message(desk, model, write_pdf(tmp_path / "scan.pdf", None)).images
    assert page.label == "scan.pdf, page 1 of 1"
    assert opened(page.content).height == pictures.LONGEST_SIDE
    assert opened(page.content).getpixel((500, 800)) == pytest.approx((200, 200, 200), abs=3)


def test_images_arrive_upright_small_and_without_metadata(office, scripted, tmp_path):
    office.write(PROMPT.replace("type: file", "type: 'file[]'"))
    desk, model = scripted("Fine.", vision=True)
    exif = Image.Exif()
    exif.update({0x0112: 6, 0x010F: "A camera"})
    files = [
        photo(tmp_path / "turned.jpg", (3136, 400), exif=exif),
        photo(tmp_path / "clear.png", mode="RGBA", colour=(0, 0, 0, 0)),
        photo(tmp_path / "deep.png", mode="I;16", colour=128 * 257),
        photo(tmp_path / "fax.tiff", save_all=True, append_images=[Image.new("1", (9, 9))]),
    ]
    turned, clear, deep, *fax = (opened(e.content) for e in last_message(desk, model, files).images)
    assert (turned.size, dict(turned.getexif())) == ((200, 1568), {})
    assert (clear.getpixel((0, 0)), deep.getpixel((0, 0))) == ((255,) * 3, (128,) * 3)
    assert [each.size for each in fax] == [(40, 20), (9, 9)]


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_photo_is_turned_and_mirrored_as_its_camera_says(orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    Image.frombytes("RGB", (3, 2), bytes(range(18))).save(file := io.BytesIO(), "PNG", exif=exif)
    upright = pictures.upright_image(file.getvalue(), "")
    expected = ImageOps.exif_transpose(opened(file.getvalue()))
    assert (upright.size, upright.tobytes()) == (expected.size, expected.tobytes())


def test_a_fax_keeps_its_shape_and_odd_metadata_does_no_harm(tmp_path):
    odd = b"Exif\0\0II*\0" + struct.pack(
        "<IHHHIIHHIII", 8, 2, 0x0112, 3, 1, 6, 0x0128, 4, 1, 2**24, 0
    )
    sizes = {
        photo(tmp_path / "fax.tiff", mode="1", colour=0, dpi=(200, 100)): (40, 40),
        photo(tmp_path / "junk.png", exif=b"Exif\0\0junkjunkjunk"): (40, 20),
        photo(tmp_path / "odd.jpg", exif=odd): (
            20,
            40,
        ),
    }
    assert {file: pictures.upright_image(file.read_bytes(), "").size for file in sizes} == sizes
    with pytest.raises(InputError, match="32-bit"):
        pictures.upright_image(photo(tmp_path / "f.tiff", mode="F", colour=0.5).read_bytes(), "")


def test_a_file_that_cannot_be_sent_is_named_with_the_cause(office, scripted, tmp_path):
    office.write(PROMPT)
    desk, _ = scripted(vision=True)
    whole = photo(tmp_path / "whole.png", (400, 400)).read_bytes()
    causes = {
        write_pdf(tmp_path / "long.pdf", *[TERMS] * (MAX_IMAGES + 1)): "has 51 pages",
        write_pdf(tmp_path / "locked.pdf", TERMS, password="x"): "is encrypted",
        photo(tmp_path / "vast.png", (9000, 9000), "1", 0): "pixels",
        written(tmp_path / "half.png", whole[: len(whole) // 2]): "is damaged",
        written(tmp_path / "phone.heic", b"\0\0\0\x18ftypheic"): "Save it as PNG or JPEG",
        written(tmp_path / "fake.pdf", b"Hello"): "is not a PDF",
        written(tmp_path / "book.xlsx", b"PK\3\4\0\xff"): "a workbook as CSV",
    }
    for file, cause in causes.items():
        code, message = failure_of(desk.call("Read", {"file": file}))
        assert (code, message.split()[0]) == ("unknown_file", file.name)
        assert cause in message


def test_text_that_is_too_long_is_refused_and_not_cut(office, scripted, tmp_path):
    office.write(PROMPT)
    desk, _ = scripted()
    file = written(tmp_path / "long.txt", b"word " * 1_000_000)
    assert failure_of(desk.call("Read", {"file": file}))[0] == "prompt_too_long"


def test_a_records_file_is_read_through_the_gate(office, sqlite_db, scripted, tmp_path):
    content = write_pdf(tmp_path / "terms.pdf", TERMS).read_bytes()
    sqlite_db.run(f"""CREATE TABLE deals (id INTEGER PRIMARY KEY, file BLOB);
                      INSERT INTO deals VALUES (1, x'{content.hex()}')""")
    office.connect(sqlite_db, "deals").write(PROMPT.replace("{kind", "{table: deals, kind"))
    [problem] = office.problems()
    assert "{type: file, table: deals}" in problem
    office.write("""
        {kind: prompt, name: Read, table: deals, user: "${file}",
         inputs: {file: {type: file, table: deals}}}
        ---
        {kind: role, name: clerk, actions: [Read], tables: {deals: {allow: [read], hide: [file]}}}
        ---
        {kind: user, name: cleo, roles: [clerk]}
    """)
    desk, _ = scripted("Fine.", "Fine.")
    assert desk.call("Read.record", {"key": 1}).output == {"text": "Fine."}
    assert TERMS[1] in desk.call("Read.try", {"key": 1}).output["prompt"][0]["text"]
    assert "no attachment" in failure_of(desk.call("Read.record", {"key": 1}, user="cleo"))[1]


def model_at(server, name, more=""):
    return f"""{{kind: model, name: {name}, provider: {server.provider}, id: {server.model_id},
        base_url: '{server.url}', api_key: {KEY}{more}}}\n---\n"""


def images_in(server):
    """As each provider's format holds them: the media type, and base64."""
    body = server.requests[0].body
    if server.provider == "anthropic":
        return [(each["media_type"], each["data"]) for each in found(body, "source")]
    if server.provider == "google":
        parts = found(body, "inlineData")
        return [(each.get("mimeType") or each["mime_type"], each["data"]) for each in parts]
    urls = [
        each if server.provider == "openai" else each["url"] for each in found(body, "image_url")
    ]
    return [tuple(each.removeprefix("data:").split(";base64,")) for each in urls]


@pytest.mark.parametrize("kind", servers.SERVERS, ids=lambda kind: kind.provider)
def test_images_reach_each_provider_and_no_trace(office, tmp_path, kind):
    with kind("Fine.") as server:
        more = ", vision: true" * (kind is CompatibleServer)
        desk = office.write(model_at(server, "standard", more) + PROMPT).open()
        result = desk.call("Read.try", {"file": write_pdf(tmp_path / "terms.pdf", TERMS, None)})
    assert result.output["output"] == {"text": "Fine."}
    images = images_in(server)
    assert [media_type for media_type, _ in images] == ["image/jpeg"] * 2
    assert opened(base64.urlsafe_b64decode(images[0][1])).size == (1109, 1568)
    assert "terms.pdf, page 2 of 2:" in found(server.requests[0].body, "text")
    trace = json.dumps(desk.trace(result.run), default=str)
    assert "terms.pdf, page 2 of 2" in trace
    assert not any(data[:40] in trace for _, data in images)


def test_each_model_of_an_alias_gets_what_it_can_read(office, tmp_path):
    with CompatibleServer("From text.") as plain, CompatibleServer("From images.") as seeing:
        models = model_at(plain, "plain") + model_at(seeing, "seeing", ", vision: true")
        alias = "{kind: alias, name: standard, stable: [plain, seeing]}\n---\n"
        desk = office.write(models + alias + PROMPT).open()
        files = [write_pdf(tmp_path / "terms.pdf", TERMS), write_pdf(tmp_path / "scan.pdf", None)]
        replies = [desk.call("Read", {"file": each}).output["text"] for each in files]
    assert replies == ["From text.", "From images."]
    assert (len(images_in(plain)), len(images_in(seeing))) == (0, 1)
