"""built-ins.md: the names, presets, rules and limits that the code holds as tables."""

from itertools import groupby

from aimstride.addon.offline.check.settings import Severities
from aimstride.addon.offline.export.engines import ENGINES
from aimstride.addon.preview.keys import ACTIONS
from aimstride.runtime import limits, load_weapon
from aimstride.runtime.formats.weapon import PRESETS, weapon_path
from aimstride.runtime.model.body import REFERENCE_LEG, ROLES
from aimstride.runtime.model.hitboxes import PARTS
from aimstride.runtime.model.slots import SLOTS, WEAPON_SLOTS
from aimstride.runtime.play.stages import LAYERS, STATE_LAYERS
from aimstride.runtime.settings import declared
from aimstride.runtime.sim.movement.settings import MovementSettings

from .markdown import codes, heading, table
from .source import comments


def built_ins_page() -> list[str]:
    sections = {
        "Names": _names(),
        "Slots": _slots(),
        "Movement presets": _movement(),
        "Weapon presets": _weapons(),
        "Keys": table(["key", "does"], ([f"`{key}`", label] for label, key in ACTIONS.values())),
        "Check rules": _rules(),
        "Engines": _engines(),
        "Limits": table(["at most", "of"], ([f"{getattr(limits, n):,.0f}", t] for n, t in comments(limits).items())),
    }
    return [*heading("Built-ins"), *(line for title, lines in sections.items() for line in (f"## {title}", *lines))]


def _names() -> list[str]:
    names = {
        "Bone roles": ROLES,
        "Hitbox parts": PARTS,
        "States": STATE_LAYERS,
        "Other layers": LAYERS[len(STATE_LAYERS) :],
    }
    return table(["of", "names"], ([title, codes(each)] for title, each in names.items()))


def _slots() -> list[str]:
    by_kind = groupby(sorted(SLOTS.values(), key=lambda slot: slot.kind), key=lambda slot: slot.kind)
    rows = [[kind, codes(slot.name for slot in slots)] for kind, slots in by_kind]
    return table(["kind", "slots"], [*rows, ["the weapon's", codes(WEAPON_SLOTS)]])


def _movement() -> list[str]:
    presets = {name: vars(MovementSettings(preset=name).for_leg()) for name in ("default", "unreal", "lyra")}
    rows = [
        [f"`{key}`", *(f"{each[key]:g}" for each in presets.values())]
        for key in presets["default"]
        if key != "prediction"
    ]
    return table([f"for a leg of {REFERENCE_LEG} m", *(f"`{name}`" for name in presets)], rows)


def _weapons() -> list[str]:
    rows = []
    for name in PRESETS:
        weapon, about = load_weapon(name), weapon_path(name, None).read_text(encoding="utf-8").splitlines()[0]
        link = f"[`{name}`](../runtime/formats/weapons/{name}.toml)"
        rows.append([link, f"{weapon.fire.rate:g}", str(weapon.ammo.magazine), about.removeprefix("# ")])
    return table(["preset", "shots a second", "magazine", "is"], rows)


def _rules() -> list[str]:
    notes = comments(Severities)
    rows = [
        [f"`{rule.name.replace('_', '-')}`", rule.about.doc, rule.default, notes[rule.name]]
        for rule in declared(Severities)
    ]
    return table(["rule", "finds", "severity", "`value`; thresholds under `[check]`"], rows)


def _engines() -> list[str]:
    rows = [
        [
            f"`{each.name}`",
            f"`{each.suffix}`",
            f"{each.units_per_metre:g}",
            each.up,
            f"`{each.script}`",
            codes(each.refused),
        ]
        for each in ENGINES.values()
    ]
    return table(["engine", "file", "units a metre", "up", "script", "becomes `_` in a clip's name"], rows)
