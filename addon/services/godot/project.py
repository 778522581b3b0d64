"""Writes a rig as a Godot project, or into one. Nothing in the scene is changed."""

from collections.abc import Sequence
from pathlib import Path

from ....runtime.formats.pack import load_pack
from ...bridge.rig.rig import Rig
from ...offline.course import demo_course
from ...offline.godot import scenes
from ...offline.godot.course import course_scene
from ...offline.recipe import Recipe, for_engine
from ...offline.wording import counted
from ..export.ship import export
from ..outcome import Outcome
from ..output.delivery import Delivery
from ..work import Progress, Work
from .model import write_model

SETTINGS = "project.godot"
_RUNTIME = Path(__file__).parents[3] / "runtime"
_ADDON_SUFFIXES = (".gd", ".gdshader", ".tscn")


def write_project(rig: Rig, recipe: Recipe, stem: str, delivery: Delivery, failed: Sequence[str] = ()) -> Work[Outcome]:
    """The caller commits the delivery. `failed` has the failures of the clips that never reached the rig."""
    folder, model, character, course = delivery.folder, f"{stem}_model.glb", f"{stem}.tscn", f"{stem}_course.tscn"
    for name in (model, character, course):
        delivery.require_free(name)  # refuse now, not after the work
    outcome = yield from export(rig, for_engine(recipe, "runtime"), stem, delivery, failed)

    yield Progress(0, 1, f"Writing {model}")
    pack = load_pack(delivery.new / f"{stem}.aimpack")
    outcome.absorb(write_model(rig, recipe, pack, delivery.path(model)))
    write_addon(delivery)
    radius = pack.compiled.movement(pack.movement).capsule_radius
    for name, text in (
        (character, scenes.character_scene(stem, model, radius, pack.compiled.height)),
        (course, scenes.play_scene(character)),
        (f"{stem}_multiplayer.tscn", scenes.multiplayer_scene(character)),
    ):
        if not delivery.was_edited(name):  # a scene reads all else from the pack, so an edited one stays good
            delivery.write_changed(name, text.encode())
    settings = {SETTINGS: scenes.project_settings(stem, course), f"{model}.import": scenes.MODEL_IMPORT}
    if not delivery.is_users(f"{stem}.blend"):
        settings[f"{stem}.blend.import"] = scenes.SKIP_IMPORT
    for name, text in settings.items():
        if not (folder / name).exists():  # from then on they are Godot's and the user's
            delivery.path(name).write_bytes(text.encode())

    outcome.headline = f"Exported {character}, with {counted(len(pack.clips), 'clip')}, to {folder}"
    outcome.notes.append(how_to_play(folder, stem))
    if outer := next((each for each in folder.resolve().parents if (each / SETTINGS).is_file()), None):
        outcome.warnings.append(f"the Godot project in {outer} ignores this one inside it. To add to it, write there.")
    return outcome


def write_addon(delivery: Delivery) -> None:
    source = _RUNTIME / "godot"
    for path in sorted(each for each in source.rglob("*") if each.suffix in _ADDON_SUFFIXES):
        delivery.write_changed(f"{scenes.ADDON}/{path.relative_to(source).as_posix()}", path.read_bytes())
    delivery.write_changed(f"{scenes.ADDON}/LICENSE", (_RUNTIME / "LICENSE").read_bytes())
    delivery.write_changed(scenes.COURSE, course_scene(demo_course()).encode())


def how_to_play(folder: Path, stem: str) -> str:
    settings, course = folder / SETTINGS, f"{stem}_course.tscn"
    if settings.is_file() and course.encode() not in settings.read_bytes():
        return f"In your Godot project, open {course} and press F6 to play."
    return f"Open {settings} in Godot 4.5 or later, and press F5 to play."
