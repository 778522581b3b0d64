"""Puts the clips of many files onto one rig, each named after its file. Those of other skeletons are retargeted."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ...runtime.errors import AimstrideError
from ...runtime.model.clip import Clip
from ..bridge.actions.curves import rig_actions
from ..bridge.blend import action_named, action_names, blend_path, get_action
from ..bridge.frame_rates import set_scene_rate, shared_rate
from ..bridge.importing.clip_files import FileClips, read_clip_file
from ..bridge.importing.extras import write_extras
from ..bridge.rig.rig import Rig, open_rig, scene_of
from ..bridge.stored import imported_clips as stored
from ..bridge.writing.clips import ClipWriter, action_name
from ..bridge.writing.verify import holds_clip
from ..offline.recipe import Recipe
from ..offline.retarget.sources import SourceClips
from ..offline.wording import counted, listed
from ..offline.writing.files import model_digest
from ..version import VERSION
from .bake import bake_clips
from .folders import by_stem, find_clip_files
from .outcome import Outcome
from .retarget.clips import Retargeter, is_outdated, origin_of, retargeted_actions, unused_corrections
from .retarget.postures import Postures
from .work import Progress, Work


@dataclass(frozen=True)
class _File:
    path: Path
    stem: str
    digest: str  # of its bytes; empty if those do not tell whether it has changed
    found: FileClips
    source: SourceClips | None = None  # if it is to be retargeted

    @property
    def names(self) -> list[str]:
        takes = self.found.takes.clips
        alone = len(takes) + len(self.found.failures) == 1
        return [self.stem if alone else f"{self.stem}_{take.name}" for take in takes]


@dataclass
class _Tally:
    """Action names, by what became of them."""

    written: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    retargeted: dict[str, list[str]] = field(default_factory=dict)  # by source skeleton; these are written too
    files: dict[str, list[str]] = field(default_factory=dict)  # by stem, all the clips of each file that was keyed
    only: set[str] | None = None  # that may be written


def import_clips(rig: Rig, recipe: Recipe, source: Path | Sequence[Path]) -> Work[Outcome]:
    """From a folder, searched to any depth, or from a list of files. A bad file costs only itself.

    The outcome's data has, by stem, the names of the clips of each file that was keyed.
    """
    paths = find_clip_files(source, blend_path() or Path(), Path.is_file) if isinstance(source, Path) else list(source)
    tally, had = _Tally(), set(action_names())
    outcome = yield from _import(rig, recipe, by_stem(paths), tally)
    if replaced := [name for name in tally.written if name in had]:
        outcome.notes.insert(0, f"Replaced {listed(replaced, 12)}")
    outcome.headline = f"Imported {counted(len(tally.written), 'clip')}"
    outcome.headline += f" ({sum(map(len, tally.retargeted.values()))} retargeted)" if tally.retargeted else ""
    outcome.headline += f", skipped {len(tally.unchanged)} unchanged" if tally.unchanged else ""
    outcome.warnings += unused_corrections(rig.object, recipe) if tally.retargeted else []
    return replace(outcome, data=tally.files)


def retarget_clips(rig: Rig, recipe: Recipe, source: Path | Sequence[Path] | None) -> Work[Outcome]:
    """Import any `source`, redo what the corrections have outdated, and bake the imported clips, but no others."""
    if source is None and not retargeted_actions(rig.object):
        raise AimstrideError("there are no retargeted clips to redo. Name the clip files, as with --clips PATH.")
    outcome = Outcome()
    if source:
        outcome.absorb((yield from import_clips(rig, recipe, source)))
        rig = open_rig(rig.object, recipe.rig)  # the scene may have a new frame rate
    outcome.absorb((yield from _redo(rig, recipe)))
    actions = [action for action in rig_actions(rig.object) if stored.is_imported(action)]
    outcome.absorb(replace((yield from bake_clips(rig, recipe, actions, only_stale=True)), headline=""))
    outcome.warnings += [] if source is not None else unused_corrections(rig.object, recipe)
    retargeted = len(retargeted_actions(rig.object))
    outcome.headline = f"{counted(retargeted, 'retargeted clip')}"
    outcome.headline += f", and {len(actions) - retargeted} of the rig's own skeleton" * (len(actions) > retargeted)
    return outcome


def _redo(rig: Rig, recipe: Recipe) -> Work[Outcome]:
    """Retarget again, from their files, the clips whose corrections have changed. Edited and renamed ones are kept."""
    outdated = {a: origin for a, origin in retargeted_actions(rig.object).items() if is_outdated(recipe, a)}
    kept = [a for a in outdated if not stored.is_as_imported(a, rig.object) or a.name not in stored.imported_names(a)]
    tally = _Tally(only={action.name for action in outdated if action not in kept})
    paths = {origin.stem: origin.path for action, origin in outdated.items() if action not in kept}
    outcome = yield from _import(rig, recipe, paths, tally)
    outcome.headline = f"Retargeted {counted(len(tally.written), 'clip')} again" if tally.written else ""
    if kept:
        outcome.warnings.append(_kept([action.name for action in kept]))
    return outcome


def _import(rig: Rig, recipe: Recipe, paths: dict[str, Path], tally: _Tally) -> Work[Outcome]:
    """`paths` are by the stem of their clips' names."""
    outcome, standing = Outcome(), stored.whole_imports()
    files, unchanged = list[_File](), dict[str, list[str]]()
    for done, (stem, path) in enumerate(paths.items()):
        yield Progress(done, 2 * len(paths), f"Reading {path.name}")
        names = standing.get(_source(rig, recipe, model_digest(path), stem), [])
        if names and not any(is_outdated(recipe, action_named(name)) for name in names):
            unchanged[stem] = names
            for name in names:
                stored.mark_file(action_named(name), path, stem)
        else:
            files += _read(rig, path, stem, outcome)
    postures = Postures(rig, {file.stem: (file.path, file.found) for file in files if file.found.differs})
    for stem, names in unchanged.items():
        origin = stored.retarget_origin(action_named(names[0]))
        stale = origin and not postures.is_current(origin)
        if stale and all(stored.is_as_imported(action_named(name), rig.object) for name in names):
            yield Progress(len(paths), 2 * len(paths), f"Reading {paths[stem].name}")
            files += _read(rig, paths[stem], stem, outcome)
        else:
            tally.unchanged += names
    retargeter = Retargeter(rig, recipe, postures)
    files = [usable for file in files if (usable := _opened(file, retargeter, outcome))]
    rates = [recipe.rig.fps or clip.rate for file in files for clip in file.found.takes.clips]
    rig = _adopt_rate(rig, recipe, rates, outcome)
    with ClipWriter(rig, as_authored=True) as writer:
        for done, file in enumerate(files):
            progress = Progress(len(files) + done, 2 * len(files), f"Keying {file.path.name}")
            for failure in _write(rig, recipe, file, retargeter, writer, tally, outcome):
                outcome.failures += [f"{file.path.name}: {failure}"] if failure else []
                yield progress
    for skeleton, names in tally.retargeted.items():
        outcome.notes.append(f'Retargeted {counted(len(names), "clip")} from the skeleton "{skeleton}".')
    if actions := [action_named(name) for names in tally.retargeted.values() for name in names]:
        outcome.absorb(replace((yield from bake_clips(rig, recipe, actions)), headline=""))
    return outcome


def _opened(file: _File, retargeter: Retargeter, outcome: Outcome) -> _File | None:
    """The file with its source body, if it needs a retarget. None if its clips cannot go onto the rig."""
    found = file.found
    all_failed = found.failures and not found.takes.clips
    try:
        return replace(file, source=retargeter.source(found)) if found.differs and not all_failed else file
    except AimstrideError as error:
        if found.by_name:  # a creature's clips still go onto bones of their names
            return file
        outcome.failures.append(f"{file.path.name}: {error}")
        return None


def _write(
    rig: Rig, recipe: Recipe, file: _File, retargeter: Retargeter, writer: ClipWriter, tally: _Tally, outcome: Outcome
) -> Iterator[str]:
    """Yields after each take: why it failed, or nothing."""
    found, source, names = file.found, file.source, [action_name(name) for name in file.names]
    origin = origin_of(recipe, file.path, file.stem, found, source) if source else None
    made_from = _source(rig, recipe, file.digest, file.stem)
    for number, name in enumerate(names):
        existing = get_action(name)
        if tally.only is not None and name not in tally.only:
            continue
        if existing and is_outdated(recipe, existing) and not stored.is_as_imported(existing, rig.object):
            outcome.warnings.append(_kept([name]))
            continue
        try:
            clip = retargeter.clip(found, source, number) if source else (found.by_name or [])[number]
            clip = replace(clip, name=file.names[number], rate=recipe.rig.fps or clip.rate)
            if _is_there(rig, clip, {*tally.unchanged, *tally.written}):
                tally.unchanged.append(name)
                continue
            action = writer.write(clip)
            stored.mark_imported(action, rig.object, clip.rate, made_from, names)
            stored.mark_file(action, file.path, file.stem)
            stored.mark_retargeted(action, origin)
            tally.written.append(action.name)
            tally.files[file.stem] = names
            if origin:
                tally.retargeted.setdefault(origin.skeleton, []).append(action.name)
            write_extras(action, rig.object, found.extras[number], clip.rate, rig.rate)
        except AimstrideError as error:
            yield str(error)
        else:
            yield ""


def _kept(names: list[str]) -> str:
    return f"Kept {listed(names, 12)} without the new corrections, as edited here. Delete one to import it anew."


def _source(rig: Rig, recipe: Recipe, digest: str, stem: str) -> str:
    """Changes with anything but a retarget's corrections that would make the file give other keys or names."""
    parts = digest, stem, rig.body.skeleton.names, rig.shape, round(float(rig.rate), 4), recipe.rig, VERSION
    return digest and hashlib.sha256(repr(parts).encode()).hexdigest()[:20]


def _read(rig: Rig, path: Path, stem: str, outcome: Outcome) -> list[_File]:
    """The file, or nothing."""
    digest = model_digest(path)
    try:
        found = read_clip_file(rig, path)
    except AimstrideError as error:
        outcome.failures.append(f"{path.name}: {error}")
        return []
    if not (found.takes.clips or found.failures or found.by_name is None):  # such as the character's own file
        outcome.warnings.append(f"{path.name}: holds no clips.")
        return []
    outcome.warnings += [f"{path.name}: {line}" for line in found.warnings]
    outcome.failures += [f"{path.name}: {line}" for line in found.failures]
    # A file with a bad take is read every time, so that its failure is told every time.
    return [_File(path, stem, "" if found.failures or found.linked else digest, found)]


def _adopt_rate(rig: Rig, recipe: Recipe, rates: list[float], outcome: Outcome) -> Rig:
    """A file with no animation yet takes its clips' rate. Otherwise the clips keep their speed at the file's."""
    rate = shared_rate(rates)
    if rate and rate != rig.rate and not action_names() and not recipe.rig.fps:
        set_scene_rate(scene_of(rig.object), rate)
        outcome.notes.append(f"The scene now runs at the clips' {rate:.5g} fps.")
        rig = replace(rig, rate=rate)
    if others := [each for each in rates if abs(each / rig.rate - 1) > 1e-6]:
        shown = " or ".join(f"{each:.5g}" for each in sorted(set(others)))
        outcome.notes.append(f"Kept the real speed of {counted(len(others), 'clip')} at {shown} fps.")
    return rig


def _is_there(rig: Rig, clip: Clip, taken: set[str]) -> bool:
    """Whether the rig's own action of this name is this clip, as when the character's file is among its clips.

    Refuses a name that anything else has, unless an earlier import left it so.
    """
    name = clip.name
    if action_name(name) in taken:
        raise AimstrideError(f'was not imported, as another file also gives a clip "{name}". Rename one of them.')
    existing = get_action(action_name(name))
    if existing is None or stored.is_as_imported(existing, rig.object):
        return False
    if not holds_clip(rig, existing, clip):
        raise AimstrideError(
            f'was not imported, as it would replace the action "{existing.name}", which was made or edited here. '
            "Rename or delete that action."
        )
    return True
