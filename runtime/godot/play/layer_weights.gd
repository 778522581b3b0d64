extends RefCounted
## The weights of the upper-body layers that show, summed by each of a layer's fields.

const Pack := preload("pack.gd")

const NO_CLIP := -1

## The layers' clips, and each one's weight.
var clips: PackedInt64Array
var clip_weights: PackedFloat64Array
## By grid of the pack.
var grids: PackedFloat64Array
## Of the layers that have a clip.
var held: float
var gridless: float
var sighted: float
var arm_swing: float
var lowered: float

var _layers: Array
var _grid_names: Array
var _weights: PackedFloat64Array


func _init(pack: Pack) -> void:
	_layers = pack.tables.layers
	_grid_names = pack.tables.grid_names
	grids.resize(_grid_names.size())


## Takes each layer's weight. Returns whether they changed.
func update(weights: PackedFloat64Array) -> bool:
	if weights == _weights:
		return false
	_weights = weights
	_clear()
	for number in weights.size():
		if weights[number] > 0.0:
			_add(_layers[number], weights[number])
	return true


func _clear() -> void:
	clips.clear()
	clip_weights.clear()
	grids.fill(0.0)
	held = 0.0
	gridless = 0.0
	sighted = 0.0
	arm_swing = 0.0
	lowered = 0.0


func _add(layer: Dictionary, weight: float) -> void:
	var clip: int = layer.clip
	if clip != NO_CLIP:
		if clip not in clips:
			clips.append(clip)
			clip_weights.append(0.0)
		clip_weights[clips.find(clip)] += weight
		held += weight
	if layer.grid:
		grids[_grid_names.find(layer.grid)] += weight
	gridless += weight * float(layer.gridless)
	sighted += weight * float(layer.sighted)
	arm_swing += weight * layer.arm_swing
	lowered += weight * float(layer.lowered)
