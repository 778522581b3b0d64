"""How one aim grid is made."""

from dataclasses import dataclass

from ..settings import Settings, setting


@dataclass(frozen=True)
class AimSettings(Settings):
    action: str = setting("", "The action that holds the base pose", picks="action")
    muzzle: str = setting("", "The bone or object at the end of the barrel", picks="bone_or_object")
