"""How clips are exported."""

from dataclasses import dataclass

from ..settings import Settings


@dataclass(frozen=True)
class ExportSettings(Settings):
    pass
