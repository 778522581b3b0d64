extends "parts/part.gd"
## Feet in the world. A foot that is down stays put; one that is up makes its way back to where the clip has it.

const Angles := preload("../maths/angles.gd")
const Foot := preload("parts/foot.gd")
const Leap := preload("legs/leap.gd")
const LocomotionState := preload("locomotion.gd")
const TickContext := preload("parts/tick_context.gd")
const WarpState := preload("warping.gd")

const FASTEST_SPIN := 500.0  # degrees a second that the body turns over its feet
const IK_FADE_IN := 0.04  # seconds
const IK_FADE_OUT := 0.36  # IK keeps its full weight for half of that, while offsets die away
const TOUCHING := 0.01  # metres of lift under which a foot can take the weight
const SIDEWAYS := 0.9  # a sine
# Lengths are shares of the leg.
const SPENT := Vector2(1.25, 0.35)  # a foot that is this far behind has to leave, in a walk and in a run
const UNTIDY := 0.07  # standing this far off, a foot steps when the other is down
const UNTIDY_TWIST := 14.0
const STRANDED := 0.2  # this far off, and `STRANDED_REACH` from the body, it steps at once
const STRANDED_REACH := 0.5
const MOST_LEAD := 45.0  # degrees that a step in a turn goes ahead of the body
const ON_GROUND := Vector4(1, 1, 0, 0)  # picks those channels

var left: Foot
var right: Foot
var ik := 1.0  # 1 less `DisableFootIK`, smoothed


func _init(rules: Rules, move: MoveState) -> void:
	super(rules, move)
	left = Foot.new(rules, move)
	right = Foot.new(rules, move)


func stand(table: ClipTable, frame: float, move: MoveState, facing: float) -> void:
	ik = 1.0 - table.disable_ik_at(frame)
	for side in 2:
		var foot := right if side else left
		var own := table.foot_at(frame, side)
		var place := Angles.turned(Vector2(own.x, own.y), facing)
		foot.x = move.x + place.x
		foot.y = move.y + place.y
		foot.yaw = own.z + facing
		foot.lift = own.w


func planted(foot: Foot) -> bool:
	return foot.lift <= ClipTable.GRIP_HEIGHT and ik > 0.5


## How far both are from where their clip has them, as a share of the leg.
func astray() -> float:
	return ((left.offset * ON_GROUND).length() + (right.offset * ON_GROUND).length()) / _table.leg_length


## Moves both along the ground, with a body that has jumped.
func carry(x: float, y: float) -> void:
	left.x += x
	left.y += y
	right.x += x
	right.y += y


## It `jumped` if the wanted feet did not move on smoothly from the last tick's, when the body was at `last_yaw`.
## `rise` is what each leg added to its foot's lift then.
func step_feet(
	warp: WarpState, jumped: bool, rise: Vector2, loco: LocomotionState, now: TickContext, last_yaw: float
) -> void:
	var frame := _table.frame(loco.clip, loco.time)
	var body_yaw := now.aim_yaw - now.yaw_offset
	var spin := wrapf(body_yaw - last_yaw, -180.0, 180.0)
	if absf(spin) > FASTEST_SPIN * _dt:  # faster than feet can step: left behind, they would be wrung
		left.spin(_move.x, _move.y, spin)
		right.spin(_move.x, _move.y, spin)
	left.wanted = warp.warped_foot(0, frame, loco, body_yaw)
	right.wanted = warp.warped_foot(1, frame, loco, body_yaw)
	if not _techniques.foot_locking:
		left.slid_from = warp.unlocked_foot(0, loco, last_yaw)
		right.slid_from = warp.unlocked_foot(1, loco, last_yaw)

	var disable_ik := _table.disable_ik_at(frame)
	if now.flight.lag:  # IK makes the push, the tuck and the leap
		disable_ik = 0.0
		var tuck := now.flight.tuck()
		left.wanted.w = Vector2(left.wanted.w, tuck).length()
		right.wanted.w = Vector2(right.wanted.w, tuck).length()
		if _move.airborne:
			Leap.open(left, right, now)
	ik = clampf(1.0 - disable_ik, ik - _dt / IK_FADE_OUT, ik + _dt / IK_FADE_IN)
	# With no clip to travel by, the character glides, which is more honest than a scramble of made-up steps.
	var grounded := not _move.airborne and not (_table.is_idle[loco.clip] and _move.speed > 0.0)
	var idle := loco.state == LocomotionState.IDLE
	if grounded and (idle or astray() > STRANDED):
		_begin_steps(loco, now)
	# In a turn with no clip, a step lands where the turn will end, so that each foot needs only one.
	var lead := clampf(now.turn.easing, -MOST_LEAD, MOST_LEAD) if idle else 0.0
	var loose := not grounded or disable_ik > 0.5
	left.plan(jumped, lead)
	right.plan(jumped, lead)
	var turning := loco.state == LocomotionState.TURN
	if turning:  # a camera that turns on would take one foot ever further from the other
		left.limit_splay(right.yaw, -90.0)
		right.limit_splay(left.yaw, 90.0)
	if _techniques.foot_locking and not loose:
		_prevent_hop(rise, loco)
	left.step_foot(loose, turning)
	right.step_foot(loose, turning)


## A foot waits for the other to land, where their goals would be a hop.
func _prevent_hop(rise: Vector2, loco: LocomotionState) -> void:
	var on_right := right.lift <= ClipTable.GRIP_HEIGHT and right.goal.w > 0.0 and left.goal.w + rise.x > TOUCHING
	if not (on_right or left.lift <= ClipTable.GRIP_HEIGHT and left.goal.w > 0.0 and right.goal.w + rise.y > TOUCHING):
		return
	var foot := right if on_right else left
	var other := left if on_right else right
	var leg := _table.leg_length
	var walks := maxf(_table.speed[loco.clip], _move.speed) < ClipTable.FASTEST_WALK * sqrt(leg)
	# A run, or a gallop to the side, keeps its own flight.
	var sideways := absf(sin(deg_to_rad(_table.direction[loco.clip]))) > SIDEWAYS
	var flies := foot.wanted.w > 0.0 and other.wanted.w > ClipTable.FREE_HEIGHT and (sideways or not walks)
	var off := (foot.goal * ON_GROUND).length() > UNTIDY * leg or foot.goal.w < foot.wanted.w - ClipTable.GRIP_HEIGHT
	var spent := (SPENT.x if walks else SPENT.y) * leg * _move.speed
	if (off and not walks or not flies) and _behind(foot, Vector2(_move.vx, _move.vy)) <= spent:
		foot.stay_down()


## Metres that it is behind the body along `way`, times the length of that.
func _behind(foot: Foot, way: Vector2) -> float:
	return way.dot(Vector2(_move.x - foot.x, _move.y - foot.y))


func _begin_steps(loco: LocomotionState, now: TickContext) -> void:
	var leg := _table.leg_length
	var left_down := left.lift <= ClipTable.GRIP_HEIGHT and left.step == 1.0
	var right_down := right.lift <= ClipTable.GRIP_HEIGHT and right.step == 1.0
	var left_astray := Vector2(left.offset.x, left.offset.y).length() / leg if left_down else 0.0
	var right_astray := Vector2(right.offset.x, right.offset.y).length() / leg if right_down else 0.0
	var left_due := left_astray > STRANDED and _stranded(left, right, left_astray, loco, now)
	var right_due := right_astray > STRANDED and _stranded(right, left, right_astray, loco, now)
	if left_due and right_due:  # the nearer one can bear the body meanwhile
		left_due = _reach(left) >= _reach(right)
		right_due = not left_due

	if left_down and right_down and loco.state == LocomotionState.IDLE:
		var left_untidy := maxf(left_astray / UNTIDY, absf(left.offset.z) / UNTIDY_TWIST)
		var right_untidy := maxf(right_astray / UNTIDY, absf(right.offset.z) / UNTIDY_TWIST)
		var most := maxf(left_untidy, right_untidy)
		if most > 1.0:
			# In a turn, the foot on that side opens the way, unless the other has been left far behind.
			var opens := now.turn.turning != 0 and minf(left_untidy, right_untidy) > maxf(0.8, most / 2.0)
			var on_right := now.turn.turning > 0 if opens else right_untidy > left_untidy
			left_due = left_due or not on_right
			right_due = right_due or on_right
	# Standing feet take turns, since one may have stopped short for the other's being in its way.
	var left_waits := left_due and left.change.w < 0.0 and right_astray > UNTIDY and _move.speed == 0.0
	var right_waits := right_due and right.change.w < 0.0 and left_astray > UNTIDY and _move.speed == 0.0
	if right_waits or left_due and not left_waits:
		left.step = 0.0
	if left_waits or right_due and not right_waits:
		right.step = 0.0


func _stranded(foot: Foot, other: Foot, off: float, loco: LocomotionState, now: TickContext) -> bool:
	var brakes := loco.state == LocomotionState.STOP or loco.state == LocomotionState.PIVOT
	var way := Angles.turned(Vector2(0.0, -1.0), loco.heading)
	if brakes and now.now - loco.entered <= Foot.STEP_TIME and _behind(foot, way) <= 0.0:
		return false  # a stop or pivot first stands on the foot that is ahead
	if other.step < 1.0 and _move.speed == 0.0:
		return false
	if off > 2.0 * STRANDED and other.step == 1.0:
		return true
	if loco.state == LocomotionState.PIVOT and _table.is_cycle[loco.clip]:
		return false  # a stand-in pivot comes back over that foot
	return _reach(foot) > maxf(STRANDED_REACH * _table.leg_length, Vector2(foot.wanted.x, foot.wanted.y).length())


func _reach(foot: Foot) -> float:
	return Vector2(foot.x - _move.x, foot.y - _move.y).length()
