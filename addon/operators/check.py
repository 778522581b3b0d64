"""Checks the rig's clips, and keeps the result for the panel and the viewport."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import bpy

from ..bridge.actions.curves import rig_actions
from ..bridge.blend import get_action
from ..bridge.rig.rig import Rig
from ..offline.check.findings import Audit, Finding, tally
from ..offline.check.pack_rules import all_findings
from ..offline.placement import Placement
from ..offline.reports.audit import PAGE_NAME
from ..offline.wording import counted
from ..preview import running
from ..preview.framing import frame_rig
from ..services.check import audit_rig, file_label, show_finding
from ..services.outcome import Outcome
from ..services.report import deliver_report
from ..services.work import Work
from .bake import bake_stamp, show_clip
from .base import ONCE, Result, RigJob, RigOperator, active_armature, browse


@dataclass(frozen=True)
class Checked:
    armature: int  # its session_uid, which outlives a rename or an undo
    placement: Placement
    audit: Audit
    findings: list[Finding]
    stamp: object  # of the clips as they were


class Last:
    """The latest check. It is not saved, since the next edit would outdate it."""

    checked: Checked | None = None

    @classmethod
    def of(cls, armature: bpy.types.Object | None) -> Checked | None:
        return cls.checked if cls.checked and armature and cls.checked.armature == armature.session_uid else None


def show_check(context: bpy.types.Context, rig: Rig, audit: Audit, findings: list[Finding]) -> None:
    """List the findings in the Check step."""
    Last.checked = Checked(rig.object.session_uid, rig.placement, audit, findings, bake_stamp())
    check_state(context).index = -1


def _jump(state: Any, context: bpy.types.Context) -> None:
    armature = active_armature(context)
    checked = Last.of(armature)
    if armature and checked and 0 <= state.index < len(checked.findings) and running.current is None:
        finding = checked.findings[state.index]
        if action := get_action(finding.clip):
            show_clip(armature, action)
        show_finding(armature, finding)
        frame_rig(context.area, armature)


class AimstrideCheckState(bpy.types.PropertyGroup):
    index: bpy.props.IntProperty(name="Finding", default=-1, update=_jump)
    show_footprints: bpy.props.BoolProperty(
        name="Path and Footprints",
        description="Draw the root's path and the footprints of the rig's current clip, as they were when checked",
        default=True,
    )


def check_state(context: Any) -> Any:
    return context.window_manager.aimstride_check


class AIMSTRIDE_OT_check(RigOperator):
    """Look for sliding feet, loops that pop, stale curves and other faults. The clips are not changed"""

    bl_label = "Check Clips"
    bl_options = {"REGISTER"}

    directory: bpy.props.StringProperty(
        description="Also write report.html and report.json here", subtype="DIR_PATH", options=ONCE
    )

    @classmethod
    def obstacle(cls, armature: bpy.types.Object) -> str:
        return "" if bpy.data.actions and rig_actions(armature) else "The rig has no clips"

    def run(self, job: RigJob) -> Work[Outcome]:
        audit = yield from audit_rig(job.rig, job.recipe, file_label())
        findings = all_findings([audit], job.recipe.check)
        show_check(job.context, job.rig, audit, findings)
        outcome = Outcome(f"Checked {counted(len(audit.clips), 'clip')}: {tally(findings)}")
        if self.directory:
            outcome.absorb(deliver_report(Path(bpy.path.abspath(self.directory)), [audit], findings))
        return outcome


class AIMSTRIDE_OT_show_finding(RigOperator):
    """Go to this finding's clip and frame"""

    bl_label = "Show Finding"
    bl_options = {"UNDO", "INTERNAL"}

    index: bpy.props.IntProperty()

    def run(self, job: RigJob) -> None:
        check_state(job.context).index = self.index


class AIMSTRIDE_OT_check_report(RigOperator):
    """Write the last check as report.html and report.json, and open the page"""

    bl_label = "Save Report"
    bl_options = {"REGISTER"}

    directory: bpy.props.StringProperty(subtype="DIR_PATH")
    filter_folder: bpy.props.BoolProperty(default=True, options={"HIDDEN"})
    open_page: bpy.props.BoolProperty(name="Open in Browser", default=True)

    @classmethod
    def obstacle(cls, armature: bpy.types.Object) -> str:
        return "" if Last.of(armature) else "Check the clips first"

    def invoke(self, context: Any, event: Any) -> Result:
        return browse(self, context)

    def run(self, job: RigJob) -> Outcome:
        checked = Last.of(job.armature)
        assert checked is not None
        folder = Path(bpy.path.abspath(self.directory or "aimstride-out"))
        outcome = deliver_report(folder, [checked.audit], checked.findings)
        if self.open_page and not bpy.app.background:
            bpy.ops.wm.url_open(url=(folder / PAGE_NAME).resolve().as_uri())
        return outcome


def unregister() -> None:
    Last.checked = None


PROPERTIES = {"WindowManager.aimstride_check": bpy.props.PointerProperty(type=AimstrideCheckState)}
