extends "../parts/part.gd"
## How quickly the pelvis rises and sinks: toward its height in the clips, through a jump's push, and in a landing.

const States := preload("../states.gd")
const TickContext := preload("../parts/tick_context.gd")

const ACCELERATION := 34.0  # m/s²
const IN_FLIGHT := 4.0  # under gravity, since a body gains no speed in the air
const BRAKING := 0.5  # the share of that with which it plans to reach its height
const TOE_OFF := 0.06  # of the leg: how much further it reaches as it pushes off
const HARDEST_LANDING := 2.2  # m/s of a fall that it keeps, for the reference leg

var height := 0.0
var velocity := 0.0
var wanted := 0.0  # the height that it is making for


## It follows a height exactly if that is gentle enough, and otherwise closes in without overshooting.
## It goes no faster than lets it stop at `lowest`, or at `highest`, where it would pull a planted foot up.
func _follow(goal: float, lowest: float, highest: float) -> void:
	var most := IN_FLIGHT if _move.airborne else ACCELERATION
	var speed := (goal - wanted) / _dt + _closing(wanted - height, most)
	if speed > 0.0:
		speed = minf(speed, _closing(maxf(maxf(highest, goal) - height, 0.0), most))
	else:
		speed = maxf(speed, _closing(minf(lowest - height, 0.0), most))
	velocity = move_toward(velocity, speed, most * _dt)


## It falls, and then evenly gathers the speed that the body is to leave with, as high as the jump's clip does.
func _push(highest: float, now: TickContext) -> void:
	var clip := _table.clip_of(now.linked, States.JUMP_START, 0, 0)
	var frame := _table.frame(clip, _table.entry[clip])
	var at := int(frame) * ClipTable.LEG_ROW + 2
	var top := lerpf(_table.legs[at].z, _table.legs[at + ClipTable.LEG_ROW].z, frame - int(frame))
	top = minf(top, highest + TOE_OFF * _table.leg_length)
	var seconds := now.flight.push - now.flight.time
	var leaving := _movement.gravity / 2.0 * (now.flight.to_go - seconds)
	var speed := (top - height - leaving * seconds / 2.0) / (_dt + seconds / 2.0)
	if highest == INF:  # no foot, no push
		speed = minf(speed, maxf(velocity, 0.0))
	var falling := ACCELERATION if height > highest else _movement.gravity  # to reach the ground
	velocity += clampf(speed - velocity, -falling * _dt, ACCELERATION * _dt)


## The whole body takes over its speed, from partway through this tick.
func _leave(now: TickContext) -> void:
	height += velocity * maxf(_dt + now.flight.push - now.flight.time, 0.0)
	velocity = 0.0


## It goes on sinking. The body's last fall counts toward this tick's.
func _land(now: TickContext) -> void:
	var fall := clampf(-now.last_vz, 0.0, HARDEST_LANDING * minf(_table.leg_length / Movement.REFERENCE_LEG, 1.0))
	height += minf(now.last_height, fall * _dt)
	velocity -= fall


func _closing(gap: float, most: float) -> float:
	return minf(absf(gap) / _dt, sqrt(2.0 * BRAKING * most * absf(gap))) * signf(gap)
