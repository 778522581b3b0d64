"""One command's work on one input file, inside Blender."""

from argparse import Namespace
from dataclasses import dataclass, field, replace
from pathlib import Path

import bpy

from ...runtime.errors import AimstrideError
from ...runtime.formats.recipe import Recipe, load_recipe
from ..bridge.files import open_input, save_copy
from ..bridge.frame_rates import set_scene_rate
from ..bridge.rig import Rig, find_armature, open_rig, scene_of
from ..bridge.stored_recipe import read_recipe, write_recipe
from ..bridge.suffixes import SUFFIXES
from ..services.export_files import OutputGuard
from ..services.outcome import Outcome
from ..services.work import finish
from .inputs import Input, clip_files
from .origins import keep_if_needed, note_origin, origin_of


@dataclass
class Job:
    source: Path
    stem: str
    args: Namespace
    rig: Rig
    inputs: list[Path]  # of the whole run; none may be replaced
    opening: Outcome = field(default_factory=Outcome)  # what was found on the way in
    clip_files: list[Path] = field(default_factory=list)
    outputs: list[Path] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._guard = OutputGuard(self.stem)

    @property
    def out(self) -> Path:
        return self.args.out

    @property
    def recipe(self) -> Recipe:
        return read_recipe(self.rig.object)

    def output(self, suffix: str) -> Path:
        return self.named(self.stem + suffix)

    def named(self, name: str) -> Path:
        path = self.out / name
        if path in self.outputs:
            return path
        if path.exists() and any(each.exists() and path.samefile(each) for each in (*self.inputs, *self.clip_files)):
            raise AimstrideError(f"the output {path} would replace an input. Choose another folder with --out.")
        if origin_of(path) is None:
            self._guard.require_ours(path)
        if path.stem == self.stem:
            self.opening.warnings += keep_if_needed(path, self.source)
        self.outputs.append(path)
        return path

    def save_blend(self) -> None:
        from ..services.sidecar import write_sidecar

        blend, sidecar = self.output(".blend"), self.output(".aimstride.json")
        self.opening.warnings += write_sidecar(self.rig, self.recipe, sidecar, blend)
        save_copy(blend)
        note_origin(blend, self.source)  # now, since the rest of the job may yet fail

    def note_exports(self) -> None:
        for path in self.outputs:
            if path.suffix in (".fbx", ".glb") and path.is_file():
                note_origin(path, self.source)

    def dependencies(self) -> list[Path]:
        """Files that the open one drew on."""
        libraries = [Path(bpy.path.abspath(each.filepath, library=each.parent)) for each in bpy.data.libraries]
        return [path for path in (*libraries, Path(self.recipe.weapon)) if path.is_file()]


def open_job(source: Input, args: Namespace, inputs: list[Path]) -> Job:
    """Open the file and its rig. Settings are those stored in it, then the recipe file's, then the flags'."""
    from ..services.rig_summary import describe_rig

    if source.path.is_dir():
        raise AimstrideError(f"this folder holds no {', '.join(SUFFIXES)} files. Check the path.")
    opening = Outcome(warnings=open_input(source.path, args.run_scripts))
    armature = find_armature(args.rig or (load_recipe(args.recipe).rig.name if args.recipe else ""))
    recipe = load_recipe(args.recipe, read_recipe(armature)) if args.recipe else read_recipe(armature)
    flags = {"name": args.rig, "scale": args.scale, "fps": args.fps}
    recipe = replace(recipe, rig=replace(recipe.rig, **{key: value for key, value in flags.items() if value}))
    write_recipe(armature, recipe)
    if recipe.rig.fps:  # so that the saved copy plays at the speed that its sidecar states
        set_scene_rate(scene_of(armature), recipe.rig.fps)
    rig = open_rig(armature, recipe.rig)
    clips = clip_files(args.clips, args.out, source.path) if args.clips else []
    if args.clips:
        from ..services.import_clips import import_clips

        opening.absorb(finish(import_clips(rig, recipe, clips)))
        rig = open_rig(armature, recipe.rig)
    opening.notes += describe_rig(rig)
    opening.warnings += rig.warnings
    return Job(source.path, source.stem, args, rig, inputs, opening, clips)
