"""Simulates and briefly trains generated creatures, and reports any that fails, is not finite or flies.

usage: soak.py SINEW COUNT

Every fourth is made absurd: its muscles are 100 times too strong or too weak, or its bones a fifth as thick.
"""

import json
import math
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ABSURDITIES = [("strength", 100.0), ("strength", 0.01), ("radius", 0.2)]


def trouble(sinew: str, seed: int) -> str | None:
    with tempfile.TemporaryDirectory() as folder:

        def run(*words: str) -> "subprocess.CompletedProcess[str]":
            command = [sinew, *words, "--json", "--threads=1"]
            return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=120, check=False)

        size = json.loads(run("generate", f"--seed={seed}", "--out=a.creature.ron").stdout)["size"]
        if seed % 4 == 3:
            field, factor = ABSURDITIES[seed // 4 % len(ABSURDITIES)]
            file = Path(folder, "a.creature.ron")
            pattern = rf"{field}: ([0-9.e-]+)"
            file.write_text(re.sub(pattern, lambda it: f"{field}: {float(it[1]) * factor}", file.read_text()))
        # At the step that training takes, which `simulate` would shorten.
        slack = run("inspect", "a.creature.ron")
        if slack.returncode == 0:
            slack = run("simulate", "a.creature.ron", "--to=2", f"--dt={json.loads(slack.stdout)['dt']}", "--out=a.sto")
        if slack.returncode == 1 and seed % 4 == 3 and "finite" not in slack.stderr:
            return "refused"
        trained = run("train", "a.creature.ron", "--experience=100", "--out=a.brain")
        if slack.returncode or trained.returncode:
            return slack.stderr + trained.stderr
        names, *rows = (line.split("\t") for line in Path(folder, "a.sto").read_text().splitlines()[6:])
        heights = [float(row[names.index("com/y")]) for row in rows]
        if not max(heights) < heights[0] + 0.1 * size:
            return f"rises by {max(heights) - heights[0]:.2f} m with slack muscles"
        return None if math.isfinite(json.loads(trained.stdout)["score"]) else "its score is not finite"


def main(sinew: str, count: int) -> None:
    with ThreadPoolExecutor(2) as pool:
        found = list(pool.map(lambda seed: trouble(str(Path(sinew).resolve()), seed), range(count)))
    for seed, words in enumerate(found):
        if words not in (None, "refused"):
            print(seed, words)
    print(f"Of {count}, {found.count(None)} were sound and {found.count('refused')} were refused with a message")


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
