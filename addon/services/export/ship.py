"""Ships a rig's clips to an engine. Nothing in the scene is changed."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path

from ....runtime.errors import AimstrideError
from ....runtime.formats.pack import save_pack
from ....runtime.formats.sidecar import SUFFIX
from ....runtime.formats.tables import Table, to_table
from ....runtime.model.animation_set import DEFAULT_SET
from ....runtime.model.clip import DISTANCE, GROUND_DISTANCE, Clip
from ...bridge.actions.curves import rig_actions
from ...bridge.export.curves import joint_scales
from ...bridge.export.model import Model, export_model
from ...bridge.export.parts import Part, find_parts
from ...bridge.rig.rig import Rig
from ...offline.export.engines import ENGINES, EngineRig, Take, take_names
from ...offline.export.takes import AimBlend, add_aim_clips, aim_extras, make_take, ready_to_ship, take_entry
from ...offline.recipe import Recipe
from ...offline.wording import counted, listed
from ...offline.writing.files import safe_stem
from ...offline.writing.sidecar import clip_entry, save_sidecar
from ..aim.base import prefix_of
from ..aim.build import stale_sets
from ..aim.engine_grids import engine_grids, export_codes
from ..bake import baked_clips
from ..outcome import Outcome
from ..output.delivery import Delivery
from ..pack.gather import build_pack
from ..pack.speeds import played_movement
from ..sidecar import sections, set_entries
from ..slots import resolved_slots
from ..work import Progress, Work
from .changes import change_lines, export_sections, file_states, standing_exports
from .clips import additive_frames, gather_clips
from .failures import keep_earlier_clips
from .motion import with_part_tracks, with_steps
from .scripts import godot_settings, import_script


def export(rig: Rig, recipe: Recipe, stem: str, delivery: Delivery, failed: Sequence[str] = ()) -> Work[Outcome]:
    """As `recipe.export` says. Clips are baked in memory, so a missing or stale bake does not matter.

    The caller commits the delivery. `failed` has the failures of the clips that never reached the rig.
    """
    if recipe.export.engine == "runtime":
        outcome = yield from _export_pack(rig, recipe, stem, delivery)
    else:
        outcome = yield from _Export(rig, recipe, stem, delivery).run()
    outcome.warnings += keep_earlier_clips(delivery, stem, [*failed, *outcome.failures])
    return outcome


def _export_pack(rig: Rig, recipe: Recipe, stem: str, delivery: Delivery) -> Work[Outcome]:
    path, sidecar, outcome = delivery.folder / f"{stem}.aimpack", delivery.folder / (stem + SUFFIX), Outcome()
    clips = yield from gather_clips(rig, recipe, outcome)
    _require_clips(clips, outcome)
    yield Progress(0, 1, f"Writing {path.name}")
    outcome.warnings += stale_sets(rig.object, recipe)
    pack = build_pack(rig, recipe, among=clips)
    # A game may play any clip as a montage, so those that fill no slot go in too.
    rest = [each for each in rig_actions(rig.object) if each.name in clips.keys() - pack.clips]
    pack = replace(pack, clips={**pack.clips, **baked_clips(rig, recipe, rest)})
    entries = {name: clip_entry(clip) for name, clip in clips.items()}
    sets = {name: asdict(each) for name, each in pack.sets.items()}
    weapons = {weapon.name: to_table(weapon) for weapon in reversed(list(pack.weapons.values()))}
    movement = pack.compiled.movement(recipe.movement)
    described = sections(rig, recipe, entries, pack.grids, sets, movement, outcome.warnings) | {"weapons": weapons}
    save_pack(delivery.path(path.name), pack)
    save_sidecar(delivery.path(sidecar.name), described | export_sections(sidecar))
    outcome.headline = f"Exported {counted(len(pack.clips), 'clip')} to {path}"
    outcome.notes += pack.notes()
    return outcome


def _require_clips(clips: Mapping[str, Clip], outcome: Outcome) -> None:
    """Otherwise an export in which every clip failed would replace a good one."""
    if outcome.failures and not clips:
        raise AimstrideError(f"no clip can be exported: {outcome.failures[0]}")


class _Export:
    def __init__(self, rig: Rig, recipe: Recipe, stem: str, delivery: Delivery) -> None:
        self.rig, self.recipe, self.settings = rig, recipe, recipe.export
        self.stem, self.delivery, self.folder = stem, delivery, delivery.folder
        self.engine = ENGINES[self.settings.engine]
        root_motion = self.settings.root_motion
        needs_root = root_motion == "root" or (root_motion == "keep" and self.engine.plain_root)
        self.target = EngineRig(rig.body, self.engine, needs_root)
        self.main_file = stem + self.engine.suffix
        self.actions = {action.name: action for action in rig_actions(rig.object)}
        self.outcome = Outcome()

    def run(self) -> Work[Outcome]:
        rig, recipe, outcome = self.rig, self.recipe, self.outcome
        path, sidecar_path = self.folder / self.main_file, self.folder / (self.stem + SUFFIX)
        self.delivery.path(self.main_file)  # refuse now, not after the work, if that name is taken
        clips = yield from gather_clips(rig, recipe, outcome)
        _require_clips(clips, outcome)
        yield Progress(0, 1, "Preparing the takes")
        slots = resolved_slots(recipe, clips)
        movement = played_movement(rig, recipe, slots[DEFAULT_SET], clips)
        outcome.warnings += stale_sets(rig.object, recipe)
        grids = engine_grids(rig, recipe, outcome.failures)
        blends = []
        for name, grid in grids.items():
            prefix, codes = prefix_of(recipe.aim[name]) or grid.base_clip, export_codes(recipe.aim[name], grid)
            blends.append(add_aim_clips(rig.body.skeleton, name, prefix, grid, codes, clips, rig.rate))
        clips = {name: ready_to_ship(self.target, clip, self.settings.root_motion) for name, clip in clips.items()}
        grids = {each.name: replace(each.grid, clips=each.clips, frames=()) for each in blends}
        entries = {name: clip_entry(clip) for name, clip in clips.items()}
        sidecar = sections(rig, recipe, entries, grids, set_entries(recipe, slots), movement, outcome.warnings)

        yield Progress(0, 1, "Exporting the skeleton and meshes")
        muzzles = {each.muzzle for each in recipe.aim.values()}
        parts, left_out, notes = find_parts(rig, self.target, muzzles) if self.settings.meshes else ([], [], [])
        outcome.notes += notes
        model = export_model(rig, self.target, parts)
        files, listing = yield from self._takes(clips, blends, additive_frames(rig, clips, slots), parts)
        skinned, hidden = any(not part.bone for part in parts), [part.name for part in parts if not part.shown]
        now = {"digest": model.digest, "skinned": skinned, "hidden": hidden, **listing}

        before = next((each for each in standing_exports(sidecar_path) if each["file"] == self.main_file), None)
        wanted = self._files_to_write(before, now)
        yield from self._write({name: files[name] for name in wanted}, model, parts)
        self.delivery.write_changed(self.engine.script, import_script(self.engine, self.folder, self.stem))
        if self.engine.name == "godot":
            for name, data in godot_settings(self.folder, files, rig.rate, before).items():
                self.delivery.write_changed(name, data)
        save_sidecar(self.delivery.path(sidecar_path.name), sidecar | export_sections(sidecar_path, now))
        outcome.warnings = [*outcome.warnings, *left_out]
        self._report(clips, before, now, wanted, path)
        return outcome

    def _takes(
        self, clips: Mapping[str, Clip], blends: list[AimBlend], additive: Mapping[str, int], parts: list[Part]
    ) -> Work[tuple[dict[str, list[Take]], Table]]:
        """Each file's takes, and the sidecar's list of them."""
        names = take_names(clips, self.engine.refused)
        aim = aim_extras(blends, names)
        # An additive pose can only refer to a clip in its own file.
        together = aim.keys() | {blend.reference for blend in blends}
        more = {name: {"additive_frame": frame} for name, frame in additive.items()} | aim
        lengths = [self.recipe.bake.curve_names()[standard] for standard in (DISTANCE, GROUND_DISTANCE)]
        files: dict[str, list[Take]] = {self.main_file: []}
        entries = []
        takes = {
            name: self._as_keyed(make_take(self.target, clip, names[name], lengths, more.get(name, {})), name)
            for name, clip in clips.items()
        }
        takes = yield from with_part_tracks(self.rig, self.target, parts, takes, self.actions)
        for name, take in takes.items():
            alone = self.settings.file_per_clip and name not in together
            file = f"{self.stem}@{safe_stem(names[name])}{self.engine.suffix}" if alone else self.main_file
            files.setdefault(file, []).append(take)
            entries.append(take_entry(self.target, take, name, file))
        return files, {
            "engine": self.engine.name,
            "file": self.main_file,
            "units_per_metre": self.engine.units_per_metre,
            "top_bone": self.target.top,
            "motion_bone": self.target.top if self.target.has_root else "",
            "takes": entries,
            "aim": [blend.entry(names) for blend in blends],
        }

    def _as_keyed(self, take: Take, clip_name: str) -> Take:
        """With the action's steps and bone scale, which a clip does not hold."""
        if (action := self.actions.get(clip_name)) is None:
            return take
        travel_moved = self.settings.root_motion != "keep" or self.target.added_root
        take = with_steps(self.rig, self.target, take, action, travel_moved)
        if (sizes := joint_scales(self.rig, action)) is None:
            return take
        take, dropped = self.target.with_scales(take, sizes)
        if dropped:
            self.outcome.warnings.append(
                f'clip "{clip_name}": the uneven scale of {listed(dropped)} was left out, as engines would skew '
                "the bones below. Every bone is in the right place. Scale evenly to keep it."
            )
        return take

    def _files_to_write(self, before: Table | None, now: Table) -> list[str]:
        known = file_states(before) if before and self.settings.only_changed else {}
        states = file_states(now).items()
        return [name for name, state in states if not ((self.folder / name).is_file() and known.get(name) == state)]

    def _write(self, files: Mapping[str, list[Take]], model: Model, parts: list[Part]) -> Work[None]:
        """A clip's own file has only the parts that clips animate."""
        animated = {key.node for takes in files.values() for take in takes for key in take.parts}
        parts = [part for part in parts if part.name in animated]
        bare = export_model(self.rig, self.target, parts) if files.keys() - {self.main_file} else model
        for done, (name, takes) in enumerate(files.items()):
            yield Progress(done, len(files), f"Writing {name}")
            (model if name == self.main_file else bare).save(self.delivery.path(name), takes)

    def _report(
        self, clips: Mapping[str, Clip], before: Table | None, now: Table, written: list[str], path: Path
    ) -> None:
        """Speaks only of the clips that were written, so that a few changes are not lost among old warnings."""
        outcome, takes = self.outcome, [take for take in now["takes"] if take["file"] in written]
        clips = {take["clip"]: clips[take["clip"]] for take in takes}
        distance = self.recipe.bake.curve_names()[DISTANCE]
        changes = change_lines(before, now, distance) if before and before["engine"] == self.engine.name else []
        if before and before["engine"] != self.engine.name:
            outcome.warnings.append(
                f"{path.name} was an export for {before['engine']}, and is now one for {self.engine.name}. "
                "To keep both, give each a folder."
            )
        count = counted(len(takes), "clip")
        place = path.with_name(written[0]) if len(written) == 1 else f"{len(written)} files in {path.parent}"
        outcome.headline = (
            f"Exported {count} to {place}" if written else f"Nothing has changed since {path} was written"
        )
        outcome.headline += f" ({len(changes)} changed)" if changes else ""
        outcome.notes += changes
        outcome.notes += [
            f'{take["clip"]}: is called "{take["name"]}" in the file' for take in takes if take["name"] != take["clip"]
        ]
        outcome.warnings += [f'clip "{name}": {each}' for name, clip in clips.items() for each in clip.baked.warnings]
        if self.target.added_root:
            outcome.notes.append(f'A root bone "{self.target.top}" was added above the rig\'s own bones')
        on_hips = [name for name, clip in clips.items() if clip.baked.source == "hips" and clip.baked.speed > 0]
        if on_hips and self.settings.root_motion == "keep":
            outcome.notes.append(
                f"Travel is on the hips in {listed(on_hips)}, so is not root motion. "
                "To move it to a root bone, set Root Motion to root (--root-motion root)."
            )
        if self.engine.name == "unreal" and not now["skinned"]:
            outcome.notes.append("There is no skinned mesh, so Unreal needs an existing skeleton to import onto")
