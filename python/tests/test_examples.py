import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
SWEEP = [str(ROOT / "examples/ray_sweep.py"), *"--muscles soleus_r --experience 3000".split()]
# The head has no processor to give, so every task runs on the worker.
CLUSTER = """
ip link set lo up
export RAY_AUTH_MODE=token RAY_AUTH_TOKEN="$(python -c "import secrets; print(secrets.token_hex())")"
ray start --head --node-ip-address 127.0.0.1 --num-cpus 0 --include-dashboard false --disable-usage-stats
ray start --address 127.0.0.1:6379 --node-ip-address 127.0.0.2 --num-cpus 2
python "$@" --address 127.0.0.1:6379
"""


def run(*command: str | Path) -> str:
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(command, capture_output=True, text=True, env={**os.environ, "PATH": path}, timeout=1800)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_the_manuals_code_runs() -> None:
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)
    assert len(blocks) >= 4
    run("python", "-c", "\n".join(blocks))


def test_the_exoskeleton_changes_the_walk() -> None:
    efforts = re.findall(r"effort of (\S+)", run("python", ROOT / "examples/exoskeleton.py"))
    assert len(set(efforts)) == 4


def test_stable_baselines_teaches_hound_to_run_and_its_brain_does_as_well() -> None:
    said = run("python", ROOT / "examples/sb3_hound.py")
    in_python, as_brain, distance = map(float, re.findall(r"(?:scores|distance is) ([\d.]+)", said))
    assert distance > 10, said
    assert as_brain == pytest.approx(in_python, rel=0.02), said


@pytest.mark.skipif(not shutil.which("unshare"), reason="needs Linux's namespaces")
def test_a_cluster_gives_the_brains_that_one_process_does() -> None:
    # With only loopback. Every process of the cluster ends with the shell.
    isolated = "unshare --map-root-user --net --pid --fork --mount-proc --kill-child".split()
    run(*isolated, "bash", "-ec", CLUSTER, "bash", *SWEEP, "cluster")
    run("python", *SWEEP, "--without-ray", "alone")
    alone, cluster = ({path.name: path.read_bytes() for path in Path(name).iterdir()} for name in ("alone", "cluster"))
    assert cluster == alone and len(set(alone.values())) == 4
