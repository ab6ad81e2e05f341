"""What an environment's wrappers do to its observations and actions, as far as a brain can repeat that."""

import copy
from typing import Any

import gymnasium as gym
import numpy as np

from ._layers import Layers
from ._native import SinewError

# Gymnasium's and Stable-Baselines3's, by name, since those for one world and for many share no class.
NORMALISERS = ("NormalizeObservation", "VecNormalize")
# Every excitation is clipped in the end. The others keep count, and may hold a file, which cannot be copied.
HARMLESS = ("ClipAction", "Monitor", "VecMonitor", "VecCheckNan", "OrderEnforcing", "PassiveEnvChecker", "TimeLimit")
PROBED_STEPS = 5


def unwrapped(env: Any) -> list[Any]:
    """From the outermost wrapper to the environment itself."""
    if hasattr(env, "venv"):
        return [env, *unwrapped(env.venv)]
    if hasattr(env, "env_method"):
        # Stable-Baselines3 hands out only attributes of its environments, and a method knows whose it is.
        return unwrapped(env.get_attr("step", 0)[0].__self__)
    if isinstance(env, gym.vector.SyncVectorEnv):
        return unwrapped(env.envs[0])
    return [env, *unwrapped(env.env)] if isinstance(env, gym.Wrapper | gym.vector.VectorWrapper) else [env]


def action_space(env: Any) -> Any:
    """Of one world."""
    return getattr(env, "single_action_space", env.action_space)


def follow(wrapper: Any, before: Layers, after: Layers) -> None:
    """Adds what one does ahead of the policy and behind it. Those inside it have been followed already."""
    name = type(wrapper).__name__
    if name in NORMALISERS:
        if getattr(wrapper, "norm_obs", True):
            deviation, limit = np.sqrt(wrapper.obs_rms.var + wrapper.epsilon), getattr(wrapper, "clip_obs", np.inf)
            before.affine(1 / deviation, -wrapper.obs_rms.mean / deviation)
            before.clamp(-limit, limit)
    elif name == "RescaleAction":
        outer, inner = action_space(wrapper), action_space(wrapper.env)
        scales = (inner.high - inner.low) / (outer.high - outer.low)
        after.affine(scales, inner.low - scales * outer.low)
        after.operations.insert(0, after.operations.pop())
    elif name == "TransformObservation" and (bounds := _bounds(wrapper.func, before.width)):
        before.clamp(*bounds)
    elif name not in HARMLESS and not _changes_nothing(wrapper):
        raise SinewError(
            f"the wrapper {name} changes what the policy observes or what the body does, and a brain cannot repeat "
            "that; do it within the policy's own layers, or give the environment without it"
        )


def _bounds(function: Any, width: int) -> tuple[float, float] | None:
    """Those that a function clips to, if that is all that it does."""
    probes = np.random.default_rng(0).standard_normal((8, width)) * np.logspace(-2, 5, 8)[:, None]
    results = np.array([function(probe) for probe in probes])
    is_clip = results.shape == probes.shape and np.allclose(results, probes.clip(results.min(), results.max()))
    return (results.min(), results.max()) if is_clip else None


def _changes_nothing(wrapper: Any) -> bool:
    """Whether a copy of it observes the same as a bare environment does, under the same actions."""
    if not isinstance(wrapper, gym.Wrapper | gym.vector.VectorWrapper):
        return False
    bare = copy.deepcopy(wrapper.unwrapped)
    # With no other wrapper inside it.
    wrapped = copy.deepcopy(wrapper, {id(wrapper.env): copy.deepcopy(bare)})
    if wrapper.action_space.shape != bare.action_space.shape:
        return False
    random, is_alike = np.random.default_rng(0), np.array_equal(wrapped.reset(seed=0)[0], bare.reset(seed=0)[0])
    for _ in range(PROBED_STEPS):
        action = random.random(np.shape(bare.action_space.sample()), dtype=np.float32)
        is_alike = is_alike and np.array_equal(wrapped.step(action.copy())[0], bare.step(action)[0])
    return is_alike
