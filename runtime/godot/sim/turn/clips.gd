extends "yaw_offset.gd"
## Lets a set's turn clips drive the turn in place, so that the feet step.

const LocomotionState := preload("../locomotion.gd")
const TickContext := preload("../parts/tick_context.gd")

const CLIP_SPEED := 4.0  # the turn speed at which clips play as they were made
const DONE := 1e-4


## Steps the turn, and gives whether a turn clip should begin. `now.move` must still be the last tick's.
## A clip's curve is scaled to the offset that the turn began with, so the legs end up facing the aim.
func turn_by_clip(yaw_change: float, loco: LocomotionState, now: TickContext, settings: TurnSettings) -> bool:
	var state := loco.state
	if mode == BLEND_OUT and state == LocomotionState.CYCLE and not (held or easing or velocity or turning):
		return false  # running with the legs on the aim, as most of the time
	var twist := held + easing + (0.0 if turning else yaw_change)
	var kept := NO_TURN_CLIP
	var playing := false
	if settings.use_clips and (turning != 0 or absf(twist) > settings.start_angle):
		var table := now.clip_table
		var clip := table.clip_of(now.linked, LocomotionState.TURN, now.gait, int(Angles.wrapped(twist) > 0.0))
		var at_rest := state <= LocomotionState.TURN or (state == LocomotionState.STOP and now.move.speed == 0.0)
		if at_rest and not table.loops[clip]:
			kept = 1.0
		if state == LocomotionState.TURN and not table.loops[loco.clip]:
			var left := 1.0 - table.progress.value(loco.clip, loco.time)
			var soon := 1.0 - table.progress.value(loco.clip, loco.time + now.dt * now.turn_rate)
			playing = left > DONE
			if playing:
				kept = soon / left if soon > DONE else 0.0
	step_turn(yaw_change, LocomotionState.YAW_MODES[mini(state, LocomotionState.PIVOT)], settings, now.dt, kept)
	return turning != 0 and kept != NO_TURN_CLIP and not playing
