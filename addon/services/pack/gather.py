"""Gathers everything that the runtime needs to play a rig."""

from collections.abc import Collection, Mapping

from ....runtime.errors import AimstrideError
from ....runtime.formats.weapon import PRESETS, ignored_settings, load_weapon
from ....runtime.model.animation_set import DEFAULT_SET, AnimationSet
from ....runtime.model.clip import Clip
from ....runtime.play.pack import Pack
from ....runtime.weapons.settings import Weapon
from ...bridge.actions.curves import rig_actions
from ...bridge.actions.names import find_action
from ...bridge.reading.live_pose import read_live_pose
from ...bridge.rig.rig import Rig
from ...bridge.stored.played import is_recording
from ...offline.bake.clip import bake_clip
from ...offline.hitboxes.fit import fit_hitboxes
from ...offline.recipe import Recipe
from ...offline.set_settings import SetSettings
from ..aim.choice import IDLE_OF
from ..bake import baked_clips
from ..hold.pose import standing_skin
from ..hold.weapons import carried
from ..slots import resolved_slots
from ..weapon.arsenal import recipe_weapons
from .grids import Grids, aiming_idle, standing_clips

_IDLE = IDLE_OF["hip"]
_STANDING = "Standing pose"


def build_pack(
    rig: Rig,
    recipe: Recipe,
    weapons: Mapping[str, Weapon] | None = None,
    idle: str = "",
    muzzle: str = "",
    warnings: list[str] | None = None,
    among: Collection[str] | None = None,
) -> Pack:
    """Writes nothing: clips are baked, and missing aim grids solved, in memory.

    `idle` and `muzzle` overrule those of the set that is linked at the start. `warnings` is added to.
    Given `among`, no other clip is used.
    """
    weapons = usual_weapons(rig, recipe) if weapons is None else weapons
    warnings = [] if warnings is None else warnings
    warnings += [line for weapon in weapons.values() for line in ignored_settings(weapon)]
    actions = [action for action in rig_actions(rig.object) if among is None or action.name in among]
    clips = baked_clips(rig, recipe, [action for action in actions if not is_recording(action)])
    slots = resolved_slots(recipe, clips)
    first = next((weapon.animation_set for weapon in weapons.values()), DEFAULT_SET)
    first = first if first in slots else DEFAULT_SET
    if _IDLE not in slots[DEFAULT_SET]:
        slots[DEFAULT_SET] = {**slots[DEFAULT_SET], _IDLE: _stand_in(rig, recipe, clips)}
    grids = Grids(rig, recipe, clips, muzzle, warnings)
    usual = slots[first].get(_IDLE, slots[DEFAULT_SET][_IDLE])
    if idle and (idle := find_action(rig.object, idle).name) not in clips:
        raise AimstrideError(f'the idle "{idle}" is a recording, or cannot be read. Choose another.')
    if muzzle and not idle and not grids.declared:
        idle = aiming_idle(rig, recipe, clips, usual, muzzle)
    if idle or muzzle:
        slots[first] = {**slots[first], _IDLE: idle or usual}

    sets = {}
    for name in sorted(slots, key=lambda name: name != first):
        own, chosen = slots[name], recipe.set_named(name)
        # The default set may have borrowed this one's idle, and then they hold the same weapon.
        main = name == DEFAULT_SET or (name != "unarmed" and own.get(_IDLE) == slots[DEFAULT_SET][_IDLE])
        if name != first:
            aim = grids.of_set(name, own, chosen, take_any=main, first=False)
        elif idle in ("", usual):
            aim = grids.of_set(
                "" if idle else name, own, chosen, take_any=not idle and (main or bool(muzzle)), first=True
            )
        else:  # the set's other stances belong to another hold
            aim = grids.of_set("", {_IDLE: idle}, SetSettings(), take_any=False, first=True)
        sets[name] = AnimationSet(own, aim, chosen.parent or ("" if name == DEFAULT_SET else DEFAULT_SET))
    used = {clip for each in sets.values() for clip in each.slots.values()}
    return Pack(
        body=rig.body,
        clips={name: clip for name, clip in clips.items() if name in used},
        sets={name: sets[name] for name in slots},
        grids={name: grids.known[name] for each in sets.values() for name in each.aim.values()},
        weapons=weapons,
        movement=recipe.movement,
        turn=recipe.turn,
        play=recipe.play,
        hitboxes=fit_hitboxes(rig.body, standing_skin(rig), recipe.hitboxes),
    )


def usual_weapons(rig: Rig, recipe: Recipe) -> dict[str, Weapon]:
    """By name: the recipe's weapons, and then the presets unless it has a list."""
    weapons, presets = recipe_weapons(rig.object, recipe), () if recipe.weapons else PRESETS
    return weapons | {name: carried(recipe, name, load_weapon(name)) for name in presets if name not in weapons}


def _stand_in(rig: Rig, recipe: Recipe, clips: dict[str, Clip]) -> str:
    """For a rig with no idle: one of its poses, or else just standing; with no actions at all, as it is posed."""
    if found := standing_clips(rig, recipe, clips):
        return found[0]
    pose = rig.body.standing if rig_actions(rig.object) else read_live_pose(rig)
    clips[_STANDING] = bake_clip(rig.body, Clip(_STANDING, pose.repeated(2), rig.rate))
    return _STANDING
