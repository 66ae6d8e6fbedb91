"""`artifact`, and the saving of the charts and images that a result holds."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from deskhand.cli.options import As, AsJson, Options, print_json
from deskhand.core.errors import InputError

if TYPE_CHECKING:
    from deskhand.app import Deskhand
    from deskhand.core.values import Json
    from deskhand.runs.result import Result


def artifact(
    context: typer.Context,
    key: Annotated[str, typer.Argument(metavar="ID", help="Its id, from an answer.")],
    save: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write it to a new file; a chart as a page.")
    ] = None,
    user: As = None,
    as_json: AsJson = False,
) -> None:
    """Fetch an artifact that an agent or an image model made."""
    from deskhand.cli.display import out, printable

    options = Options.of(context, user, as_json)
    with options.desk() as desk:
        found = desk.artifact(key, user=options.user)
        if save is not None:
            _save(desk, options, found, save.expanduser())
    if options.as_json:
        print_json(found)
    elif save is None:
        out.print(printable(_as_text(found["content"])), soft_wrap=True)


def show_artifacts(desk: "Deskhand", options: Options, result: "Result") -> None:
    """A terminal cannot draw a chart, so each is saved as a page in the current folder. So is an
    image, under its own name."""
    from deskhand.agents.outputs.declared import CHART
    from deskhand.cli.display import out, printable, show_error
    from deskhand.runs.artifacts import images_in, is_image

    output = result.output
    for each in output.get("artifacts", ()) if "calls" in output else images_in(output):
        said = f"{each['name']}: {options.command('artifact', each['id'])}"
        if is_image(each) or each["name"] == CHART:
            what = "Image" if is_image(each) else "Chart"
            file = Path(each["name"] if is_image(each) else f"chart-{each['id']}.html").resolve()
            try:
                _save(desk, options, desk.artifact(each["id"], user=options.user), file)
                said = f"{what}: {file}"
            except InputError as error:
                show_error(error.message)
                said = f"{what}: {options.command('artifact', each['id'], '--save', 'FILE')}"
        out.print(printable(said), soft_wrap=True)


def _save(desk: "Deskhand", options: Options, found: "Json", file: Path) -> None:
    from deskhand.agents.outputs.declared import CHART
    from deskhand.agents.outputs.page import chart_page
    from deskhand.runs.artifacts import is_image

    if is_image(found):
        content = desk.image(found["id"], user=options.user)
    else:
        content = (chart_page if found["name"] == CHART else _as_text)(found["content"]).encode()
    try:
        with file.open("xb") as opened:
            opened.write(content)
    except OSError as error:
        raise InputError(f"{file} cannot be written: {error.strerror}.") from None


def _as_text(content: object) -> str:
    from deskhand.core.values import to_text

    return content if isinstance(content, str) else to_text(content)
