"""A converted policy does what it did in Python."""

from collections.abc import Callable
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest
import torch
from stable_baselines3 import A2C, PPO, SAC, TD3
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import VecNormalize
from torch import nn

import sinew

OBSERVATIONS, ACTIONS = 54, 16


def hound() -> gym.Env:
    return gym.make("sinew/Run-v0", dt=0.02)


def assert_excites_alike(env: gym.Env, act: Callable[[np.ndarray], np.ndarray]) -> None:
    """Over its first steps, as a.brain does from the same start."""
    brain = sinew.Env("run", brain="a.brain", dt=0.02)
    observation, _ = env.reset(seed=0)
    brain.reset(seed=0)
    for _ in range(8):
        observation = env.step(act(observation))[0]
        brain.step(np.zeros(ACTIONS))
        assert brain.excitations() == pytest.approx(env.unwrapped.excitations(), abs=1e-3)
    assert brain.excitations().std() > 0.01


class Actor(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.first, self.second = nn.Linear(OBSERVATIONS, 20), nn.Linear(20, ACTIONS, bias=False)
        self.register_buffer("mean", torch.rand(OBSERVATIONS))

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        x = nn.functional.leaky_relu(self.first(((x - self.mean) / 0.5).clamp(-3, 3)), 0.2)
        return 0.5 - 0.5 * torch.tanh(self.second(x))


def perceptron(*middle: nn.Module) -> nn.Module:
    return nn.Sequential(nn.Linear(OBSERVATIONS, 20), *middle, nn.Linear(20, ACTIONS), nn.Sigmoid())


@pytest.mark.parametrize(
    "policy",
    [Actor(), *(perceptron(kind()) for kind in (nn.ReLU, nn.ELU, nn.GELU, nn.SiLU, nn.Tanh, nn.Dropout, nn.ReLU6))],
)
def test_a_module_of_pytorch(policy: nn.Module) -> None:
    env = hound()
    score = sinew.save_brain(policy, env, "a.brain")
    assert_excites_alike(env, lambda seen: policy.eval()(torch.as_tensor(seen)).detach().numpy())
    assert sinew.evaluate("a.brain")["score"] == score
    sinew.race("a.brain", "hound", seconds=1, out="a.replay")
    sinew.verify("a.replay")


def test_gymnasiums_wrappers() -> None:
    env, policy = gym.wrappers.NormalizeObservation(gym.wrappers.RescaleAction(hound(), -2, 1)), perceptron()
    env.reset(seed=0)
    for _ in range(50):
        env.step(env.action_space.sample())
    env.update_running_mean = False
    env = gym.wrappers.TransformObservation(gym.wrappers.ClipAction(env), lambda seen: seen.clip(-1, 1), None)
    sinew.save_brain(policy, gym.wrappers.NormalizeReward(gym.wrappers.RecordEpisodeStatistics(env)), "a.brain")
    assert_excites_alike(env, lambda seen: policy(torch.as_tensor(seen)).detach().numpy())


@pytest.mark.parametrize(
    "make",
    [
        lambda env: PPO("MlpPolicy", env, n_steps=64, seed=0),
        lambda env: PPO("MlpPolicy", env, n_steps=64, seed=0, use_sde=True, policy_kwargs={"squash_output": True}),
        lambda env: A2C("MlpPolicy", env, seed=0),
        lambda env: SAC("MlpPolicy", env, buffer_size=1000, seed=0),
        lambda env: SAC("MlpPolicy", env, buffer_size=1000, seed=0, use_sde=True),
        lambda env: TD3("MlpPolicy", env, buffer_size=1000, seed=0),
    ],
)
def test_a_model_of_stable_baselines(make: Callable[[VecNormalize], PPO]) -> None:
    def rescaled() -> gym.Env:
        return gym.wrappers.RescaleAction(hound(), -1, 1)

    normaliser = VecNormalize(make_vec_env(rescaled, n_envs=2))
    model = make(normaliser).learn(256)
    sinew.save_brain(model, normaliser, "a.brain")
    assert_excites_alike(rescaled(), lambda seen: model.predict(normaliser.normalize_obs(seen), deterministic=True)[0])

    sinew.save_brain(model, rescaled(), "b.brain")
    assert Path("b.brain").read_bytes() == Path("a.brain").read_bytes()
    with pytest.raises(sinew.SinewError, match="actions"):
        sinew.save_brain(model, hound(), "c.brain")


def test_a_model_that_was_loaded_without_its_normaliser_is_refused() -> None:
    PPO("MlpPolicy", VecNormalize(make_vec_env(hound)), n_steps=64).learn(64).save("model")
    with pytest.raises(sinew.SinewError, match="VecNormalize"):
        sinew.save_brain(PPO.load("model"), hound(), "a.brain")


def test_a_model_with_a_replay_buffer_needs_no_wrapper() -> None:
    model = SAC("MlpPolicy", hound(), buffer_size=1000, seed=0).learn(120)
    sinew.save_brain(model, hound(), "a.brain")
    assert_excites_alike(hound(), lambda seen: model.predict(seen, deterministic=True)[0])


class Halved(gym.Wrapper):
    def step(self, action: np.ndarray) -> tuple[object, ...]:
        return self.env.step(action / 2)


class Residual(Actor):
    def forward(self, x: torch.Tensor) -> torch.Tensor:
        x = self.first(x)
        return self.second(x + x.relu())


def hooked() -> nn.Module:
    policy = perceptron()
    policy[0].register_forward_hook(lambda _module, _inputs, outputs: 2 * outputs)
    return policy


@pytest.mark.parametrize(
    ("policy", "env", "words"),
    [
        (perceptron(nn.LayerNorm(20)), hound(), "LayerNorm"),
        (Residual(), hound(), "branches"),
        (hooked(), hound(), "more than its layers"),
        (perceptron(), gym.make("sinew/Run-v0", body="worm"), "takes 54"),
        (nn.Linear(OBSERVATIONS, 3), hound(), "3 actions"),
        (perceptron(), gym.wrappers.TransformObservation(hound(), np.tanh, None), "TransformObservation"),
        (perceptron(), gym.wrappers.FrameStackObservation(hound(), 2), "FrameStackObservation"),
        (perceptron(), gym.make("sinew/Run-v0", brain="hound"), "added to a brain"),
        (perceptron(), Halved(hound()), "Halved"),
        (np.tanh, hound(), "neither"),
    ],
)
def test_what_a_brain_could_not_repeat_is_refused(policy: nn.Module, env: gym.Env, words: str) -> None:
    with pytest.raises(sinew.SinewError, match=words):
        sinew.save_brain(policy, env, "a.brain")
    assert not Path("a.brain").exists()
