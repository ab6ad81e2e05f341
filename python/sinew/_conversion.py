"""All that lies between an environment's observations and its excitations: its wrappers, and a policy."""

import json
from typing import Any, NamedTuple

import gymnasium as gym
import numpy as np
from torch import nn

from . import _native
from ._body import Body
from ._layers import Layers, Operation, forward
from ._native import SinewError

# Gymnasium's and Stable-Baselines3's wrappers, by name, since those for one world and for many share no class.
NORMALISERS = ("NormalizeObservation", "VecNormalize")
FOLLOWED = (*NORMALISERS, "RescaleAction", "ClipAction", "FlattenObservation", "DtypeObservation")
CHANGERS = (
    gym.ObservationWrapper,
    gym.ActionWrapper,
    gym.vector.VectorObservationWrapper,
    gym.vector.VectorActionWrapper,
    gym.wrappers.FrameStackObservation,
    gym.wrappers.MaxAndSkipObservation,
)


class Conversion(NamedTuple):
    simulator: _native.Simulator
    operations: list[Operation]
    training: tuple[str, int, int]
    """The method, the seed and the steps, as far as the policy knows them."""


def convert(policy: Any, env: Any) -> Conversion:
    *wrappers, core = _unwrapped(env)
    if not isinstance(core, Body):
        raise SinewError(f"{type(core).__name__} is not one of Sinew's environments")
    for wrapper in wrappers:
        if isinstance(wrapper, CHANGERS) and type(wrapper).__name__ not in FOLLOWED:
            raise SinewError(f"a brain cannot do what the wrapper {type(wrapper).__name__} does")

    width = len(core.observation_names)
    if isinstance(policy, nn.Module) and not hasattr(policy, "predict"):
        network, training = _of_module(policy, width), ("pytorch", 0, 0)
    elif hasattr(policy, "predict"):
        wrappers = _with_normaliser(policy, wrappers)
        network = _of_baselines(getattr(policy, "policy", policy), width, _actions(env))
        method = f"sb3-{type(policy).__name__.lower()}" if hasattr(policy, "policy") else "sb3"
        training = (method, getattr(policy, "seed", None) or 0, getattr(policy, "num_timesteps", 0))
    else:
        raise SinewError(f"{type(policy).__name__} is neither a module of PyTorch nor a model of Stable-Baselines3")
    if network.width != len(core.action_names):
        raise SinewError(f"the policy gives {network.width} actions, and the body takes {len(core.action_names)}")

    before, after = Layers(width), Layers(network.width)
    for wrapper in reversed(wrappers):
        _normalise(before, wrapper)
    for wrapper in wrappers:
        _rescale(after, wrapper)
    return Conversion(core._simulator, before.operations + network.operations + after.operations, training)


def _unwrapped(env: Any) -> list[Any]:
    """From the outermost wrapper to the environment itself."""
    if hasattr(env, "venv"):
        return [env, *_unwrapped(env.venv)]
    if hasattr(env, "env_method"):
        # Stable-Baselines3 hands out only attributes of its environments, and a method knows whose it is.
        return _unwrapped(env.get_attr("step", 0)[0].__self__)
    if isinstance(env, gym.vector.SyncVectorEnv):
        return _unwrapped(env.envs[0])
    return [env, *_unwrapped(env.env)] if isinstance(env, gym.Wrapper | gym.vector.VectorWrapper) else [env]


def _actions(env: Any) -> Any:
    return getattr(env, "single_action_space", env.action_space)


def _with_normaliser(model: Any, wrappers: list[Any]) -> list[Any]:
    """A model that learned behind a VecNormalize needs that, whichever environment is given."""
    is_given = any(type(wrapper).__name__ == "VecNormalize" for wrapper in wrappers)
    if is_given or getattr(model, "_last_original_obs", None) is None:
        return wrappers
    if model.get_vec_normalize_env() is None:
        raise SinewError("the model learned behind a VecNormalize; load that, and give it as the environment")
    return [model.get_vec_normalize_env(), *wrappers]


def _normalise(layers: Layers, wrapper: Any) -> None:
    if type(wrapper).__name__ in NORMALISERS and getattr(wrapper, "norm_obs", True):
        deviation, limit = np.sqrt(wrapper.obs_rms.var + wrapper.epsilon), getattr(wrapper, "clip_obs", np.inf)
        layers.affine(1 / deviation, -wrapper.obs_rms.mean / deviation)
        layers.clamp(-limit, limit)


def _rescale(layers: Layers, wrapper: Any) -> None:
    """No clipping is needed, since every excitation is clipped in the end."""
    if type(wrapper).__name__ == "RescaleAction":
        outer, inner = _actions(wrapper), _actions(wrapper.env)
        scales = (inner.high - inner.low) / (outer.high - outer.low)
        layers.affine(scales, inner.low - scales * outer.low)


def _of_module(module: nn.Module, width: int) -> Layers:
    layers = Layers(width)
    layers.module(module)
    probes = _probes(width)
    _require_alike(_native.decide(json.dumps(layers.operations), probes), forward(module, probes))
    return layers


def _of_baselines(policy: Any, width: int, actions: Any) -> Layers:
    """What `predict` does, with `deterministic=True`."""
    if policy.action_space != actions:
        raise SinewError(f"the model's actions are {policy.action_space}, and the environment's {actions}")
    if hasattr(policy, "mlp_extractor"):
        modules = [policy.pi_features_extractor, policy.mlp_extractor.policy_net, policy.action_net]
        modules += [nn.Tanh()] if policy.squash_output else []
    elif hasattr(policy.actor, "latent_pi"):
        modules = [policy.actor.features_extractor, policy.actor.latent_pi, policy.actor.mu, nn.Tanh()]
    else:
        modules = [policy.actor.features_extractor, policy.actor.mu]
    layers = Layers(width)
    for module in modules:
        layers.module(module)
    if policy.squash_output:
        layers.affine((actions.high - actions.low) / 2, (actions.high + actions.low) / 2)
    probes = _probes(width)
    own = np.clip(_native.decide(json.dumps(layers.operations), probes), actions.low, actions.high)
    _require_alike(own, policy.predict(probes, deterministic=True)[0])
    return layers


def _probes(width: int) -> Any:
    return np.random.default_rng(0).standard_normal((32, width), dtype=np.float32)


def _require_alike(own: Any, theirs: Any) -> None:
    if not np.isfinite(theirs).all():
        raise SinewError("the policy gives an action that is not finite")
    if not np.allclose(own, theirs, rtol=1e-3, atol=1e-3):
        raise SinewError("the policy does more than its layers show, so it is not a plain perceptron")
