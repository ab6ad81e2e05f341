"""Updates a second, beside Stable-Baselines3, with the same networks and batches on the same cores.

usage: updates.py SINEW

Stable-Baselines3 is timed in `train()` alone, with one thread and with all, and the better counts. Sinew is timed in a
whole `sinew train`, so its figure also pays for simulating, testing and saving.
"""

import os
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import gymnasium
import torch
from speed import run
from stable_baselines3 import PPO, SAC

# The hound's.
OBSERVATIONS, ACTIONS = 38, 8
SECONDS = 6
# Method, the actor's width, the critics' width in those, and the batch: Sinew's usual ones, and then the peer's.
CASES = [("sac", 64, 2, 256), ("sac", 256, 1, 256), ("ppo", 64, 1, 1024), ("ppo", 64, 1, 64)]
EPOCHS, ROLLOUT = 10, 2048


class Noise(gymnasium.Env[Any, Any]):
    observation_space = gymnasium.spaces.Box(-1, 1, (OBSERVATIONS,))
    action_space = gymnasium.spaces.Box(-1, 1, (ACTIONS,))

    def reset(self, **_: object) -> tuple[Any, dict[str, Any]]:
        return self.observation_space.sample(), {}

    def step(self, action: list[float]) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        return self.observation_space.sample(), float(sum(action)), False, False, {}


def theirs(method: str, width: int, factor: int, batch: int, threads: int) -> float:
    torch.set_num_threads(threads)
    layers = {"pi": [width] * 2, "qf" if method == "sac" else "vf": [width * factor] * 2}
    shared: dict[str, Any] = {
        "batch_size": batch,
        "device": "cpu",
        "policy_kwargs": {"net_arch": layers, "activation_fn": torch.nn.ReLU},
    }
    model: Any
    if method == "sac":
        model = SAC("MlpPolicy", Noise(), buffer_size=ROLLOUT, learning_starts=ROLLOUT, **shared)
        arguments, each = {"gradient_steps": 50, "batch_size": batch}, 50
    else:
        model = PPO("MlpPolicy", Noise(), n_steps=ROLLOUT, n_epochs=EPOCHS, **shared)
        arguments, each = {}, EPOCHS * ROLLOUT // batch
    model.learn(ROLLOUT)
    model.train(**arguments)
    began, updates = time.perf_counter(), 0
    while time.perf_counter() - began < SECONDS / 2:
        model.train(**arguments)
        updates += each
    return updates / (time.perf_counter() - began)


def ours(sinew: str, method: str, width: int, factor: int, batch: int, folder: Path) -> float:
    # The peer updates its actor and its target networks every time.
    own = "delay: 1, updates: 8" if method == "sac" else f"epochs: {EPOCHS}, worlds: 128, horizon: {ROLLOUT // 128}"
    settings = folder / "a.ron"
    settings.write_text(f"(network: (width: {width}), {method}: (critic_width: {factor}, batch: {batch}, {own}))")
    options = [f"--method={method}", "--from=nothing", f"--seconds={SECONDS}", f"--settings={settings}"]
    trained = run(sinew, "train", "--json", "hound", *options, "--out", folder / "a.brain")
    return float(trained["updates"] / trained["wall_seconds"])


def main(sinew: str, folder: Path) -> None:
    print("| Method | Actor | Critics | Batch | Sinew | Stable-Baselines3 | Ratio |")
    for method, width, factor, batch in CASES:
        peer = max(theirs(method, width, factor, batch, threads) for threads in [1, os.cpu_count() or 1])
        own = ours(sinew, method, width, factor, batch, folder)
        sizes = f"2 x {width} | 2 x {width * factor} | {batch}"
        print(f"| {method.upper()} | {sizes} | {own:.0f} | {peer:.0f} | {own / peer:.1f} |", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1], Path(scratch))
