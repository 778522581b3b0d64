"""Bakes firing to an action on the rig, and recoil to a camera."""

from dataclasses import replace

from ....runtime.errors import AimstrideError
from ....runtime.maths import quaternions
from ....runtime.model.clip import Clip
from ....runtime.model.pose import Pose
from ....runtime.posing.followers import rehung, to_leaders, to_parents
from ....runtime.posing.kick import apply_kick
from ....runtime.posing.kinematics import to_local, to_model
from ....runtime.weapons.settings import Weapon
from ...bridge.blend import action_named, action_names, first_frame
from ...bridge.rig.rig import Rig
from ...bridge.stored.bake import read_pins, write_pins
from ...bridge.stored.played import FireRecord, is_fire, mark_fire
from ...bridge.weapon_editor.camera import write_camera
from ...bridge.weapon_editor.layer import make_difference
from ...bridge.writing.clips import action_name, write_clip
from ...offline.aiming.base_pose import posed_grip
from ...offline.aiming.settings import AimSettings
from ...offline.aiming.solve import on_grip
from ...offline.recipe import Recipe
from ...offline.weapon_editing.firing_range import Drill, Spray, fire_spray, rate_of
from ..aim.base import read_base
from ..aim.build import require_set
from ..outcome import Outcome
from .edit import current_weapon

SHOT_MARKER = "Shot"
_FIRST_FRAME = 1


def bake_fire(rig: Rig, recipe: Recipe, shots: int = 1, aim_set: str = "", layer: bool = False) -> Outcome:
    """The kick over an aim set's base pose, which is also the action's first and last frame.

    With `layer`, the keys hold only the difference from that pose, for an NLA strip that is set to Combine.
    """
    weapon = current_weapon(rig.object, recipe)
    settings = recipe.aim[require_set(recipe, aim_set)] if aim_set else next(iter(recipe.aim.values()), AimSettings())
    base = read_base(rig, settings)
    if is_fire(action_named(base.settings.action)):
        raise AimstrideError(f'"{base.settings.action}" is a fire action. Assign the pose that holds the weapon.')
    ending = "_Fire" + (f"_x{shots}" if shots > 1 else "") + ("_Layer" if layer else "")
    name = action_name(base.prefix + ending)
    if name in action_names() and not is_fire(action_named(name)):
        raise AimstrideError(f'the action "{name}" is not one that Aimstride baked. Rename it, and bake again.')

    stance = base.stance
    spray = _fire(weapon, shots, stance.ads, rig.rate)
    frames = max(2, int(spray.kick.nonzero()[1].max(initial=0)) + 2)
    body = rehung(rig.body)
    model = to_model(body.skeleton, to_leaders(rig.body, base.pose).repeated(frames))
    held = replace(stance, grip=posed_grip(body, model, stance.side)) if stance.grip and stance.side else stance
    apply_kick(body, model, spray.kick[:, :frames], stance.muzzle, stance.side)
    pose = to_parents(rig.body, on_grip(body, held, to_local(body.skeleton, model)))
    clip = Clip(name, Pose(quaternions.continuous(pose.rotations), pose.positions), rig.rate)
    action = write_clip(rig, clip, _FIRST_FRAME)
    if layer:
        make_difference(action, rig.object)
    mark_fire(action, FireRecord(layer, weapon.name, base.settings.action, base.time))
    frames_fired = [_FIRST_FRAME + round(time * rig.rate) for time in spray.shots.time[spray.shots.pellet == 0]]
    others = [pin for pin in read_pins(action) if pin[0] != SHOT_MARKER]
    write_pins(action, [*others, *((SHOT_MARKER, frame) for frame in frames_fired)])
    use = "Put it on an NLA strip set to Combine." if layer else "In an engine, its additive reference is frame 0."
    return Outcome(f'Baked "{action.name}"', notes=[use])


def bake_camera(rig: Rig, recipe: Recipe, drill: Drill) -> Outcome:
    weapon = current_weapon(rig.object, recipe)
    spray = fire_spray(weapon, drill, rig.rate)
    camera = write_camera(rig, weapon.name, spray.camera, first_frame(rig.object))
    return Outcome(f'Baked {spray.shots.count} shots to "{camera.name}"', notes=["Move or aim it by its mount."])


def _fire(weapon: Weapon, shots: int, ads: bool, rate: float) -> Spray:
    """That many shots at the weapon's rate, whatever its trigger and magazine."""
    steady = replace(weapon, fire=replace(weapon.fire, mode="automatic"), ammo=replace(weapon.ammo, infinite=True))
    return fire_spray(steady, Drill(hold=(shots - 0.5) / rate_of(weapon, Drill(ads=ads)), ads=ads), rate)
