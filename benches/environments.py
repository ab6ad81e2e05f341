"""Times Python's environments under random actions, beside `sinew bench` and MyoSuite's walker, in one run.

usage: environments.py SINEW [PYTHON_WITH_MYOSUITE]        (pip install myosuite)

Every step is 0.01 s, and resets are included. Each figure is the median of five rounds of 2 s, taken by turns.
"""

import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import gymnasium as gym
import numpy as np

SECONDS = 2.0
ROUNDS = 5


def steps_a_second(env: Any) -> float:  # noqa: ANN401
    actions = np.random.default_rng(0).random((50, *env.action_space.shape), dtype=np.float32)
    worlds = getattr(env, "num_envs", None)
    env.reset(seed=0)
    began, steps = time.perf_counter(), 0
    while time.perf_counter() - began < SECONDS:
        _, _, terminated, truncated, _ = env.step(actions[steps % len(actions)])
        if worlds is None and (terminated or truncated):
            env.reset()
        steps += 1
    return float(steps * (worlds or 1) / (time.perf_counter() - began))


def myosuite() -> float:
    import myosuite  # noqa: F401

    env: Any = gym.make("myoLegWalk-v0")
    assert abs(env.unwrapped.dt - 0.01) < 1e-9
    return steps_a_second(env)


def last_line(*command: str) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.splitlines()[-1]


def bench(sinew: str, threads: int, worlds: int) -> float:
    options = f"bench human --json --seconds {SECONDS} --threads {threads} --worlds {worlds}"
    report = json.loads(last_line(sinew, *options.split()))
    return float(100 * report["simulated_seconds"] / report["wall_seconds"])


def main(sinew: str, python: str = sys.executable) -> None:
    def vector(threads: int) -> float:
        return steps_a_second(gym.make_vec("sinew:sinew/Target-v0", num_envs=256, body="human", threads=threads))

    rows: dict[str, Callable[[], float]] = {
        "256 worlds, two threads": partial(vector, 2),
        "  `sinew bench`, two threads": partial(bench, sinew, 2, 16),
        "256 worlds, one thread": partial(vector, 1),
        "  `sinew bench`, one thread": partial(bench, sinew, 1, 16),
        "One world": lambda: steps_a_second(gym.make("sinew:sinew/Target-v0", body="human")),
        "  `sinew bench`, one world": partial(bench, sinew, 1, 1),
        "MyoSuite's myoLegWalk-v0": lambda: float(last_line(python, __file__, "--myosuite")),
    }
    rounds = [[measure() for measure in rows.values()] for _ in range(ROUNDS)]
    for name, speeds in zip(rows, zip(*rounds, strict=True), strict=True):
        print(f"{name:32}{statistics.median(speeds):10,.0f} steps a second")


if __name__ == "__main__":
    print(myosuite()) if sys.argv[1] == "--myosuite" else main(*sys.argv[1:])
