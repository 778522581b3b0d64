"""Boils what the steps of Make said down to what was made, what was guessed and what to look at."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ....runtime.model.animation_set import DEFAULT_SET
from ....runtime.model.slots import SLOTS
from ...bridge.blend import action_named
from ...bridge.guns.objects import find_gun, guesses_of
from ...bridge.rig.rig import Rig
from ...bridge.stored.blockout import is_placeholder
from ...offline.check.findings import UNREADABLE, Finding, tally
from ...offline.export.engines import ENGINES
from ...offline.export.settings import EngineName
from ...offline.recipe import Recipe
from ...offline.reports.audit import PAGE_NAME
from ...offline.reports.digest import finding_lines, merged
from ...offline.wording import counted, first_few, listed
from ..bake import listed_clips
from ..blockout import UNARMED_CLIPS
from ..godot.project import how_to_play
from ..hold.add import guessed_weapon
from ..outcome import Outcome
from ..rig_summary import describe_rig
from ..slots import Sets, recorded_slots
from ..weapon.arsenal import recipe_weapons

PLAYED_BY_RUNTIME = ("godot", "runtime")  # engines that get a pack, which applies holds and corrects the aim
_MOST_NAMED = 6


@dataclass
class Steps:
    """What each step said. A step that had nothing to do has no headline."""

    clips: Outcome = field(default_factory=Outcome)
    bake: Outcome = field(default_factory=Outcome)
    holds: Outcome = field(default_factory=Outcome)
    aim: Outcome = field(default_factory=Outcome)
    blockout: Outcome = field(default_factory=Outcome)
    check: Outcome = field(default_factory=Outcome)
    export: Outcome = field(default_factory=Outcome)

    def in_order(self) -> list[Outcome]:
        return list(vars(self).values())


def summarise(rig: Rig, recipe: Recipe, said: Steps, findings: Sequence[Finding], folder: Path, stem: str) -> Outcome:
    steps = said.in_order()
    made = [each.headline for each in steps if each.headline]
    sets = recorded_slots(rig.object, recipe)
    played = {name for each in sets.values() for name in each.values()}
    spare = [each.name for each in listed_clips(rig.object) if each.name not in played and not is_placeholder(each)]
    guessed = [*describe_rig(rig), *_gun_lines(rig, recipe), *_slot_lines(sets, spare)]
    # The check has what the bake said of each clip, and is there on a run that baked nothing.
    warnings = [line for each in steps for line in each.warnings if not line.startswith('clip "')]
    if recipe.export.engine in PLAYED_BY_RUNTIME:
        warnings = [line for line in warnings if not line.startswith(UNARMED_CLIPS)]
    pressing = [
        each for each in findings if each.rule != UNREADABLE and (each.clip not in spare or each.severity == "error")
    ]
    failures = [line for each in steps for line in each.failures]
    failures += [each.problem for each in findings if each.rule == UNREADABLE]
    return Outcome(
        f'Made "{rig.object.name}" for {recipe.export.engine.title()}',
        [
            *(f"Made: {line}" for line in made),
            *(f"Guessed: {line}" for line in guessed),
            f"Look at: {folder / f'{stem}.{PAGE_NAME}'} ({tally(findings)})",
            _next_step(recipe.export.engine, folder, stem),
        ],
        [*merged(warnings), *finding_lines(pressing)],
        list(dict.fromkeys(failures)),
    )


def _next_step(engine: EngineName, folder: Path, stem: str) -> str:
    if engine == "godot":
        return how_to_play(folder, stem)
    if engine == "unreal":
        script = folder.absolute() / ENGINES[engine].script
        return f'To import it, run this in the Unreal console: py "{script.as_posix()}"'
    if engine == "unity":
        return f"Unity imports it once {folder} is under a project's Assets folder."
    return f"In Python, give {folder / f'{stem}.aimpack'} to aimstride.runtime.load_pack."


def _gun_lines(rig: Rig, recipe: Recipe) -> Iterator[str]:
    if not recipe.holds:
        yield "There is no hold, so it aims as its own poses do. Give it a gun with --gun, or under Weapon"
    names = {each.animation_set: name for name, each in reversed(recipe_weapons(rig.object, recipe).items())}
    for name, hold in sorted(recipe.holds.items(), key=lambda each: each[1].set != DEFAULT_SET):
        said = [*guesses_of(find_gun(rig, hold.gun)).notes, *guessed_weapon(rig, hold)]
        said += [f'The game calls it "{names[hold.set]}"'] if hold.set in names else []
        yield f"{name}: {'. '.join(said)}"


def _slot_lines(sets: Sets, spare: Sequence[str]) -> Iterator[str]:
    """Where the user's clips went."""
    slots = {slot: name for slot, name in sets[DEFAULT_SET].items() if slot in SLOTS}
    own = [f'{slot} "{name}"' for slot, name in slots.items() if not is_placeholder(action_named(name))]
    if own:
        yield f"Your clips fill {len(own)} of {len(SLOTS)} slots: {first_few(own, _MOST_NAMED)}"
    if spare:
        yield f"No slot plays {counted(len(spare), 'clip')}: {listed(spare, _MOST_NAMED)}"
