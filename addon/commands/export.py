"""`aimstride export`: files for an engine."""

from argparse import ArgumentParser, BooleanOptionalAction
from dataclasses import replace
from typing import get_args

from ..offline.export.settings import EngineName, ExportSettings, RootMotion
from ..services.outcome import Outcome
from ..services.work import finish
from .command import Command, Job, given_settings


def _add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--engine", choices=get_args(EngineName), help="what to export for (the recipe's, or else unreal)")
    add("--root-motion", choices=get_args(RootMotion), help="where travel is keyed in the exported clips (keep)")
    add("--meshes", action=BooleanOptionalAction, help="include skinned meshes and attached objects (yes)")
    add("--unticked", action=BooleanOptionalAction, help="include clips that are unticked in the Clips panel (no)")
    add("--recordings", action=BooleanOptionalAction, help="include recordings, such as simulate makes (no)")
    add("--file-per-clip", action=BooleanOptionalAction, help="write each clip to a file of its own (no)")
    add("--only-changed", action=BooleanOptionalAction, help="rewrite only files whose clips have changed (no)")


def _run_file(job: Job) -> Outcome:
    from ..services.export.ship import export

    recipe = job.recipe
    recipe = replace(recipe, export=replace(recipe.export, **given_settings(job.args, ExportSettings)))
    return finish(export(job.rig, recipe, job.stem, job.delivery, job.opening.failures))


COMMAND = Command("write FBX, glTF or a runtime pack, with curves and markers", _add_arguments, _run_file)
