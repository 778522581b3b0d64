"""What all operators share: finding the rig, showing progress, and turning errors into reports."""

import time
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, Literal

import bpy

from ...runtime.errors import AimstrideError
from ..bridge.rig.rig import Rig, find_armature, open_rig
from ..bridge.stored.recipe import read_recipe, write_recipe
from ..bridge.weapon_editor.store import RIG
from ..offline.recipe import Recipe
from ..preview import running
from ..services.outcome import Outcome
from ..services.work import Progress, Work, finish
from .shown_pose import leave_pose

Result = set[Literal["RUNNING_MODAL", "CANCELLED", "FINISHED", "PASS_THROUGH", "INTERFACE"]]
ONCE: Any = {"SKIP_SAVE", "HIDDEN"}  # the options of a property that a button or a script sets for one call
NO_RIG = "Select an armature, or a mesh that one deforms"
_PREVIEWING = "Stop the preview first (Esc)"
_SLICE_SECONDS = 0.25  # of work between redraws, at least
_LONGEST_SLICE = 2.0  # seconds, so that Esc is still heard
_WORK_PER_REDRAW = 8  # a heavy scene is redrawn less often, or drawing would take longer than the job


class JobStatus:
    """What the top of the sidebar shows."""

    progress: Progress | None = None
    outcome = Outcome()


def active_armature(context: bpy.types.Context) -> bpy.types.Object | None:
    """The active object's armature, or else the scene's only one."""
    candidate = context.view_layer.objects.active if context.view_layer else None
    while candidate is not None:
        armature = candidate if candidate.type == "ARMATURE" else candidate.find_armature()
        if armature is not None:
            return armature
        candidate = candidate.get(RIG) or candidate.parent  # a target wall names its rig
    armatures = [each for each in context.scene.objects if each.type == "ARMATURE"] if context.scene else []
    if len(armatures) < 2:
        return armatures[0] if armatures else None
    try:
        return find_armature()
    except AimstrideError:
        return None


def draw_progress(owner: Any, _context: object = None) -> None:
    if (progress := JobStatus.progress) is not None:
        row = owner.layout.row()
        row.ui_units_x = 22
        text = f"{progress.step}: {progress.label}" if progress.step else progress.label
        text = f"{text}  (Esc cancels)" if isinstance(owner, bpy.types.Header) else progress.step or progress.label
        row.progress(factor=progress.done / max(progress.total, 1), text=text)


def redraw(context: bpy.types.Context) -> None:
    if context.workspace is not None:  # the status bar too, since the top of the sidebar may be out of sight
        context.workspace.status_text_set(draw_progress if JobStatus.progress else None)
    for area in context.screen.areas if context.screen else ():
        if area.type == "VIEW_3D":
            area.tag_redraw()


def tell(operator: bpy.types.Operator, outcome: Outcome) -> Result:
    """Failed parts are warnings here: an error would raise in a script, although the rest was done."""
    if outcome != Outcome() or not JobStatus.outcome.headline:  # a job's report outlasts the clicks that act on it
        JobStatus.outcome = outcome
    for line in outcome.notes:
        operator.report({"INFO"}, line)
    for line in (*outcome.warnings, *outcome.failures):
        operator.report({"WARNING"}, line)
    if outcome.headline:
        operator.report({"WARNING" if outcome.failures else "INFO"}, outcome.headline)
    return {"FINISHED"}


def refuse(operator: bpy.types.Operator, error: AimstrideError) -> Result:
    JobStatus.outcome = Outcome(failures=[str(error)])
    operator.report({"ERROR"}, str(error))
    return {"CANCELLED"}


def browse(operator: Any, context: Any) -> Result:
    """Opens the file browser, which ends by calling the operator's `execute`."""
    context.window_manager.fileselect_add(operator)
    return {"RUNNING_MODAL"}


def file_filter(suffixes: Iterable[str]) -> Any:
    """The `filter_glob` property, by which the file browser shows only these files."""
    return bpy.props.StringProperty(default=";".join(f"*{suffix}" for suffix in suffixes), options=ONCE)


@lru_cache(maxsize=8)  # Blender reads a changing enum's strings after its callback has returned
def enum_items(*names: str) -> list[tuple[str, str, str]]:
    return [(name, name, "") for name in names]


def cancelled(operator: type[bpy.types.Operator]) -> Outcome:
    """After a job that has no undo step, an undo would take back the user's own last edit."""
    left = "Undo takes back any part that was done." if "UNDO" in operator.bl_options else "Nothing was changed."
    return Outcome(f"{operator.bl_label} was cancelled", warnings=[f"It did not finish. {left}"])


class WorkOperator(bpy.types.Operator):
    """Runs what `start` gives. From a button, a generator gets a progress bar and can be cancelled."""

    bl_options = {"REGISTER", "UNDO"}

    _work: Work[Outcome]
    _timer: Any
    _paused: float  # when the last slice of work ended

    def start(self, context: bpy.types.Context) -> Outcome | Work[Outcome]:
        raise NotImplementedError

    @classmethod
    def poll(cls, context: bpy.types.Context | None) -> bool:
        cls.poll_message_set(_PREVIEWING)
        return running.current is None

    def execute(self, context: bpy.types.Context | None) -> Result:
        try:
            work = self.start(context or bpy.context)
            return tell(self, work if isinstance(work, Outcome) else finish(work))
        except AimstrideError as error:  # anything else is our bug: keep its traceback
            return refuse(self, error)

    def invoke(self, context: bpy.types.Context | None, event: bpy.types.Event | None) -> Result:
        context = context or bpy.context
        try:
            work = self.start(context)
        except AimstrideError as error:
            return refuse(self, error)
        if isinstance(work, Outcome):
            return tell(self, work)
        assert context.window_manager is not None
        self._work, self._paused = work, time.monotonic()
        self._timer = context.window_manager.event_timer_add(0.01, window=context.window)
        context.window_manager.modal_handler_add(self)
        JobStatus.progress = Progress(0, 1, self.bl_label)
        redraw(context)
        return {"RUNNING_MODAL"}

    def modal(self, context: bpy.types.Context | None, event: bpy.types.Event | None) -> Result:
        """Swallows all other input, since an undo or an edit would pull data from under the job."""
        assert context is not None and event is not None
        if event.type == "ESC":
            self.cancel(context)
            return tell(self, cancelled(type(self)))
        if event.type != "TIMER":
            return {"RUNNING_MODAL"}
        try:
            now = time.monotonic()
            deadline = now + min(max(_SLICE_SECONDS, _WORK_PER_REDRAW * (now - self._paused)), _LONGEST_SLICE)
            while time.monotonic() < deadline:
                JobStatus.progress = next(self._work)
        except BaseException as end:
            self.cancel(context)
            if isinstance(end, StopIteration):
                return tell(self, end.value)
            if isinstance(end, AimstrideError):
                return refuse(self, end)
            raise
        self._paused = time.monotonic()
        redraw(context)
        return {"RUNNING_MODAL"}

    def cancel(self, context: bpy.types.Context | None) -> None:
        if JobStatus.progress is None or context is None or context.window_manager is None:
            return
        JobStatus.progress = None
        context.window_manager.event_timer_remove(self._timer)
        self._work.close()
        redraw(context)


@dataclass(frozen=True)
class RigJob:
    """What a button works on."""

    context: Any
    armature: bpy.types.Object
    recipe: Recipe

    @cached_property
    def rig(self) -> Rig:
        return open_rig(self.armature, self.recipe.rig)

    def store(self, **changes: Any) -> None:
        """Change these fields of the rig's recipe."""
        write_recipe(self.armature, replace(self.recipe, **changes))


class RigOperator(WorkOperator):
    """Subclasses write `run`, and may write `obstacle`."""

    works_in_preview = False  # most jobs would take the previewed pose for the user's own
    keeps_pose = False  # whether an aim pose that is being looked at stays on the rig

    @classmethod
    def obstacle(cls, armature: bpy.types.Object) -> str:
        """Why the button is disabled, or nothing. This runs on every redraw, so keep it cheap."""
        return ""

    def run(self, job: RigJob) -> Outcome | Work[Outcome] | None:
        """None has nothing to report."""
        raise NotImplementedError

    @classmethod
    def why_not(cls, armature: bpy.types.Object | None) -> str:
        """Why the operator cannot run, or nothing."""
        if armature is None:
            return NO_RIG
        if armature.mode == "EDIT":
            return "Leave Edit Mode first"
        if running.current is not None and not cls.works_in_preview:
            return _PREVIEWING
        return cls.obstacle(armature)

    @classmethod
    def poll(cls, context: bpy.types.Context | None) -> bool:
        if reason := cls.why_not(active_armature(context or bpy.context)):
            cls.poll_message_set(reason)
        return not reason

    def start(self, context: bpy.types.Context) -> Outcome | Work[Outcome]:
        armature = active_armature(context)
        if armature is None:
            raise AimstrideError(f"{NO_RIG}.")
        if not self.keeps_pose:
            leave_pose(armature)
        return self.run(RigJob(context, armature, read_recipe(armature))) or Outcome()
