"""The files and the summary of one spray."""

from pathlib import Path

import numpy as np

from ....runtime.weapons.settings import Weapon
from ..weapon_editing.firing_range import Drill, Score, Spray, fire_cloud, fire_spray, score_distances
from ..writing.files import write_text
from .csv_files import write_csv
from .pattern_svg import pattern_svg

FILES = ("shots.csv", "camera.csv", "pattern.svg")
_HEADER = ("time", "yaw", "pitch")


def write_spray(folder: Path, weapon: Weapon, drill: Drill, rate: float = 60.0) -> tuple[Spray, list[Score]]:
    spray, cloud = fire_spray(weapon, drill, rate), fire_cloud(weapon, drill)
    scores = score_distances(cloud, weapon)
    picture = pattern_svg(weapon, drill, cloud, scores)
    shots = spray.shots
    write_csv(folder / FILES[0], _HEADER, zip(shots.time, shots.yaw, shots.pitch, strict=True))
    write_csv(folder / FILES[1], _HEADER, np.array([spray.times, *spray.camera[:2]]).T)
    write_text(folder / FILES[2], picture)
    return spray, scores


def spray_picture(weapon: Weapon, drill: Drill | None = None) -> str:
    """An SVG element, fit to put inside a page. By default it shows two seconds of the weapon's fastest fire."""
    drill = drill or Drill(tap=True)
    cloud = fire_cloud(weapon, drill)
    return pattern_svg(weapon, drill, cloud, score_distances(cloud, weapon))


def score_lines(scores: list[Score]) -> list[str]:
    return [
        f"At {score.distance:g} m: group {score.group * 100:.0f} cm; head {score.head:.0%}, torso {score.torso:.0%}; "
        f"with recoil controlled, head {score.controlled_head:.0%}, torso {score.controlled_torso:.0%}"
        for score in scores
    ]
