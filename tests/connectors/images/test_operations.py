import json

from PIL import Image

from deskhand import Deskhand
from deskhand.app import visitor_of
from deskhand.llm.images.families import family_of
from deskhand.llm.images.request import Size
from deskhand.llm.model import Model
from tests.connectors.images.studio import AS_TEXT, MADE, bytes_of, encoded, halves, opened, sides
from tests.support.workspaces import failure_of

RED, BLUE, BLACK, WHITE = (255, 0, 0), (0, 0, 255), (0, 0, 0), (255, 255, 255)
ORIENTATION, CAMERA = 0x0112, 0x0110


def made(result):
    assert result.status == "done", result.error
    return result.output["artifacts"]


def test_new_images_are_artifacts_whose_bytes_stay_out_of_the_journal(studio):
    desk = studio.office.open()
    result = desk.call("Gpt.text_to_image", {"prompt": "A mill", "count": 2, "size": "1536 X 1024"})
    first, second = made(result)
    assert (studio.asked, studio.sent) == (
        "/images/generations",
        {"model": "gpt-image-2.6-flare", "prompt": "A mill", "n": 2}
        | {"size": "1536x1024", "quality": "low", "output_format": "png"},
    )
    assert (first["media_type"], first["width"], first["height"]) == ("image/png", 320, 320)
    assert bytes_of(desk, first) == bytes_of(desk, second) == MADE
    assert result.usage == {"model_calls": 1, "input_tokens": 100, "output_tokens": 1000}

    varied = desk.call("Nova.variation", {"artifact": first["id"]})
    assert opened(studio.sent["imageVariationParams"]["images"][0]).size == (320, 320)
    assert AS_TEXT[:60] not in json.dumps([desk.trace(each.run) for each in (result, varied)])
    made(desk.call("Nova.remove_background", {"image": first["file"]}))
    assert studio.sent.keys() == {"taskType", "backgroundRemovalParams"}

    made(desk.call("Nova.text_to_image", {"prompt": "A mill"}))
    assert studio.asked == "/model/amazon.nova-canvas-v1:0/invoke"
    assert studio.sent["textToImageParams"] == {"text": "A mill"}
    config = {"numberOfImages": 1, "quality": "premium", "width": 1024, "height": 1024}
    assert studio.sent["imageGenerationConfig"].items() > config.items()

    given = {"prompt": "A mill", "count": 2, "size": "1920x1080"}
    result = desk.call("Stable.text_to_image", given)
    assert (len(made(result)), result.usage["model_calls"]) == (2, 2)
    assert studio.sent == {"prompt": "A mill", "aspect_ratio": "16:9", "output_format": "png"}
    made(desk.call("Stable.variation", {"artifact": first["id"]}))
    assert studio.sent.keys() == {"prompt", "mode", "strength", "image", "output_format"}
    made(desk.call("Stable.remove_background", {"artifact": first["id"]}))
    assert "remove-background" in studio.asked
    assert studio.sent.keys() == {"image", "output_format"}


def test_a_mask_means_the_same_with_every_model_on_a_photo_that_is_stored_sideways(studio):
    exif = Image.Exif()
    exif.update({ORIENTATION: 6, CAMERA: "A private camera"})
    sideways = halves((500, 400), RED, BLUE).transpose(Image.Transpose.ROTATE_90)
    given = {
        "image": studio.file("photo.webp", encoded(sideways, "WEBP", lossless=True, exif=exif))
    }
    blurred = encoded(halves((250, 200), WHITE, BLACK), "JPEG")
    given |= {"mask": studio.file("left.jpg", blurred), "prompt": "Moss"}
    desk = studio.office.open()

    def sent(action, key=None, mask="mask"):
        made(desk.call(action, given))
        fields = studio.sent[key] if key else studio.sent
        image, mask = opened(fields["image"]), opened(fields[mask])
        assert (sides(image), image.size, dict(image.getexif())) == ([RED, BLUE], mask.size, {})
        assert len(mask.getcolors()) == 2
        return sides(mask)

    assert sent("Gpt.inpaint") == [(*BLACK, 0), (*BLACK, 255)]
    assert sent("Gpt.outpaint") == [(*BLACK, 255), (*BLACK, 0)]
    assert (studio.asked, studio.sent["size"]) == ("/images/edits", "912x720")
    assert sent("Nova.inpaint", "inPaintingParams", "maskImage") == [BLACK, WHITE]
    assert sent("Nova.outpaint", "outPaintingParams", "maskImage") == [BLACK, WHITE]
    assert sent("Stable.inpaint") == [255, 0]
    assert sent("Stable.outpaint") == [0, 255]


def test_an_edit_takes_a_region_in_words_or_a_larger_canvas(studio):
    desk, cut_out = studio.office.open(), Image.new("RGBA", (400, 400), (0, 0, 0, 0))
    given = {"image": studio.file("logo.png", cut_out), "prompt": "Moss"}
    made(desk.call("Nova.outpaint", given | {"region": "the door"}))
    assert studio.sent["outPaintingParams"]["maskPrompt"] == "the door"
    assert sides(opened(studio.sent["outPaintingParams"]["image"])) == [WHITE, WHITE]
    made(desk.call("Gpt.inpaint", given | {"region": "the {door}"}))
    assert "the {door}" in studio.sent["prompt"] and "Moss" in studio.sent["prompt"]
    made(desk.call("Stable.inpaint", given | {"region": "the door"}))
    assert ("search-replace" in studio.asked, studio.sent["search_prompt"]) == (True, "the door")

    made(desk.call("Stable.outpaint", given | {"size": "801x400"}))
    assert [studio.sent[side] for side in ("left", "right", "up", "down")] == [200, 201, 0, 0]
    assert opened(studio.sent["image"]).size == (400, 400)
    made(desk.call("Nova.outpaint", given | {"size": "640x320"}))
    kept = opened(studio.sent["outPaintingParams"]["maskImage"]).point(lambda level: 255 - level)
    assert (kept.size, kept.getbbox()) == ((640, 320), (160, 0, 480, 320))


def test_what_cannot_work_is_refused_before_anything_is_paid_for(studio):
    desk, square = studio.office.open(), (320, 320)
    edit = {"image": studio.file("photo.png", MADE), "prompt": "Moss"}
    masks = {
        "same shape": halves((320, 200), WHITE, BLACK),
        "transparent": Image.new("RGBA", square),
        "has no white": Image.new("1", square),
        "not black and white": Image.linear_gradient("L"),
        "is not an image": b"%PDF-1.7",
    }
    for told, mask in masks.items():
        result = desk.call("Nova.inpaint", edit | {"mask": studio.file("mask.png", mask)})
        assert told in failure_of(result)[1]
    banner = studio.file("banner.png", Image.new("RGB", (900, 100)))
    for action, given, told in [
        ("Nova.inpaint", edit, "Say where, with 'mask' or 'region'"),
        ("Nova.outpaint", edit | {"region": "a", "size": "640x320"}, "only one"),
        ("Nova.outpaint", edit | {"size": "320x320"}, "nothing to paint"),
        ("Stable.outpaint", edit | {"region": "a"}, "region"),
        ("Nova.variation", {}, "no image to work on"),
        ("Nova.variation", {"artifact": "0123"}, "no artifact"),
        ("Nova.variation", {"image": studio.file("cut.png", MADE[:200])}, "cut.png is damaged"),
        ("Gpt.variation", {"image": banner}, "more than 3 times"),
        ("Gpt.text_to_image", {"prompt": "a", "size": "1920x1090"}, "nearest size is 1920x1088"),
        ("Gpt.text_to_image", {"prompt": "a", "size": "large"}, "such as 1536x1024"),
        ("Stable.text_to_image", {"prompt": "a", "size": "800x600"}, "It makes 1:1, 16:9"),
        ("Nova.text_to_image", {"prompt": "a" * 1025}, "takes 1,024"),
        ("Nova.text_to_image", {"prompt": " "}, "prompt"),
        ("Nova.text_to_image", {"prompt": "a", "count": 5}, "count"),
    ]:
        assert told in failure_of(desk.call(action, given))[1]
    assert studio.service.seen == []


def test_any_image_of_an_allowed_shape_gets_an_allowed_size(studio):
    lengths = [1, 2, 3, 64, 100, 250, 467, 1080, 1402, 3024, 4032, 4096, 12_000, 16_000]
    for model in visitor_of(studio.office.open(), "admin").workspace.all(Model):
        sizes = family_of(model).sizes
        for size in (Size(width, height) for width in lengths for height in lengths):
            if max(size) / min(size) <= sizes.most_stretch:
                nearest = sizes.nearest(size, "It", model.label)
                assert sizes.allow(nearest) and abs(nearest.shape / size.shape - 1) < 0.04


def test_check_says_what_a_model_lacks_and_contacts_nothing(studio):
    assert Deskhand.check(studio.office.folder) == []
    for keys, told in [
        ("model: gpt, operations: remove_background", "cannot do remove_background, only text_to"),
        ("model: cutter", "advice: bedrock:us.stability.stable-image-remove-background-v1:0 can"),
        ("model: nova, size: 100x100", "nearest size is 320x320"),
        ("model: nova, operations: []", "is empty"),
        ("model: claude", "because its provider is anthropic"),
        ("model: retired", "needs the `id` of an image model"),
        ("model: nove", "Did you mean 'nova'?"),
    ]:
        studio.office.write(
            f"""
            {{kind: image, name: More, {keys}}}
            ---
            {{kind: model, name: claude, provider: anthropic, id: any}}
            ---
            {{kind: model, name: retired, provider: openai, id: dall-e-2}}
            """,
            "more.yaml",
        )
        (problem,) = Deskhand.check(studio.office.folder)
        assert told in str(problem)
    assert studio.service.seen == []
