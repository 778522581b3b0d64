"""One spray, written to a folder. This needs no Blender."""

from collections.abc import Sequence
from pathlib import Path

from ....runtime.formats.weapon import ignored_settings
from ....runtime.weapons.settings import Weapon
from ...offline.reports.spray import FILES, score_lines, write_spray
from ...offline.weapon_editing.firing_range import Drill
from ...offline.weapon_editing.measured import read_spray, with_spray
from ...offline.wording import counted
from ...offline.writing.toml import save_weapon
from ..outcome import Outcome
from ..output.delivery import staging


def spray(
    weapon: Weapon, drill: Drill, rate: float, folder: Path, file: str = "", inputs: Sequence[Path] = ()
) -> Outcome:
    """The weapon itself is written too, if `file` names it. `inputs` are never replaced."""
    with staging(folder, "spray", inputs=inputs) as delivery:
        if file:
            save_weapon(delivery.path(file), weapon)
        fired, scores = write_spray(delivery.new, weapon, drill, rate)
        warnings = delivery.commit()
    shots = fired.shots.count
    outcome = Outcome(f"Fired {counted(shots, 'shot')} of {weapon.name}, with seed {drill.seed}")
    outcome.warnings += [*ignored_settings(weapon), *warnings]
    outcome.notes += score_lines(scores)
    if weapon.fire.mode != "automatic" and not drill.tap:
        outcome.notes.append(f"This weapon fires once a pull ({weapon.fire.mode}). Tap (--tap) pulls again and again.")
    if shots == weapon.ammo.magazine and not weapon.ammo.infinite:
        outcome.notes.append(f"The magazine ran out at {fired.shots.time[-1]:.2f} s.")
    outcome.notes.append(f"Wrote {', '.join(filter(None, (file, *FILES)))} to {folder}")
    return outcome


def measured_weapon(weapon: Weapon, path: Path, distance: float | None) -> tuple[Weapon, Outcome]:
    """The weapon with the recoil of a measured spray."""
    shots = read_spray(path, distance)
    weapon = with_spray(weapon, shots, path.stem)
    outcome = Outcome(f"Imported {counted(shots.shape[1], 'shot')} from {path.name}")
    if shots[1].mean() < 0:
        outcome.warnings.append(f"The spray in {path.name} goes down. If it should climb, make up positive.")
    if weapon.spread.base or weapon.spread.firing:
        outcome.notes.append("The weapon's spread scatters each shot around its measured place.")
    return weapon, outcome
