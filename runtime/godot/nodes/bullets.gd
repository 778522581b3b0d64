extends RefCounted
## Rays against Godot's collision shapes, and against characters' hitboxes in place of their capsules.

const Axes := preload("axes.gd")
const Body := preload("body.gd")

const CHARACTERS := &"aimstride_characters"  # their group


static func trace(shooter: Body, origin: Vector3, direction: Vector3, reach: float, mask: int) -> Dictionary:
	var world := shooter.get_world_3d()
	var query := PhysicsRayQueryParameters3D.create(origin, origin + direction * reach, mask, [shooter.get_rid()])
	var result := world.direct_space_state.intersect_ray(query)
	while result and result.collider is Body:
		query.exclude += [result.rid]
		result = world.direct_space_state.intersect_ray(query)
	if result:
		reach = origin.distance_to(result.position)
		result.part = ""
	var from := Axes.SWAP * origin
	var way := Axes.SWAP * direction
	for other: Body in shooter.get_tree().get_nodes_in_group(CHARACTERS):
		if not other.simulation.is_near(from, way, reach) or other == shooter:
			continue
		if other.get_collision_layer() & mask and other.get_world_3d() == world:
			var found := other.simulation.hitscan(from, way, reach)
			if found.part:
				reach = found.distance
				result = {"collider": other, "collider_id": other.get_instance_id(), "rid": other.get_rid(), "shape": 0}
				result.merge({"position": origin + direction * reach, "normal": -direction, "part": found.part})
	if result:
		result.shooter = shooter
	return result
