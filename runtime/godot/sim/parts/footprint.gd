extends "part.gd"
## Where a foot is in the world: the place of its ball if it were rolled flat, its yaw, and its lift off its floor.

var x := 0.0
var y := 0.0
var yaw := 0.0
var lift := 0.0
