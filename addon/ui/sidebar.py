"""The Aimstride tab: Make and Play, then the job's six steps, of which one at most is open."""

from typing import Any

import bpy

from ..bridge.stored.recipe import stored
from ..operators.base import NO_RIG, JobStatus, active_armature, draw_progress
from ..operators.export import folder_obstacle
from ..operators.shown_pose import is_showing_pose, leave_pose
from ..preview import running
from . import check, clips, export, hold, preview, rig
from .cache import Cache, redraw_sidebars
from .common import Summary, big_row, draw_text
from .status import draw_outcome

# Each module has `summary(armature)` and `draw(layout, context, armature)`.
STEPS: dict[str, Any] = {
    "Character": rig,
    "Clips": clips,
    "Weapon": hold,
    "Play": preview,
    "Check": check,
    "Export": export,
}
_ICONS = {"todo": "RADIOBUT_OFF", "done": "CHECKMARK", "attention": "ERROR"}
_SCROLLED = 40  # pixels, past which Make and Play have left the sidebar
_scrolled: set[int] = set()  # the addresses of the areas where they have
_summaries: Cache[Summary] = Cache()


class AIMSTRIDE_OT_open_step(bpy.types.Operator):
    """Show or hide this step's detail"""

    bl_label = "Open Step"
    bl_options = {"INTERNAL"}

    step: bpy.props.StringProperty()

    def execute(self, context: Any) -> Any:
        manager = context.window_manager
        manager.aimstride_step = "" if manager.aimstride_step == self.step else self.step
        if (armature := active_armature(context)) is not None:
            leave_pose(armature)
        redraw_sidebars()
        return {"FINISHED"}


class AIMSTRIDE_PT_sidebar(bpy.types.Panel):
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Aimstride"
    bl_label = "Aimstride"

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        armature = active_armature(context)
        _note_scrolling(context)
        if armature is None:
            _draw_welcome(layout)
        else:
            _draw_top(layout, armature)
        if JobStatus.progress is not None:
            draw_progress(self)
        elif armature is not None and is_showing_pose(armature):
            row = layout.split(factor=0.7)
            row.label(text="In an aim pose", icon="POSE_HLT")
            row.operator("aimstride.aim_leave_pose")
        else:
            draw_outcome(layout, JobStatus.outcome)
        if armature is None:
            return
        for title, step in STEPS.items():
            is_open = context.window_manager.aimstride_step == title
            _draw_step(layout.box(), title, _summary(title, armature), is_open)
            if is_open:
                step.draw(layout, context, armature)
                layout.separator()


def _summary(title: str, armature: bpy.types.Object) -> Summary:
    """A job or a preview redraws many times a second, so the steps keep their last state meanwhile."""
    busy = JobStatus.progress is not None or (running.current is not None and title != "Play")
    return (busy and _summaries.last(title)) or _summaries.get(title, object(), lambda: STEPS[title].summary(armature))


def _draw_welcome(layout: Any) -> None:
    draw_text(layout, f"{NO_RIG}. Or drop a character's file on the viewport.", "INFO")
    big_row(layout).operator("aimstride.import_character", icon="IMPORT")
    column = layout.column(align=True)
    column.operator("aimstride.add_demo_character", icon="OUTLINER_OB_ARMATURE")
    column.operator("aimstride.demo", icon="PLAY")


def _draw_top(layout: Any, armature: bpy.types.Object) -> None:
    settings, column = stored(armature).export, layout.column(align=True)
    _draw_make_and_play(big_row(column), armature)
    row = column.split(factor=0.5, align=True)
    row.prop(settings, "engine", text="")
    row.operator("aimstride.preview", text="Target", icon="TRACKER").follow_target = True
    if obstacle := folder_obstacle(settings.folder):
        row = layout.row()
        row.label(text=obstacle, icon="INFO")
        if not bpy.data.filepath:
            row.operator("wm.save_mainfile", text="", icon="FILE_TICK")


def _draw_make_and_play(layout: Any, armature: bpy.types.Object) -> None:
    make = layout.row(align=True)
    make.enabled = not folder_obstacle(stored(armature).export.folder)
    make.operator("aimstride.make", icon="SHADERFX")
    if running.current is None:
        layout.row(align=True).operator("aimstride.preview", text="Play", icon="PLAY")
    else:
        layout.row(align=True).operator("aimstride.stop_preview", icon="SNAP_FACE", depress=True)


def _draw_step(box: Any, title: str, summary: Summary, is_open: bool) -> None:
    column = box.column(align=True)
    heading = column.split(factor=0.56)
    name = heading.row()
    name.alignment = "LEFT"
    arrow = "DOWNARROW_HLT" if is_open else "RIGHTARROW"
    name.operator("aimstride.open_step", text=title, icon=arrow, emboss=False).step = title
    main = heading.row()
    main.enabled = not summary.obstacle
    button = main.operator(f"aimstride.{summary.operator}", text=summary.label)
    for key, value in summary.arguments.items():
        setattr(button, key, value)
    state = column.row()
    state.active = summary.state != "todo"
    state.label(text=summary.text, icon=_ICONS[summary.state], translate=False)


def _note_scrolling(context: Any) -> None:
    """Scrolling redraws only the sidebar, so the header has to be told."""
    region, address = context.region, context.area.as_pointer()
    hidden = -region.view2d.region_to_view(0, region.height)[1] > _SCROLLED * context.preferences.system.ui_scale
    if hidden != (address in _scrolled):
        _scrolled.symmetric_difference_update({address})
        bpy.app.timers.register(redraw_sidebars)


def _draw_in_header(header: Any, context: Any) -> None:
    """Make and Play move to the viewport's header while the sidebar is scrolled past them."""
    if context.area.as_pointer() in _scrolled and (armature := active_armature(context)) is not None:
        _draw_make_and_play(header.layout.row(align=True), armature)


def register() -> None:
    bpy.types.VIEW3D_HT_header.append(_draw_in_header)  # type: ignore[arg-type]


def unregister() -> None:
    bpy.types.VIEW3D_HT_header.remove(_draw_in_header)  # type: ignore[arg-type]


PROPERTIES = {"WindowManager.aimstride_step": bpy.props.StringProperty(name="Open Step")}
