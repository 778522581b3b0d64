"""Aimstride's runtime: locomotion, aim and weapons for one character or a crowd, on numpy alone."""

from importlib import import_module
from typing import TYPE_CHECKING

# isort: off
if TYPE_CHECKING:
    from .errors import AimstrideError as AimstrideError
    from .formats.pack import load_pack as load_pack, save_pack as save_pack
    from .formats.weapon import load_weapon as load_weapon
    from .model.animation_set import AnimationSet as AnimationSet
    from .model.pose import Pose as Pose
    from .play.pack import Pack as Pack
    from .play.replication import (
        Replica as Replica,
        aim_message as aim_message,
        join_messages as join_messages,
        link_messages as link_messages,
    )
    from .play.settings import PlaySettings as PlaySettings
    from .play.simulation import Simulation as Simulation
    from .play.status import Events as Events, LinkedLayerChanged as LinkedLayerChanged, Status as Status
    from .sim.inputs import Inputs as Inputs
    from .sim.movement.settings import MovementSettings as MovementSettings
    from .sim.turn.in_place import TurnInPlace as TurnInPlace
    from .sim.turn.yaw_offset import TurnSettings as TurnSettings
    from .weapons.recoil import Recoil as Recoil
    from .weapons.settings import Weapon as Weapon


# Loaded on first use, since importing any one module of the runtime runs this file.
_HOMES = {
    "errors": ("AimstrideError",),
    "formats.pack": ("load_pack", "save_pack"),
    "formats.weapon": ("load_weapon",),
    "model.animation_set": ("AnimationSet",),
    "model.pose": ("Pose",),
    "play.pack": ("Pack",),
    "play.replication": ("Replica", "aim_message", "join_messages", "link_messages"),
    "play.settings": ("PlaySettings",),
    "play.simulation": ("Simulation",),
    "play.status": ("Events", "LinkedLayerChanged", "Status"),
    "sim.inputs": ("Inputs",),
    "sim.movement.settings": ("MovementSettings",),
    "weapons.recoil": ("Recoil",),
    "sim.turn.yaw_offset": ("TurnSettings",),
    "sim.turn.in_place": ("TurnInPlace",),
    "weapons.settings": ("Weapon",),
}
__all__ = sorted(name for names in _HOMES.values() for name in names)


def __getattr__(name: str) -> object:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f".{module}", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__all__)
