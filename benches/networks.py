"""Trains networks from nothing, and tries each from 32 starts that training never saw.

usage: networks.py SINEW SECONDS SEEDS BODY...      A number stands for the generated creature of that seed.

Each run has one core, with as many at once as there are cores. SEEDS is how many, from 0.
"""

import os
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from speed import run

METHODS = ["ppo", "sac", "ddpg"]


def trial(sinew: str, body: str, method: str, seconds: str, seed: int) -> tuple[float, int]:
    with tempfile.TemporaryDirectory() as folder:
        brain = Path(folder) / "a.brain"
        options = [f"--method={method}", f"--seconds={seconds}", f"--seed={seed}", "--threads=1", "--from=nothing"]
        run(sinew, "train", "--json", body, *options, "--out", brain)
        tried = run(sinew, "evaluate", "--json", brain, "--seed=1", "--threads=1")
        return tried["median_distance"], sum(not start["fell"] for start in tried["starts"])


def main(sinew: str, seconds: str, seeds: int, bodies: list[str], folder: Path) -> None:
    print("| Body | Method | Median distance, m | Speed / sqrt(g size) | Up, of 32 |")
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        rows = []
        for name in bodies:
            body = str(folder / f"{name}.creature.ron") if name.isdigit() else name
            if name.isdigit():
                run(sinew, "generate", "--json", "--seed", name, "--out", body)
            about = run(sinew, "inspect", "--json", body)
            for method in METHODS:
                trials = [pool.submit(trial, sinew, body, method, seconds, seed) for seed in range(seeds)]
                rows.append((about, method, trials))
        for about, method, trials in rows:
            results = [trial.result() for trial in trials]
            cells = [
                [f"{metres:.1f}" for metres, _ in results],
                [f"{metres / 10 / (9.80665 * about['size']) ** 0.5:.2f}" for metres, _ in results],
                [str(up) for _, up in results],
            ]
            print(f"| {about['name']} | {method.upper()} | {' | '.join(map(', '.join, cells))} |", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1], sys.argv[2], int(sys.argv[3]), sys.argv[4:], Path(scratch))
