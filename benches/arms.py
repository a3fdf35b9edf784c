"""Robots that are made up for a benchmark."""

import random


def random_arm(joints: int, rng: random.Random) -> str:
    def three(size: float) -> str:
        return " ".join(f"{rng.uniform(-size, size):.3f}" for _ in range(3))

    parts = ['<robot name="arm"><link name="l0"/>']
    for nth in range(1, joints + 1):
        parts.append(
            f'<link name="l{nth}"><inertial><origin xyz="{three(0.1)}" rpy="{three(3)}"/>'
            f'<mass value="{rng.uniform(0.5, 4):.3f}"/>'
            '<inertia ixx="0.03" iyy="0.02" izz="0.015" ixy="0.002" ixz="0" iyz="-0.001"/></inertial></link>'
            f'<joint name="j{nth}" type="revolute"><parent link="l{nth - 1}"/><child link="l{nth}"/>'
            f'<origin xyz="{three(0.3)}" rpy="{three(3)}"/><axis xyz="0 0 1"/>'
            '<limit lower="-3" upper="3" effort="1" velocity="1"/></joint>'
        )
    return "".join(parts) + "</robot>"
