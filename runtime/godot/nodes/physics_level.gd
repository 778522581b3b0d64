extends RayCast3D
## Answers the runtime's rays from Godot's collision shapes: those in its parent's collision mask, but for the parent's.
##
## It is a node because [method PhysicsDirectSpaceState3D.intersect_ray] takes four times as long, to fill a dictionary.
## Setters are called by name, which is quicker than through their properties.

const Axes := preload("axes.gd")

const MISS := preload("../model/level.gd").MISS
const DEEPEST := 1000.0  # metres under a character at which ground still counts

## The height of an endless floor, which stands in until there has been ground under the body. Then it is -INF.
var stand_in := 0.0


func _init() -> void:
	enabled = false
	top_level = true
	physics_interpolation_mode = PHYSICS_INTERPOLATION_MODE_OFF
	basis = Axes.SWAP  # so its target is in the runtime's axes


## Take the stand-in floor away if there is ground under this point of Godot's world. A body is no ground.
func look_for_ground(from: Vector3) -> void:
	if cast(Axes.SWAP * from, Vector3(0, 0, -1), DEEPEST) != MISS and not get_collider() is CharacterBody3D:
		stand_in = -INF


## A simulation's level. In the runtime's axes, it gives the normal and then the distance.
func cast(origin: Vector3, direction: Vector3, reach: float) -> Vector4:
	var from := Axes.SWAP * origin
	set_position(from)
	set_target_position(direction * reach)
	force_raycast_update()
	if not is_colliding():
		return MISS
	var normal := get_collision_normal()
	return Vector4(-normal.x, normal.z, normal.y, from.distance_to(get_collision_point()))


## The same, with the stand-in floor.
func cast_over_stand_in(origin: Vector3, direction: Vector3, reach: float) -> Vector4:
	var hit := cast(origin, direction, reach)
	var to_floor := (stand_in - origin.z) / direction.z if direction.z < 0.0 else INF
	return Vector4(0, 0, 1, to_floor) if to_floor >= 0.0 and to_floor < minf(hit.w, reach) else hit
