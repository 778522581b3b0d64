extends RefCounted
## Keeps each leg on its own side, where locked feet and a turning pelvis would take one through the other.
##
## Feet that are far apart hold the pelvis back, and one that swings close by goes round the other.

const Angles := preload("../../maths/angles.gd")
const FeetState := preload("../foot_locking.gd")

const FASTEST_PELVIS := 500.0  # degrees a second, against the body
const TWISTING := 40.0  # degrees a second, of a stance that is being warped
const STIFF_WAIST := 80.0  # degrees of the pelvis's yaw at which it gives half as readily
const UNSETTLED := 0.45  # seconds after a change of clip. Legs that have settled into a clip may cross as it does
# Shares of the leg.
const ASTRAY := 0.1  # between both feet and their clip
const GAP := 0.22  # between ankles that are about abreast
const ABREAST := 0.2
const OPENING := 0.4  # the share of their distance that is let off as they part
const LEVER := 0.45  # ankles this far apart, fore and aft, turn the pelvis as readily as they move a lifted foot
const STIFFNESS := 0.3  # keeps planted feet that are abreast from spinning it


## Moves the lifted feet, and gives the degrees that the pelvis turns from its `last` yaw. Its clips ask for `turn`.
## `ankles` is from the right one to the left, in the world.
static func uncross(
	feet: FeetState, ankles: Vector2, body_yaw: float, last: float, turn: float, most: float, idle: bool, leg: float
) -> float:
	turn = clampf(turn, -most, most)
	var seen := (body_yaw + last + turn) * Angles.RADIANS
	var apart := ankles.rotated(seen) / leg
	if apart.x >= GAP:
		return turn
	var lack := _lack(apart)
	if lack and idle:  # or a narrow stance could never be reached
		var offset := feet.left.offset - feet.right.offset
		lack -= _lack(apart - Vector2(offset.x, offset.y).rotated(seen) / leg)
	if lack <= 0.0:
		return turn
	var parted := Vector2(apart.y, ABREAST).length()
	var lever := apart.y * (OPENING * apart.x / parted - 1.0) / LEVER
	var give := lever / (1.0 + maxf(last * signf(lever) / STIFF_WAIST, 0.0) ** 4)
	# The least move of the pelvis and the lifted feet that opens the gap.
	var free := Vector2(feet.left.freedom(), feet.right.freedom())
	var push := lack / (free.x + free.y + give * lever + STIFFNESS)
	turn = clampf(turn + rad_to_deg(push * give / LEVER), -most, most)
	var outward := Angles.turned(Vector2(push * leg, 0.0), body_yaw + last + turn)
	feet.left.hold_back(outward * free.x)
	feet.right.hold_back(outward * -free.y)
	return turn


static func _lack(apart: Vector2) -> float:
	return maxf(GAP - OPENING * (Vector2(apart.y, ABREAST).length() - ABREAST) - apart.x, 0.0)
