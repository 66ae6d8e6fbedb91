"""Routes that look at predictors and anomaly detectors. Training and choosing are actions."""

from collections.abc import Callable
from functools import partial

from deskhand.core.context import Caller, Visitor
from deskhand.core.values import Json, plain
from deskhand.ml import looking
from deskhand.server.api import learning_shapes as shapes
from deskhand.server.api.shapes import Listing
from deskhand.server.bodies import new_router
from deskhand.server.replies import Reply
from deskhand.server.site import Asker, Site, TheSite

router = new_router("learning")


@router.get("/learning", response_model=shapes.Learners)
def list_learners(asker: Asker) -> Reply:
    """The predictors and detectors that you may administer, or all with `edit_definitions`."""
    return Reply(looking.learners(asker))


@router.get("/learning/{name}/models", response_model=Listing[shapes.PredictorModel])
def list_predictor_models(name: str, asker: Asker) -> Reply:
    """A predictor's models. It needs the action `NAME.models`."""
    return Reply(looking.predictor_models(asker, name))


@router.get("/learning/{name}/fields", response_model=shapes.FieldAnalysis)
async def analyse_fields(name: str, asker: Asker, site: TheSite) -> Reply:
    """A predictor's field analysis. It needs the action `NAME.analyse`."""
    return await _counted_as_a_run(looking.field_analysis, name, asker, site)


@router.get("/learning/{name}/groups", response_model=shapes.DetectorModels)
def list_group_models(name: str, asker: Asker) -> Reply:
    """A detector's models. It needs the action `NAME.models`."""
    return Reply(looking.group_models(asker, name))


@router.get("/learning/{name}/flagged", response_model=shapes.FlaggedRows)
async def list_flagged_rows(name: str, asker: Asker, site: TheSite) -> Reply:
    """The records that a detector finds odd. It needs the action `NAME.record`."""
    return await _counted_as_a_run(looking.flagged_rows, name, asker, site)


async def _counted_as_a_run(
    look: Callable[[Caller, str], Json], name: str, asker: Visitor, site: Site
) -> Reply:
    """Reading a whole table takes seconds, so the limit on runs in flight applies."""
    return Reply(plain(await site.running(asker, partial(look, asker, name))))
