extends "../settings.gd"
## How clips are played: the techniques that keep feet from sliding, and those that pose the aim.

var distance_matching: bool
var sync: bool
var orientation_warping: bool
var stride_warping: bool
var foot_locking: bool
var lean: float
var blend_scale: float
var stance_time: float
var aim_correction: bool
var aim_blending: String
var aim_space: String
var support_hand: bool
var kick: bool
var muzzle_flip: bool
var remote_view: String
var hip_twist: float
var torso_lean: float
var push_off: bool
var weapon_moves: bool
var weapon_lag: float
