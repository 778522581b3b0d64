extends RefCounted
## The recovery after a landing.

const TickContext := preload("tick_context.gd")

const FULL_FALL := 0.4  # seconds of falling that give the whole recovery
const LEAST_IMPACT := 0.1
const IMPACT_FADE := 0.2  # seconds, after jumping again

var time := 0.0  # of the last one
var impact := 0.0  # the weight of the recovery clip
var linked := 0  # the set whose recovery plays, even if another is linked meanwhile


## For a tick that began in the air. It is `softened` by half for those who crouch or run on.
func step_landing(now: TickContext, softened: bool) -> void:
	if now.move.airborne:
		impact = move_toward(impact, 0.0, now.dt / IMPACT_FADE)
		return
	var fall := clampf(-now.last_vz / (now.movement.gravity * FULL_FALL), 0.0, 1.0)
	impact = lerpf(LEAST_IMPACT, 1.0, fall) * (0.5 if softened else 1.0)
	time = now.now
	linked = now.linked
