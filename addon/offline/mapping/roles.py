"""Puts the guesses and the user's choices together into a humanoid map."""

from ....runtime.errors import AimstrideError, did_you_mean
from ....runtime.maths.arrays import Floats
from ....runtime.maths.vectors import dot
from ....runtime.model.body import ROLES, SIDES, HumanoidMap
from ..wording import prefixed
from .bones import Bones, Guesses
from .limbs import ARM, LEG, add_shoulder, add_toe, limb_by_name, limb_from_end
from .settings import RigSettings
from .sides import on_all_fours, settle_sides
from .structure import limbs_by_structure
from .trunk import add_trunk

CHOSEN = "your choice"
NO_BONE = "none"  # as a role's bone, leaves the role empty
OFF_THE_GROUND = 0.4  # of the way from the feet to the thighs
LEG_ROLES = tuple(f"{side}_{part}" for side in SIDES for part in (*LEG.roles, "toe"))


def find_roles(bones: Bones, settings: RigSettings, facing: Floats | None) -> HumanoidMap:
    guesses, upright = _guess_limbs(bones, facing)
    chosen = _chosen(bones, settings)
    _require_right_limbs(bones, guesses, chosen)
    _apply(bones, guesses, {role: joint for role, joint in chosen.items() if joint is not None})
    emptied = [role for role, joint in chosen.items() if joint is None]
    guesses.drop(emptied)
    spine = add_trunk(bones, guesses)
    guesses.drop(emptied)
    if named := [name for name in settings.spine if name]:
        spine = tuple(sorted({_bone(bones, "rig.spine", name) for name in named}))
    guesses.reasons["spine"] = CHOSEN if named else "the bones between the hips and the neck"
    joints = {role: guesses.joints[role] for role in ROLES if role in guesses.joints}
    return HumanoidMap(joints, spine, guesses.reasons, upright)


def _guess_limbs(bones: Bones, facing: Floats | None) -> tuple[Guesses, bool]:
    """The limbs, and whether this is built like a person. On anything else, which feet count is the user's call."""
    guesses = Guesses()
    for side in SIDES:
        for kind in (LEG, ARM):
            limb_by_name(bones, guesses, kind, side)
    feet = [name for name in bones.names if name.part in ("foot", "ankle") and not name.helper]
    animal = bool(feet) and all(name.animal for name in feet)
    if not animal:
        limbs_by_structure(bones, guesses)
    _finish_limbs(bones, guesses)
    upright = not (animal or on_all_fours(bones, guesses))
    if not animal:
        settle_sides(bones, guesses, facing)
    if not upright:
        guesses.drop(LEG_ROLES)
    return guesses, upright


def _finish_limbs(bones: Bones, guesses: Guesses) -> None:
    for side in SIDES:
        add_toe(bones, guesses, side)
        add_shoulder(bones, guesses, side)


def _chosen(bones: Bones, settings: RigSettings) -> dict[str, int | None]:
    chosen: dict[str, int | None] = {}
    for role, name in settings.roles.items():
        if role not in ROLES:
            hint = did_you_mean(role, ROLES) or f" The roles are {', '.join(ROLES)}."
            raise AimstrideError(f'rig.roles has "{role}", which is not a role.{hint}')
        if name == NO_BONE and name not in bones.skeleton.names:
            chosen[role] = None
        elif name:
            joint = _bone(bones, f"rig.roles.{role}", name)
            if twin := next((other for other, taken in chosen.items() if taken == joint), None):
                raise AimstrideError(f'rig.roles gives "{name}" to both {twin} and {role}. Choose another for one.')
            chosen[role] = joint
    return chosen


def _require_right_limbs(bones: Bones, guesses: Guesses, chosen: dict[str, int | None]) -> None:
    """Refuse a bone of an arm for a leg, or the reverse, on a body that stands on two feet with its hands free.

    Where the guess has the limbs wrong, the user says so by also choosing the hand or foot that loses its bone.
    """
    thighs, feet, hands = guesses.pair("thigh"), guesses.pair("foot"), guesses.pair("hand", "forearm")
    if not (thighs and feet and hands):
        return
    top, ground, held = (bones.heads[:, pair].mean(axis=1) for pair in (thighs, feet, hands))
    if dot(held - ground, top - ground) < OFF_THE_GROUND * dot(top - ground, top - ground):
        return
    for role, joint in chosen.items():
        if joint is None or "_" not in role:
            continue
        wrong = ARM if role in LEG_ROLES else LEG
        for side in SIDES:
            limb = [f"{side}_{each}" for each in wrong.roles]
            if limb[2] not in chosen and any(guesses.joints.get(each) in bones.lineage(joint) for each in limb):
                raise AimstrideError(
                    f'rig.roles.{role}: "{bones.skeleton.names[joint]}" is part of the {side} {wrong.noun}, so '
                    f"it cannot be the {role.replace('_', ' ')}. Choose another bone. If you do mean it, give "
                    f'{limb[2]} another bone too, or "{NO_BONE}".'
                )


def _bone(bones: Bones, setting: str, name: str) -> int:
    with prefixed(f"{setting}:"):
        return bones.skeleton.index(name)


def _apply(bones: Bones, guesses: Guesses, chosen: dict[str, int]) -> None:
    """Put the user's chosen bones in their roles. A changed foot or hand changes the rest of its limb too."""
    crossed = Guesses(dict(chosen))
    crossed.swap_sides()
    if any("_" in role and guesses.joints.get(role) == joint for role, joint in crossed.joints.items()):
        guesses.swap_sides()  # the user says that our left is the right
    for side in SIDES:
        for kind, extra in ((LEG, "toe"), (ARM, "shoulder")):
            end = f"{side}_{kind.roles[2]}"
            if end in chosen and chosen[end] != guesses.joints.get(end):
                lower = guesses.joints.get(f"{side}_{kind.roles[1]}")
                same_limb = lower is not None and lower in bones.skeleton.ancestors(chosen[end])
                guesses.drop(f"{side}_{part}" for part in ((extra,) if same_limb else (*kind.roles, extra)))
    guesses.drop(role for role, joint in guesses.joints.items() if role in chosen or joint in chosen.values())
    for role, joint in chosen.items():
        guesses.offer(role, joint, CHOSEN)
    for side in SIDES:
        for kind in (LEG, ARM):
            if f"{side}_{kind.roles[2]}" in chosen:
                limb_from_end(bones, guesses, kind, side)
    _finish_limbs(bones, guesses)
