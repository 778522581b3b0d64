"""Gathers everything that the runtime needs to play a rig."""

from collections.abc import Mapping

import bpy

from ...runtime.bake.clip import bake_clip
from ...runtime.errors import AimstrideError, did_you_mean
from ...runtime.formats.recipe import Recipe
from ...runtime.formats.weapon import PRESETS, load_weapon
from ...runtime.model.aim_grid import AimGrid
from ...runtime.model.animation_set import AnimationSet
from ...runtime.model.clip import Clip
from ...runtime.model.set_settings import DEFAULT_SET, SetSettings
from ...runtime.model.slots import IDLES
from ...runtime.play.pack import Pack
from ...runtime.sim.weapon_settings import Weapon
from ..bridge.action_names import find_action
from ..bridge.actions import rig_actions
from ..bridge.recordings import is_recording
from ..bridge.rig import Rig
from .aim import aim_grids, grid_for, set_grid
from .bake import baked_clips
from .slots import resolved_slots
from .weapon import current_weapon

_IDLE_OF = {"hip": IDLES["Jog"], "ads": IDLES["Walk"], "crouch": IDLES["Crouch"]}
_STANDING = "Standing pose"


def build_pack(
    rig: Rig, recipe: Recipe, weapons: Mapping[str, Weapon] | None = None, idle: str = "", muzzle: str = ""
) -> Pack:
    """Writes nothing: clips are baked, and missing aim grids solved, in memory.

    `idle` and `muzzle` overrule those of the set that is linked at the start.
    """
    weapons = usual_weapons(rig, recipe) if weapons is None else weapons
    clips = baked_clips(rig, recipe, [action for action in rig_actions(rig.object) if not is_recording(action)])
    slots = resolved_slots(rig, recipe, clips)
    first = next((weapon.animation_set for weapon in weapons.values()), DEFAULT_SET)
    first = first if first in slots else DEFAULT_SET
    if idle:
        idle = find_action(rig.object, idle).name
        if idle not in clips:
            raise AimstrideError(f'the idle "{idle}" is a recording, or cannot be read. Choose another.')
        slots[first] = {**slots[first], _IDLE_OF["hip"]: idle}
    if _IDLE_OF["hip"] not in slots[DEFAULT_SET]:
        slots[DEFAULT_SET] = {**slots[DEFAULT_SET], _IDLE_OF["hip"]: _stand_in(rig, recipe, clips)}

    grids = _Grids(rig, recipe)
    sets = {}
    for name, own in slots.items():
        chosen = recipe.sets.get(name, SetSettings())
        if name == first and (idle or muzzle):
            own = {_IDLE_OF["hip"]: slots[DEFAULT_SET][_IDLE_OF["hip"]], **own}
            aim = grids.overruled(own, chosen, idle, muzzle)
        else:
            aim = grids.of_set(own, chosen, take_any=name == DEFAULT_SET)
        sets[name] = AnimationSet(own, aim, chosen.parent or ("" if name == DEFAULT_SET else DEFAULT_SET))
    used = {clip for each in sets.values() for clip in each.slots.values()}
    return Pack(
        body=rig.body,
        clips={name: clip for name, clip in clips.items() if name in used},
        sets=sets,
        grids={name: grids.known[name] for each in sets.values() for name in each.aim.values()},
        weapons=weapons,
        movement=recipe.movement,
        turn=recipe.turn,
        play=recipe.play,
    )


def usual_weapons(rig: Rig, recipe: Recipe) -> dict[str, Weapon]:
    """The rig's own weapon, and then the presets."""
    own = {recipe.weapon: current_weapon(rig.object, recipe)}
    return own | {name: load_weapon(name) for name in PRESETS if name not in own}


def _stand_in(rig: Rig, recipe: Recipe, clips: dict[str, Clip]) -> str:
    """For a rig with no idle: an aim set's base pose, or else just standing."""
    for settings in recipe.aim.values():
        if settings.action in clips and clips[settings.action].baked.kind in ("idle", "pose"):
            return settings.action
    clips[_STANDING] = bake_clip(rig.body, Clip(_STANDING, rig.body.standing.repeated(2), rig.rate))
    return _STANDING


class _Grids:
    """Finds each set's aim grids: those that the user named, else those built on its idles, else new ones."""

    def __init__(self, rig: Rig, recipe: Recipe) -> None:
        self._rig, self._recipe = rig, recipe
        self._built = aim_grids(rig, recipe)
        self.known: dict[str, AimGrid] = dict(self._built)

    def of_set(self, slots: Mapping[str, str], chosen: SetSettings, take_any: bool) -> dict[str, str]:
        aim = {}
        for stance, slot in _IDLE_OF.items():
            if name := self._named(getattr(chosen, f"aim_{stance}")) or self._set_on(slots.get(slot)):
                aim[stance] = name
        if "hip" not in aim and take_any and self._built:
            aim = self._any_built() | aim
        if "hip" not in aim and _IDLE_OF["hip"] in slots:
            try:
                aim["hip"] = self._solved(slots[_IDLE_OF["hip"]], "")
            except AimstrideError:
                return {}  # a rig with nothing to aim still runs and turns, and the pack's notes say so
        return aim

    def overruled(self, slots: Mapping[str, str], chosen: SetSettings, idle: str, muzzle: str) -> dict[str, str]:
        usual = {} if idle else self.of_set(slots, chosen, take_any=True)
        bases = {stance: self.known[name].base_clip for stance, name in usual.items()}
        return {
            stance: self._solved(base, muzzle) for stance, base in (bases or {"hip": slots[_IDLE_OF["hip"]]}).items()
        }

    def _named(self, name: str) -> str:
        if not name or name in self.known:
            return name
        if name not in self._recipe.aim:
            hint = did_you_mean(name, self._recipe.aim) or " Add it in the Aim panel, or clear the field."
            raise AimstrideError(f'an animation set names the aim set "{name}", which does not exist.{hint}')
        grid = set_grid(self._rig, self._recipe.aim[name], unbuilt=True)
        assert grid is not None
        self.known[name] = grid
        return name

    def _set_on(self, idle: str | None) -> str:
        return self._named(next((name for name, each in self._recipe.aim.items() if each.action == idle), ""))

    def _any_built(self) -> dict[str, str]:
        """The user built these to see them, though on a pose that is not the idle."""
        aim: dict[str, str] = {}
        for name, grid in self._built.items():
            aim.setdefault("ads" if grid.ads else "hip", name)
        return {"hip": next(iter(self._built))} | aim

    def _solved(self, clip: str, muzzle: str) -> str:
        name = f"{clip} (solved for playing)"
        self.known[name] = grid_for(self._rig, self._recipe, bpy.data.actions.get(clip), muzzle)
        return name
