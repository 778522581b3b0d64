"""Aimstride's runtime: locomotion, aim and weapons for one character or a crowd, on numpy alone."""

from .errors import AimstrideError
from .formats.pack import load_pack, save_pack
from .formats.weapon import load_weapon
from .model.animation_set import AnimationSet
from .model.pose import Pose
from .play.pack import Pack
from .play.replication import Replica, aim_message, join_messages, link_messages
from .play.simulation import Simulation
from .play.status import Events, LinkedLayerChanged, Status
from .sim.inputs import Inputs
from .sim.movement.settings import MovementSettings
from .sim.techniques import PlaySettings
from .sim.turn.in_place import TurnInPlace
from .sim.turn.yaw_offset import TurnSettings
from .weapons.recoil import Recoil
from .weapons.settings import Weapon

__all__ = [
    "AimstrideError", "AnimationSet", "Events", "Inputs", "LinkedLayerChanged", "MovementSettings", "Pack",
    "PlaySettings", "Pose", "Recoil", "Replica", "Simulation", "Status", "TurnInPlace", "TurnSettings", "Weapon",
    "aim_message", "join_messages", "link_messages", "load_pack", "load_weapon", "save_pack",
]  # fmt: skip
