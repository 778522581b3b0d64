extends "pelvis.gd"
## Keeps the pelvis and the legs to a person's speeds, whatever the clips and their blends ask for. It needs no bones.

const Angles := preload("../../maths/angles.gd")
const Ankles := preload("ankles.gd")
const ClipMix := preload("../clip_mix.gd")
const Crossing := preload("crossing.gd")
const FeetState := preload("../foot_locking.gd")
const Gait := preload("../gait.gd")
const GroundState := preload("../ground/body.gd")
const Leg := preload("../parts/leg.gd")
const WarpState := preload("../warping.gd")

const FASTEST_KNEE := 890.0 * Angles.RADIANS  # a second, for the reference leg
const FASTEST_THIGH := 660.0 * Angles.RADIANS
const FAST_RUN := 6.0  # m/s for the reference leg, over which thighs may swing faster in proportion
const FLEXION := 7  # its place in a row of `ClipTable.legs`
const SUNK := 0.03  # of the leg: a pelvis this far under its clips' flexes the ankles further
const SQUAT := 0.3  # of the leg: how far the pelvis sinks in a crouch made from standing clips

var drop := 0.0  # how far under the clips' pelvis it is
var left: Leg
var right: Leg

var _pelvis := Vector3.ZERO  # as this tick's clips have it
var _facing := 0.0  # its yaw
var _left_foot: FeetState.Foot
var _right_foot: FeetState.Foot
var _rows: PackedVector3Array
var _length: float
var _size: float  # the square root of that, against the reference leg
var _served: bool  # by leg IK


func _init(rules: Rules, move: MoveState, feet: FeetState) -> void:
	super(rules, move)
	var table := _table
	_left_foot = feet.left
	_right_foot = feet.right
	left = Leg.new(0, table)
	right = Leg.new(1, table)
	_rows = table.legs
	_length = table.leg_length
	_size = sqrt(_length / Movement.REFERENCE_LEG)
	_served = table.leg_bones[0] * table.leg_bones[1] != 0.0


## Takes the pelvis and both legs as these clips have them.
func read_clips(mix: ClipMix) -> void:
	for entry in mix.count:
		var frame := mix.frames[entry]
		var weight := mix.weights[entry]
		var at := int(frame) * ClipTable.LEG_ROW
		var share := frame - int(frame)
		var kept := 1.0 if entry else 0.0
		_pelvis = _pelvis * kept + _rows[at + 2].lerp(_rows[at + (2 + ClipTable.LEG_ROW)], share) * weight
		left.add_frame(_rows, at, share, weight, kept)
		right.add_frame(_rows, at, share, weight, kept)
	# So far these are the hips' centre and their yaw, reach and rise, in which a blend turns them evenly.
	_facing = right.hip.x
	var across := Vector2.from_angle(_facing * -Angles.RADIANS) * right.hip.y
	var half := Vector3(across.x, across.y, right.hip.z)
	right.hip = left.hip - half
	left.hip += half


func stand(squat: float, move: MoveState, yaw: float) -> void:
	drop = squat * SQUAT * _length
	height = _pelvis.z - drop
	wanted = height
	for leg: Leg in [left, right]:
		leg.reach(leg.hip, _left_foot if leg == left else _right_foot, move, yaw)
		leg.line = leg.asked + Vector3(0.0, 0.0, drop)
		leg.knee = leg.own.y


## See `Crossing`. The clip last changed `age` seconds ago.
func uncross(feet: FeetState, warp: WarpState, body_yaw: float, age: float, idle: bool) -> void:
	var last := warp.facing
	var asked := wrapf(_facing + warp.hips - last, -180.0, 180.0)
	var most := Crossing.FASTEST_PELVIS * _dt
	var turning := absf(asked) > most or absf(warp.twist_velocity) > Crossing.TWISTING
	if (age < Crossing.UNSETTLED or turning or feet.astray() > Crossing.ASTRAY) and _served:
		var ankles := Vector2(_left_foot.x - _right_foot.x, _left_foot.y - _right_foot.y)
		ankles += Vector2(left.ankle.x, left.ankle.y).rotated(_left_foot.yaw * -Angles.RADIANS)
		ankles -= Vector2(right.ankle.x, right.ankle.y).rotated(_right_foot.yaw * -Angles.RADIANS)
		var held := Crossing.uncross(feet, ankles, body_yaw, last, asked, most, idle, _length) - asked
		warp.twist += held
		warp.hips += held
	warp.facing = _facing + warp.hips


func step_legs(
	feet: FeetState, warp: WarpState, body_yaw: float, ground: GroundState, mix: ClipMix, now: TickContext
) -> void:
	if not _served:
		return
	if (drop > SUNK * _length or now.gait == Gait.CROUCH) and _techniques.foot_locking or left.heel or right.heel:
		_raise_heels(mix, body_yaw)
	var twist := warp.hips
	# The hips are turned with the stride, and tipped into a curve about the ground.
	var lean := warp.lean * Angles.RADIANS
	var tipped := Basis(Vector3(1, 0, -lean.x), Vector3(0, 1, -lean.y), Vector3(lean.x, lean.y, 1 - lean.dot(lean) / 2))
	tipped *= Basis(Angles.UP, -twist * Angles.RADIANS)
	left.reach(tipped * left.hip, _left_foot, _move, body_yaw)
	right.reach(tipped * right.hip, _right_foot, _move, body_yaw)
	if ground:  # the pelvis keeps its speed in the world, and so its limit holds on stairs too
		var body := _move.z + ground.offset
		left.asked += ground.left.ankle_shift(left.ankle, _left_foot.yaw, body, body_yaw)
		right.asked += ground.right.ankle_shift(right.ankle, _right_foot.yaw, body, body_yaw)
		height -= ground.climbed
		wanted -= ground.climbed

	var pelvis := (tipped * _pelvis).z
	var crouch := (smoothstep(0.0, 1.0, warp.squat) * SQUAT + warp.sink) * _length
	var left_needs := left.needed_drop(_left_foot.lift)
	var right_needs := right.needed_drop(_right_foot.lift)
	var needed := minf(maxf(maxf(left_needs.x, right_needs.x), crouch), minf(left_needs.y, right_needs.y))
	var left_down := feet.planted(_left_foot)
	var right_down := feet.planted(_right_foot)
	var goal := pelvis - needed * feet.ik
	var flight := now.flight
	if flight.lag and not _move.airborne:
		var reach := minf(left_needs.z if left_down else INF, right_needs.z if right_down else INF)
		_push(pelvis - reach if left_down or right_down else INF, now)
	elif flight.lag and not now.was_airborne:
		_leave(now)
	elif now.was_airborne and not _move.airborne:
		_land(now)
	else:
		var short := maxf(left_needs.z if left_down else -_length, right_needs.z if right_down else -_length)
		_follow(goal, pelvis - (Leg.MOST_DROP * _length + crouch), pelvis - short)
	wanted = goal
	height += velocity * _dt
	drop = pelvis - height

	var run := FAST_RUN * _size
	var most_fold := FASTEST_KNEE * maxf(_move.speed / minf(_movement.jog_speed, run), 1.0)
	var most := Vector2(most_fold, FASTEST_THIGH * maxf(_move.speed / run, 1.0)) * (_dt / minf(_size, 1.0))
	left.follow(drop, twist, most, _left_foot, body_yaw, ground != null)
	right.follow(drop, twist, most, _right_foot, body_yaw, ground != null)


func _raise_heels(mix: ClipMix, body_yaw: float) -> void:
	var standing := _rows[FLEXION]  # the first clip is the standing pose
	var flexion := Vector3.ZERO
	for entry in mix.count:
		var frame := mix.frames[entry]
		var at := int(frame) * ClipTable.LEG_ROW + FLEXION
		flexion += _rows[at].lerp(_rows[at + ClipTable.LEG_ROW], frame - int(frame)) * mix.weights[entry]
	Ankles.raise_heel(left, _left_foot, flexion.x, standing.x, body_yaw, _length, _dt)
	Ankles.raise_heel(right, _right_foot, flexion.y, standing.y, body_yaw, _length, _dt)
