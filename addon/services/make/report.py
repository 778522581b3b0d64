"""Make's check. It keeps each clip's findings beside the outputs, so that only clips that changed are judged again."""

import json
from contextlib import suppress
from pathlib import Path

from ...bridge.rig.rig import Rig
from ...bridge.stored.records import fields_of
from ...offline.check.findings import Audit, audit_from_plain
from ...offline.recipe import Recipe
from ...offline.wording import counted
from ...offline.writing.files import write_text
from ..check import audit_rig
from ..outcome import Outcome
from ..output.delivery import Delivery
from ..output.receipts import CACHE, DAMAGED
from ..work import Work


def check_stale_clips(
    rig: Rig, recipe: Recipe, stem: str, delivery: Delivery, file: str
) -> Work[tuple[Audit, Outcome]]:
    name = f"{CACHE}/{stem}.findings"
    before = _read(delivery.folder / name)
    known = dict(before)
    audit = yield from audit_rig(rig, recipe, file, known)
    if known.keys() != before.keys():
        write_text(delivery.path(name), json.dumps(known, default=fields_of))
    fresh = len(known.keys() - before.keys())
    return audit, Outcome(f"Checked {counted(fresh, 'clip')}" if fresh else "")


def _read(path: Path) -> dict[str, Audit]:
    with suppress(*DAMAGED):
        return {key: audit_from_plain(each) for key, each in json.loads(path.read_bytes()).items()}
    return {}
