"""All that lies between an environment's observations and its excitations: its wrappers, and a policy."""

import json
from typing import Any, NamedTuple

import numpy as np
from torch import nn

from . import _native
from ._layers import Layers, Operation, forward
from ._native import SinewError
from ._simulation import Simulation
from ._wrappers import action_space, follow, unwrapped


class Conversion(NamedTuple):
    simulator: _native.Simulator
    operations: list[Operation]
    training: tuple[str, int, int]
    """The method, the seed and the steps, as far as the policy knows them."""


def convert(policy: Any, env: Any) -> Conversion:
    *wrappers, core = unwrapped(env)
    if not isinstance(core, Simulation):
        raise SinewError(f"{type(core).__name__} is not one of Sinew's environments")

    width = len(core.observation_names)
    if isinstance(policy, nn.Module) and not hasattr(policy, "predict"):
        network, training = _of_module(policy, width), ("pytorch", 0, 0)
    elif hasattr(policy, "predict"):
        wrappers = _with_normaliser(policy, wrappers)
        network = _of_baselines(getattr(policy, "policy", policy), width, action_space(env))
        method = f"sb3-{type(policy).__name__.lower()}" if hasattr(policy, "policy") else "sb3"
        training = (method, getattr(policy, "seed", None) or 0, getattr(policy, "num_timesteps", 0))
    else:
        raise SinewError(f"{type(policy).__name__} is neither a module of PyTorch nor a model of Stable-Baselines3")
    if network.width != len(core.action_names):
        raise SinewError(f"the policy gives {network.width} actions, and the body takes {len(core.action_names)}")

    before, after = Layers(width), Layers(network.width)
    for wrapper in reversed(wrappers):
        follow(wrapper, before, after)
    return Conversion(core._simulator, before.operations + network.operations + after.operations, training)


def _with_normaliser(model: Any, wrappers: list[Any]) -> list[Any]:
    """A model that learned behind a VecNormalize needs that, whichever environment is given."""
    if any(type(wrapper).__name__ == "VecNormalize" for wrapper in wrappers):
        return wrappers
    if hasattr(model, "get_vec_normalize_env") and (normaliser := model.get_vec_normalize_env()):
        return [normaliser, *wrappers]
    # A model that was loaded has lost it. Only one with no replay buffer still shows that it had one.
    if hasattr(model, "rollout_buffer") and model._last_original_obs is not None:
        raise SinewError("the model learned behind a VecNormalize; load that, and give it as the environment")
    return wrappers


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
