"""Goes on from Raptor's 10 s brain by CMA-ES and by PPO, and counts who stays up under shoves.

usage: shoves.py SINEW SECONDS SEED        Each has one core, at the same time.
"""

import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor

from speed import run

SHOVES = ["0", "0.1", "0.15", "0.2"]


def main(sinew: str, seconds: str, seed: str, folder: str) -> None:
    train, first = (sinew, "train", "--json", "raptor", f"--seed={seed}"), f"{folder}/first.brain"
    run(*train, "--seconds=10", "--out", first)

    def row(method: str) -> str:
        brain = f"{folder}/{method}.brain"
        run(*train, f"--method={method}", f"--seconds={seconds}", "--threads=1", "--from", first, "--out", brain)
        tried = [run(sinew, "evaluate", "--json", brain, "--seed=1", f"--shoves={it}") for it in SHOVES]
        counts = [str(sum(not start["fell"] for start in it["starts"])) for it in tried]
        return f"| {method} | {tried[0]['median_distance']:.1f} | {' | '.join(counts)} |"

    print(f"| Method | Metres, unshoved | {' | '.join(SHOVES)} |")
    with ThreadPoolExecutor(2) as pool:
        print(*pool.map(row, ["cma", "ppo"]), sep="\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1], sys.argv[2], sys.argv[3], scratch)
