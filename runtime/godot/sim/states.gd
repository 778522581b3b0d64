extends "parts/part.gd"
## The locomotion state machine. A transition is a vector: the state to enter, and its seconds of inertialization.
## Within each function, the first that applies wins.
# gdlint: disable=max-returns

enum { IDLE, TURN, START, CYCLE, STOP, PIVOT, JUMP_START, JUMP_START_LOOP, JUMP_APEX, FALL_LOOP, FALL_LAND }

const TurnState := preload("turn/yaw_offset.gd")

# A turn in place is part of idling, as in Lyra.
const STATE_NAMES: Array[String] = [
	"idle",
	"idle",
	"start",
	"cycle",
	"stop",
	"pivot",
	"jump_start",
	"jump_start_loop",
	"jump_apex",
	"fall_loop",
	"fall_land",
]
# By state. Those after the last are as it is.
const YAW_MODES: Array[int] = [
	TurnState.ACCUMULATE,
	TurnState.ACCUMULATE,
	TurnState.HOLD,
	TurnState.BLEND_OUT,
	TurnState.ACCUMULATE,
	TurnState.BLEND_OUT
]
const NO_STATE := -1
const STAY := Vector2(NO_STATE, 0)
const CORRECTION_BLEND := 0.2  # seconds, into a server's state that the rules did not choose

var state: int = IDLE
var pivoted := true  # not on the way into a pivot

# What the transitions ask about, as of this tick.
var _wants := false  # the player pushes some way
var _reversing := false  # against the velocity
var _finished := false  # the clip has done its part
var _outdated := false  # another clip fills its slot: the gait, the direction or the linked set has changed


## While the movement is in the air, and the body is yet to follow.
func _pushing() -> Vector2:
	return Vector2(JUMP_START, 0.12) if state <= PIVOT else STAY


func _take_off(time_to_apex: float) -> Vector2:
	return Vector2(JUMP_START, 0.25) if time_to_apex > 0.0 else Vector2(JUMP_APEX, 0.3)


func _from_standing(turn_begins: bool) -> Vector2:
	if _wants:
		return Vector2(START, 0.15)
	if turn_begins:
		return Vector2(TURN, 0.2)
	if _outdated:
		return Vector2(IDLE, 0.3)
	return Vector2(IDLE, 0.35) if state == TURN and _finished else STAY


## From a start, a cycle or a pivot. It is `reslotted` if its set, gait or direction has changed since it began.
func _from_moving(reslotted: bool, yaw_offset: float, age: float, speed: float) -> Vector2:
	if not _wants:
		return Vector2(STOP, 0.2)
	if _reversing and (state != PIVOT or pivoted):
		return Vector2(PIVOT, 0.25 if state == PIVOT else 0.15)
	if _outdated:
		return Vector2(CYCLE, 0.2)
	if state == CYCLE:
		return STAY
	if _finished or (reslotted and pivoted) or (state == START and absf(yaw_offset) > 60.0):
		return Vector2(CYCLE, 0.25)
	return Vector2(CYCLE, 0.2) if age > 0.15 and speed < 0.1 and not _reversing and pivoted else STAY


func _from_stop(turn_begins: bool, speed: float) -> Vector2:
	if _reversing:
		return Vector2(PIVOT, 0.15)
	if _wants:
		return Vector2(START, 0.15)
	if turn_begins:
		return Vector2(TURN, 0.2)
	return Vector2(IDLE, 0.3) if (_finished or _outdated) and speed == 0.0 else STAY


func _touch_down(speed: float) -> Vector2:
	if _wants:
		return Vector2(CYCLE, 0.2)
	return Vector2(STOP, 0.2) if speed > 0.0 else Vector2(IDLE, 0.15)


## `time_to_apex` is negative while falling. `near_ground` is falling, and within the landing clip's reach.
func _in_flight(time_to_apex: float, near_ground: bool) -> Vector2:
	if state == JUMP_START and _outdated:
		return Vector2(JUMP_START, 0.35)  # the last step goes on into a leap
	if state == JUMP_START and (_finished or time_to_apex < 0.1):
		return Vector2(JUMP_START_LOOP, 0.1)
	if state == JUMP_START_LOOP and time_to_apex < 0.4:
		return Vector2(JUMP_APEX, 0.15)
	if state == JUMP_APEX and (_finished or time_to_apex < -0.15):
		return Vector2(FALL_LOOP, 0.15)
	return Vector2(FALL_LAND, 0.2) if state == FALL_LOOP and near_ground else STAY


## What a server has `told` overrules the `chosen` transition.
func _corrected(chosen: Vector2, told: int) -> Vector2:
	if chosen.x == told:
		return chosen
	return STAY if state == told else Vector2(told, CORRECTION_BLEND)
