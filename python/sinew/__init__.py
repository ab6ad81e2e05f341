"""Creatures and humans of bones and muscles, as Gymnasium environments. Importing this registers them."""

import gymnasium

from ._commands import evaluate, inspect, race, simulate, train, verify
from ._environments import Env, VectorEnv
from ._native import VERSION, SinewError, tasks
from ._policies import save_brain
from ._simulation import Imu, Simulation

__version__ = VERSION
__all__ = [
    "ENVIRONMENTS",
    "Env",
    "Imu",
    "Simulation",
    "SinewError",
    "VectorEnv",
    "evaluate",
    "inspect",
    "race",
    "save_brain",
    "simulate",
    "train",
    "verify",
]

ENVIRONMENTS = {task: f"sinew/{title}-v0" for task, title in tasks()}
"""Gymnasium's name for each task."""

for _task, _name in ENVIRONMENTS.items():
    gymnasium.register(
        _name, entry_point="sinew._environments:make", vector_entry_point="sinew:VectorEnv", kwargs={"task": _task}
    )
