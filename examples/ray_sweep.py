"""Retrains the walker with a weak muscle, for each seed and strength, as one Ray task each.

usage: python ray_sweep.py OUT_DIR [--address HEAD:6379 | --without-ray]        (pip install ray)

Every node needs the package `sinew`. None needs a shared disk, since each brain comes back as its text.
"""

import argparse
import itertools
import tempfile
from pathlib import Path

import sinew


def retrain(muscle: str, strength: float, seed: int, experience: float) -> tuple[float, bytes]:
    """The score and the brain. A budget of experience, unlike one of time, gives the same brain anywhere."""
    with tempfile.TemporaryDirectory() as folder:
        body, brain = Path(folder, "weak.human.ron"), Path(folder, "weak.brain")
        body.write_text(f'Human(format: 1, base: PlanarWalker, muscles: [("{muscle}", {strength})])')
        report = sinew.train(body, task="walk", experience=experience, seed=seed, threads=1, out=brain)
        return report["score"], brain.read_bytes()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("--muscles", nargs="+", default=["soleus_r", "vasti_r"])
    parser.add_argument("--strengths", nargs="+", type=float, default=[0.7, 0.4])
    parser.add_argument("--seeds", type=int, default=2)
    parser.add_argument("--experience", type=float, default=20_000, help="simulated seconds for each")
    parser.add_argument("--address", help="of a cluster's head [default: a new one on this machine]")
    parser.add_argument("--without-ray", action="store_true")
    options = parser.parse_args()
    runs: list[tuple[str, float, int]] = list(
        itertools.product(options.muscles, options.strengths, range(options.seeds))
    )
    options.out.mkdir(parents=True)

    if options.without_ray:
        results = (retrain(*run, options.experience) for run in runs)
    else:
        import ray

        ray.init(options.address)
        tasks = [ray.remote(retrain).remote(*run, options.experience) for run in runs]
        results = (ray.get(task) for task in tasks)

    for (muscle, strength, seed), (score, brain) in zip(runs, results, strict=True):
        (options.out / f"{muscle}-{strength}-seed-{seed}.brain").write_bytes(brain)
        print(f"{muscle} at {strength:.0%}, seed {seed}: score {score:.3f}")


if __name__ == "__main__":
    main()
