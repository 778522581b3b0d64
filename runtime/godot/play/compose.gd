extends RefCounted
## Turns a state into a pose, in the frame of the legs: in place, and facing -Y.
##
## The result depends on the state alone, so this may be called for any state, as often or as seldom as liked.
##
## Arm IK is never half on, since a blend that is solved afterward snaps as an arm comes straight. While a change of
## hold, a weapon's move or a montage turns it on or off, each side is posed to the end. Those poses are blended.

# A grip is named after the weapon hand.
enum { NO_IK, BARREL, RIGHT_GRIP, LEFT_GRIP, IK_MODES }

const Followers := preload("../posing/followers.gd")
const MontagePlayer := preload("montages.gd")
const Pack := preload("pack.gd")
const Stages := preload("stages.gd")
const State := preload("../sim/state.gd")

const LEAST_SHARE := 1e-5

## Its `pose` is the result, in the rig's own hierarchy.
var stages: Stages

var _pack: Pack
## Poses the other side of a change. It is made when first needed.
var _other: Stages
var _montages: MontagePlayer
## By layer.
var _modes: PackedInt32Array
## The layer that `stages` shows alone, or -1.
var _settled := -1
var _uncovered: Array[MontagePlayer.Shown]
var _steps: Array[Callable]
var _last_steps: Array[Callable]  # those that follow the stages


func _init(pack: Pack) -> void:
	_pack = pack
	stages = Stages.new(pack)
	_montages = pack.shared(MontagePlayer)
	if pack.shared(Followers).joints:
		_last_steps.append(pack.shared(Followers).to_parents.bind(stages.pose))
	_steps = stages.steps + _last_steps
	for layer: Dictionary in pack.tables.layers:
		if layer.gripped:
			var grid: Dictionary = pack.tables.aim.grids[pack.tables.grid_names.find(layer.grid)]
			_modes.append(LEFT_GRIP if grid.side == "left" else RIGHT_GRIP)
		else:
			_modes.append(BARREL if layer.exact else NO_IK)


## Starts a pose, and gives the calls that finish it. Without `handled`, the weapon's moves and its lag are left out.
func begin(state: State, handled: bool) -> Array[Callable]:
	var now := state.weapons.time
	var upper := state.upper_body
	var handling := state.handling
	if upper.inertia.blending(now) or state.montages or handling.move >= 0 or handling.inertia.blending(now):
		_compose_modes(state, upper.shares(_modes.size(), now), handled)
		return _last_steps
	if upper.layer != _settled:
		_settled = upper.layer
		stages.set_layers(upper.shares(_modes.size(), now))
	stages.begin(state, _uncovered, float(_modes[_settled] == NO_IK), handled)
	return _steps


func _compose_modes(state: State, weights: PackedFloat64Array, handled: bool) -> void:
	_settled = -1
	var covering := _montages.covering(state, handled)
	var covered := 0.0
	for each in covering:
		covered += each.weight
	var total := 0.0
	var blended := false
	for mode in IK_MODES:
		var own := weights.duplicate()
		var share := 0.0
		for layer in own.size():
			own[layer] *= maxf(1.0 - covered, 0.0) * float(_modes[layer] == mode) + covered * float(mode == NO_IK)
			share += own[layer]
		if share <= LEAST_SHARE:
			continue
		for layer in own.size():
			own[layer] /= share
		blended = total > 0.0
		total += share
		if blended and not _other:
			_other = Stages.new(_pack)
		var poser := _other if blended else stages
		poser.overrides = stages.overrides
		poser.set_layers(own)
		poser.begin(state, covering, float(mode == NO_IK) / share, handled)
		for step in poser.steps:
			step.call()
		if blended:
			stages.pose.blend(_other.pose, share / total)
	if state.montages:
		_montages.full_body(stages.pose, state)
	if blended or state.montages:
		stages.forget()
		stages.set_layers(weights)
		if stages.aimer and stages.aimer.grids:
			stages.aimer.read()
