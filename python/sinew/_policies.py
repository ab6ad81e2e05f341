"""From a policy that was trained in Python to a brain."""

import json
from typing import TYPE_CHECKING

from . import _native
from ._commands import Path

if TYPE_CHECKING:
    from stable_baselines3.common.base_class import BaseAlgorithm
    from torch.nn import Module


def save_brain(policy: "Module | BaseAlgorithm", env: object, out: Path) -> float:
    """Saves a plain perceptron, from PyTorch or Stable-Baselines3, as a brain. Returns the score of its evaluation.

    `env` is the environment that it acts in, with its wrappers. The brain takes its body, task and arena from that.
    """
    # Only this needs PyTorch, which the package does not depend on.
    from ._conversion import convert

    simulator, operations, training = convert(policy, env)
    return _native.save_perceptron(simulator, json.dumps(operations), training, out)
