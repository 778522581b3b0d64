"""The recipe: every setting of one rig. The panel edits it, and headless runs take it as a file."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

from ...runtime.formats.tables import from_table, take_version
from ...runtime.formats.toml_files import read_toml
from ...runtime.settings import Settings, setting
from ...runtime.sim.movement.settings import MovementSettings
from ...runtime.sim.techniques import PlaySettings
from ...runtime.sim.turn.yaw_offset import TurnSettings
from .aiming.settings import AimSettings
from .bake.settings import BakeSettings, ClipSettings
from .blockout.settings import BlockoutSettings
from .check.settings import CheckSettings
from .export.settings import EngineName, ExportSettings
from .guns.settings import HoldSettings
from .hitboxes.settings import HitboxSettings
from .mapping.settings import RigSettings
from .preview_settings import PreviewSettings
from .retarget.settings import RetargetSettings
from .set_settings import SetSettings
from .writing.toml import dump_toml
from .writing.toml_comments import write_keeping_comments

FORMAT = 1


@dataclass(frozen=True)
class Recipe(Settings):
    weapon: str = setting("rifle", "The weapon to preview: a preset's name, or a TOML file")
    weapons: tuple[str, ...] = setting((), "The only weapons to export and preview: presets, TOML files or holds")
    rig: RigSettings = setting(RigSettings(), "Corrections to what is found about the rig")
    retarget: dict[str, RetargetSettings] = setting({}, "Corrections for each source skeleton by name, or for all")
    bake: BakeSettings = setting(BakeSettings(), "How clips are baked")
    clips: dict[str, ClipSettings] = setting({}, "Corrections for single clips, by action name", picks="action")
    holds: dict[str, HoldSettings] = setting({}, "The guns and how they are held, by name")
    aim: dict[str, AimSettings] = setting({}, "The aim sets, by name")
    sets: dict[str, SetSettings] = setting({}, "The animation sets, by name")
    hitboxes: dict[str, HitboxSettings] = setting({}, "Corrections to the capsules that bullets hit, by part")
    movement: MovementSettings = setting(MovementSettings(), "How the game moves the character")
    turn: TurnSettings = setting(TurnSettings(), "Turning in place")
    play: PlaySettings = setting(PlaySettings(), "How clips are played")
    preview: PreviewSettings = setting(PreviewSettings(), "What the viewport shows during a preview")
    blockout: BlockoutSettings = setting(BlockoutSettings(), "How placeholder clips are made")
    check: CheckSettings = setting(CheckSettings(), "The audit's thresholds and severities")
    export: ExportSettings = setting(ExportSettings(), "How clips are exported")

    def set_named(self, name: str) -> SetSettings:
        """A set needs no entry until something is chosen for it."""
        return self.sets.get(name, SetSettings())


def load_recipe(path: Path, base: Recipe | None = None) -> Recipe:
    """What the file leaves out comes from `base`, or from the defaults."""
    table = read_toml(path)
    take_version(table, str(path), FORMAT)
    return from_table(Recipe, table, str(path), base)


def with_files_beside(recipe: Recipe, folder: Path) -> Recipe:
    """Listed weapon files that are in the recipe's folder, and not in the working folder, get their full paths."""
    files = (name for name in recipe.weapons if name.lower().endswith(".toml") and not os.path.exists(name))  # noqa: PTH110
    found = {name: str((folder / name).absolute()) for name in files if os.path.exists(folder / name)}  # noqa: PTH110
    holds = {name: replace(hold, weapon=found.get(hold.weapon, hold.weapon)) for name, hold in recipe.holds.items()}
    weapon, *weapons = (found.get(name, name) for name in (recipe.weapon, *recipe.weapons))
    return replace(recipe, weapon=weapon, weapons=tuple(weapons), holds=holds)


def save_recipe(path: Path, recipe: Recipe) -> None:
    write_keeping_comments(path, dump_toml(recipe, FORMAT))


def for_engine(recipe: Recipe, engine: EngineName) -> Recipe:
    return replace(recipe, export=replace(recipe.export, engine=engine))
