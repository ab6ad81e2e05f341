"""Stable-Baselines3's PPO teaches Hound to run. Its policy then becomes a brain, and races the built-in one.

usage: python sb3_hound.py [SEED [STEPS]]        (pip install stable-baselines3)
"""

import sys
from typing import Any

import gymnasium as gym
import numpy as np
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import VecNormalize

import sinew

# At 25 actions a second, PPO's noise lasts long enough to move a leg, and its discount looks 4 s ahead.
HOUND: dict[str, Any] = {"body": "hound", "dt": 0.04}


def train(seed: int, steps: int) -> tuple[PPO, VecNormalize]:
    env = VecNormalize(make_vec_env("sinew/Run-v0", n_envs=16, env_kwargs=HOUND))
    model = PPO("MlpPolicy", env, n_steps=256, batch_size=256, seed=seed, device="cpu")
    return model.learn(steps), env


def score_in_python(model: PPO, normaliser: VecNormalize) -> float:
    """From the 32 starts that `sinew evaluate` uses. Saves the first as an episode."""
    env, scores = gym.make("sinew/Run-v0", **HOUND), []
    for start in range(32):
        observation, info = env.reset(seed=0, options={"start": start})
        while not info:
            action, _ = model.predict(normaliser.normalize_obs(observation), deterministic=True)
            observation, _, _, _, info = env.step(action)
        scores.append(info["score"])
        if start == 0:
            env.get_wrapper_attr("save_episode")("hound.episode")
    return float(np.mean(scores))


def main(seed: int = 0, steps: int = 1_000_000) -> None:
    torch.set_num_threads(1)
    model, env = train(seed, steps)
    print(f"In Python it scores {score_in_python(model, env):.2f}")
    print(f"As a brain it scores {sinew.save_brain(model, env, 'sb3.brain'):.2f}")
    print(f"Its median distance is {sinew.evaluate('sb3.brain')['median_distance']:.2f} m")
    for result in sinew.race("sb3.brain", "hound", out="sb3.replay")["results"]:
        print(f"{result['name']}: {result['distance']:.1f} m in {result['time']:.1f} s")
    print("Watch it with `sinew hound.episode`, or `sinew sb3.replay`")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
