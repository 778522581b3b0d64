extends "parts/part.gd"
## Keeps the pelvis and the legs to a person's speeds, whatever the clips and their blends ask for. It needs no bones.

const Angles := preload("../maths/angles.gd")
const ClipMix := preload("clip_mix.gd")
const FeetState := preload("foot_locking.gd")
const Flight := preload("flight.gd")
const GroundState := preload("ground/body.gd")
const Leg := preload("parts/leg.gd")
const TickContext := preload("parts/tick_context.gd")
const WarpState := preload("warping.gd")

const PELVIS_ACCELERATION := 34.0  # m/s²
const PELVIS_BRAKING := 0.5  # the share of that with which it plans to reach its height
const FASTEST_KNEE := 890.0 * Angles.RADIANS  # a second, for the reference leg
const FASTEST_THIGH := 660.0 * Angles.RADIANS
const FAST_RUN := 6.0  # m/s for the reference leg, over which thighs may swing faster in proportion
const SQUAT := 0.3  # of the leg: how far the pelvis sinks in a crouch made from standing clips

var height := 0.0  # of the pelvis
var velocity := 0.0
var wanted := 0.0  # the height that it is making for
var drop := 0.0  # how far under the clips' pelvis that is
var flight := 0.0  # seconds since it left the ground
var left: Leg
var right: Leg

var _pelvis := Vector3.ZERO  # as this tick's clips have it
var _left_foot: FeetState.Foot
var _right_foot: FeetState.Foot
var _rows: PackedVector3Array
var _length: float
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
	var across := Vector2.from_angle(right.hip.x * -Angles.RADIANS) * right.hip.y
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


func step_legs(feet: FeetState, warp: WarpState, body_yaw: float, ground: GroundState, now: TickContext) -> void:
	if not _served:
		return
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
	var short := left_needs.z if feet.planted(_left_foot) else -_length
	short = maxf(short, right_needs.z if feet.planted(_right_foot) else -_length)
	_make_for(pelvis - needed * feet.ik, pelvis - (Leg.MOST_DROP * _length + crouch), pelvis - short, _dt)
	if flight and not _move.airborne:
		velocity -= Flight.landing_speed(flight, now)
		flight = 0.0
	height += velocity * _dt
	drop = pelvis - height

	var size := sqrt(_length / Movement.REFERENCE_LEG)
	var run := FAST_RUN * size
	var most_fold := FASTEST_KNEE * maxf(_move.speed / minf(_movement.jog_speed, run), 1.0)
	var most := Vector2(most_fold, FASTEST_THIGH * maxf(_move.speed / run, 1.0)) * (_dt / minf(size, 1.0))
	left.follow(drop, twist, most, _left_foot, body_yaw, ground != null)
	right.follow(drop, twist, most, _right_foot, body_yaw, ground != null)
	if _move.airborne:
		flight += _dt
		var lag := Flight.takeoff_lag(flight, now)
		drop += lag
		left.rise -= lag
		right.rise -= lag


## The pelvis follows a height exactly if that is gentle enough, and otherwise closes in without overshooting.
## It goes no faster than lets it stop at `lowest`, or at `highest`, where it would pull a planted foot up.
func _make_for(goal: float, lowest: float, highest: float, dt: float) -> void:
	var speed := (goal - wanted) / dt + _closing(wanted - height, dt)
	if speed > 0.0:
		speed = minf(speed, _closing(maxf(maxf(highest, goal) - height, 0.0), dt))
	else:
		speed = maxf(speed, _closing(minf(lowest - height, 0.0), dt))
	velocity = move_toward(velocity, speed, PELVIS_ACCELERATION * dt)
	wanted = goal


static func _closing(gap: float, dt: float) -> float:
	return minf(absf(gap) / dt, sqrt(2.0 * PELVIS_BRAKING * PELVIS_ACCELERATION * absf(gap))) * signf(gap)
