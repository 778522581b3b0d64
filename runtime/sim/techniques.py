"""How clips are played: the techniques that keep feet from sliding, and those that pose the aim."""

from dataclasses import KW_ONLY, dataclass
from typing import Literal

from ..settings import Settings, setting


@dataclass(frozen=True)
class PlaySettings(Settings):
    distance_matching: bool = setting(True, "Play starts, stops, pivots and landings by distance, and cycles by speed")
    sync: bool = setting(True, "Enter a cycle on the step that the feet are already taking")
    orientation_warping: bool = setting(True, "Turn the legs to the true direction of travel")
    stride_warping: bool = setting(True, "Fit the length of the stride to the speed")
    foot_locking: bool = setting(True, "Pin planted feet, and step when one falls behind; this can hide a bad clip")
    lean: float = setting(1.0, "How far the body leans into a curve, against Lyra's amount", minimum=0, maximum=3)
    blend_scale: float = setting(1.0, "Multiplies the time of every transition", minimum=0.01, maximum=3)
    stance_time: float = setting(
        0.25,
        "To change between hip, ADS and weapons; a crouch takes longer",
        unit="s",
        minimum=0.01,
        maximum=5,
    )
    aim_correction: bool = setting(True, "Put the barrel exactly on the aim; off shows what an engine will show")
    aim_blending: Literal["bilinear", "triangulated"] = setting("bilinear", "How the aim grid's poses are blended")
    aim_space: Literal["mesh", "local"] = setting("mesh", "Unreal adds grids in mesh space; Unity and Godot in local")
    support_hand: bool = setting(True, "Keep the supporting hand on its grip")
    kick: bool = setting(True, "Let shots move the weapon and the shoulders")
    muzzle_flip: bool = setting(False, "Let the kick tip a muzzle off the aim, though the aim is corrected")
    remote_view: Literal["off", "byte", "short"] = setting(
        "off", "Show the aim as another player sees it, packed to a byte or a short"
    )
    hip_twist: float = setting(0.75, "The share of orientation warping that the hips take", minimum=0, maximum=1)
    torso_lean: float = setting(0.9, "How much of a clip's lean the torso keeps under a weapon", minimum=0, maximum=1)
    _: KW_ONLY
    push_off: bool = setting(True, "In a jump, let the body push from the ground before it follows the movement")
    weapon_moves: bool = setting(True, "Play the set's reload, unequip, equip and shot as the weapon does them")
    weapon_lag: float = setting(3.0, "How far a weapon may trail a fast look", unit="°", minimum=0, maximum=15)
