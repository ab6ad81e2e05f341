"""Stable-Baselines3's PPO teaches Hound to run. Its policy then becomes a brain, and races the built-in one.

usage: python sb3_hound.py [SEED [STEPS]]        (pip install stable-baselines3)
"""

import sys
from typing import Any

import torch
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import VecNormalize

import sinew

# At 25 actions a second, PPO's noise lasts long enough to move a leg, and its discount looks 4 s ahead.
HOUND: dict[str, Any] = {"body": "hound", "dt": 0.04}
# Rounding differs between PyTorch and a brain, and a gait is chaotic. So only means over many starts agree.
STARTS = 256


def train(seed: int, steps: int) -> tuple[PPO, VecNormalize]:
    env = VecNormalize(make_vec_env("sinew/Run-v0", n_envs=32, env_kwargs=HOUND))
    model = PPO("MlpPolicy", env, lambda left: 1e-3 * left, n_steps=256, batch_size=1024, seed=seed, device="cpu")
    return model.learn(steps), env


def score_in_python(model: PPO, normaliser: VecNormalize) -> float:
    """From the starts that `sinew evaluate` uses. Saves the first as an episode."""
    env = sinew.VectorEnv("run", STARTS, autoreset_mode="Disabled", **HOUND)
    observations, _ = env.reset(seed=[0] * STARTS, options={"start": range(STARTS)})
    while True:
        actions, _ = model.predict(normaliser.normalize_obs(observations), deterministic=True)
        observations, _, terminated, truncated, info = env.step(actions)
        if (terminated | truncated).all():
            env.save_episode("hound.episode")
            return float(info["score"].mean())


def main(seed: int = 0, steps: int = 2_000_000) -> None:
    torch.set_num_threads(1)
    model, env = train(seed, steps)
    print(f"In Python it scores {score_in_python(model, env):.2f}")
    sinew.save_brain(model, env, "sb3.brain")
    report = sinew.evaluate("sb3.brain", starts=STARTS)
    falls = sum(start["fell"] for start in report["starts"])
    print(f"As a brain it scores {report['score']:.2f}, and falls in {falls} of {STARTS} starts")
    print(f"Its median distance is {report['median_distance']:.2f} m")
    for result in sinew.race("sb3.brain", "hound", out="sb3.replay")["results"]:
        print(f"{result['name']}: {result['distance']:.1f} m in {result['time']:.1f} s")
    print("Watch it with `sinew hound.episode`, or `sinew sb3.replay`")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
