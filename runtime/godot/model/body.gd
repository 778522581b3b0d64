extends RefCounted
## A skeleton together with what its joints are.

const Skeleton := preload("skeleton.gd")

const NONE := -1
const SIDES: Array[String] = ["left", "right"]
const LEFT := 0
const RIGHT := 1
## Of its length: a leg is not stretched past this, unless its clip is.
const STRAIGHTEST := 0.99
## Of its length: a leg that is folded flatter would swing wildly at the least move.

var skeleton: Skeleton
var leg_length: float
## By role.
var joints: Dictionary[String, int]
var spine: PackedInt32Array
## By side, or null where one is not whole.
var arms: Array[Limb]
var legs: Array[Limb]


## An arm or a leg. Twist bones may lie between its joints.
class Limb:
	var upper: int
	var lower: int
	var end: int
	## The joints that each of the three carries, itself first.
	var on_upper: PackedInt32Array
	var on_lower: PackedInt32Array
	var on_end: PackedInt32Array
	## An arm's collar bone and all below it. Empty with none.
	var on_collar: PackedInt32Array


func _init(table: Dictionary) -> void:
	skeleton = Skeleton.new(table.skeleton.parents, table.skeleton.names)
	leg_length = table.leg_length
	joints.assign(table.humanoid.joints)
	spine = table.humanoid.spine
	for side in SIDES:
		arms.append(_limb(side + "_upper_arm", side + "_forearm", side + "_hand"))
		legs.append(_limb(side + "_thigh", side + "_shin", side + "_foot"))
		if arms[-1] and joints.has(side + "_shoulder"):
			arms[-1].on_collar = skeleton.subtree(joints[side + "_shoulder"])


func _limb(upper: String, lower: String, end: String) -> Limb:
	if not joints.has_all([upper, lower, end]):
		return null
	var limb := Limb.new()
	limb.upper = joints[upper]
	limb.lower = joints[lower]
	limb.end = joints[end]
	limb.on_end = skeleton.subtree(limb.end)
	limb.on_lower = _without(skeleton.subtree(limb.lower), limb.on_end)
	limb.on_upper = _without(skeleton.subtree(limb.upper), limb.on_lower + limb.on_end)
	return limb


static func _without(all: PackedInt32Array, others: PackedInt32Array) -> PackedInt32Array:
	return Array(all).filter(func(joint: int) -> bool: return joint not in others)
