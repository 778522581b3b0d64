"""The grids that an engine gets."""

from collections.abc import Callable

from ....runtime.model.aim_grid import AimGrid, pose_angles
from ...bridge.rig.rig import Rig
from ...offline.aiming.layout import grid_axes, grid_codes, pose_codes
from ...offline.aiming.refine import refined
from ...offline.aiming.settings import AUTO_ERROR, AimSettings, Engine, is_auto
from ...offline.export.settings import EngineName, ExportSettings
from ...offline.recipe import Recipe
from .build import aim_grids

# As the import scripts set each engine up. The runtime corrects the aim, so has no error between poses.
_BLENDS: dict[EngineName, Engine] = {"unreal": "unreal_grid", "unity": "unity", "godot": "godot"}


def export_engine(recipe: Recipe, _aim: AimSettings) -> Engine | None:
    return _BLENDS.get(recipe.export.engine)


def chosen_engine(recipe: Recipe, aim: AimSettings) -> Engine | None:
    """The export's. While that is left at its default, an engine that was chosen for the aim set counts."""
    if recipe.export.engine == ExportSettings().engine and aim.engine != AimSettings().engine:
        return aim.engine
    return export_engine(recipe, aim)


def engine_grids(
    rig: Rig,
    recipe: Recipe,
    problems: list[str],
    engine_of: Callable[[Recipe, AimSettings], Engine | None] = export_engine,
) -> dict[str, AimGrid]:
    """Every set, built or not. One whose grid is "auto" gains the poses that its engine needs.

    A set that is refused is left out, and `problems` is told why. Writes nothing.
    """
    grids = aim_grids(rig, recipe, unbuilt=True, problems=problems)
    for name, grid in grids.items():
        settings = recipe.aim[name]
        if (engine := engine_of(recipe, settings)) and _is_refined(settings):
            grids[name] = refined(rig.body, grid, engine, AUTO_ERROR)
    return grids


def export_codes(settings: AimSettings, grid: AimGrid) -> list[str]:
    """Poses that a build makes keep their codes, however many were added between them."""
    axes = grid_axes(settings)
    built = dict(zip(map(tuple, pose_angles(*axes).T), pose_codes(*axes), strict=True)) if _is_refined(settings) else {}
    return [built.get(tuple(angles), code) for angles, code in zip(grid.angles.T, grid_codes(grid), strict=True)]


def _is_refined(settings: AimSettings) -> bool:
    return is_auto(settings.grid) and settings.max_error is None
