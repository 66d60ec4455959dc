"""Mazes with loops: perfect ones whose dead ends are knocked through."""

import numpy as np

from gridway._kernels.carving import Dice
from gridway.generate._kinds.perfect import depth_first
from gridway.generate._plan import Plan, Shape


def braided(shape: Shape, dice: Dice, loops: float = 1) -> Plan:
    plan = depth_first(shape, dice)
    dice.braid(plan.walls.view(np.uint8).ravel(), shape[1], loops)
    return plan
