"""Operations on poses: sampling, blending, kinematics and IK."""
