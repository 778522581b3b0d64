extends RefCounted
## A montage: a clip played once over the locomotion. Its weight follows from the clock alone.

const MONTAGE_SLOTS: Array[String] = ["upper_body", "full_body", "additive"]
const NO_SLOT := 'there is no montage slot "%s". The slots are: upper_body, full_body, additive.'
const CUE: Array[String] = ["clip", "slot", "mask", "rate", "blend_in", "blend_out", "weight"]

var clip := ""
var slot := "upper_body"
var mask := []  # pairs of a bone's name, and the weight for it and all below it
var rate := 1.0
var blend_in := 0.15
var blend_out := 0.25
var weight := 1.0
var start := 0.0
var end := 0.0  # when it has faded out: infinite if it holds its last frame


func weight_at(now: float) -> float:
	var fading_in := smoothstep(0.0, 1.0, (now - start) / maxf(blend_in, 1e-6))
	return fading_in * smoothstep(0.0, 1.0, (end - now) / maxf(blend_out, 1e-6)) * weight


func copied() -> RefCounted:
	var copy: RefCounted = get_script().new()
	for field: String in CUE + ["start", "end"]:
		copy.set(field, get(field))
	return copy


## The values of `CUE`.
func cue() -> Array:
	return [clip, slot, mask, rate, blend_in, blend_out, weight]


## Takes the values of `CUE`. Gives why a pack with these clips and bones cannot play them, or "".
func take_cue(values: Array, clips: Dictionary, bones: Array) -> String:
	if values.size() != CUE.size() or not clips.has(values[0]):
		return "the pack has no clip %s. It has: %s." % [values.slice(0, 1), ", ".join(clips.keys())]
	if not (values[1] is String and values[1] in MONTAGE_SLOTS):
		return NO_SLOT % [values[1]]
	var weights := [values[6]]
	for pair: Variant in values[2] if values[2] is Array else [values[2]]:
		if not (pair is Array and pair.size() == 2 and pair[0] in bones):
			return "a montage's mask has %s, but needs the name of a bone and a weight." % [pair]
		weights.append(pair[1])
	if not ((values.slice(3) + weights).all(_is_amount) and values[3] > 0 and weights.max() <= 1):
		return "a montage needs a rate above 0, blend times of 0 or more, and weights from 0 to 1."
	for number in CUE.size():
		set(CUE[number], values[number])
	return ""


static func _is_amount(value: Variant) -> bool:
	return (value is float or value is int) and value >= 0 and value < INF
