import _thread
import logging
import threading
from pathlib import Path

import numpy as np
import pytest

import sinew


def test_a_brain_is_trained_evaluated_raced_and_verified() -> None:
    trained = sinew.train("hound", experience=20_000, seed=1, from_="nothing", tune_muscles=False, out=Path("a.brain"))
    assert sinew.evaluate("a.brain")["score"] == trained["score"] > 5
    raced = sinew.race(["a.brain", "worm"], seconds=3, lanes=True, out="-a.replay")
    assert [result["entrant"] for result in raced["results"]] == [0, 1] and raced["lanes"]
    assert sinew.verify("-a.replay")["results"] == raced["results"]


def test_simulate_and_an_environment_move_a_body_alike() -> None:
    env = sinew.Env("stand", body="worm")
    env.reset(seed=0, options={"start": 0})
    Path("u.csv").write_text(f"time,{env.action_names[0]}\n0,0.8\n")
    sinew.simulate("worm", controls="u.csv", to=0.3, out="a.sto")
    for _ in range(30):
        env.step(0.8 * np.eye(len(env.action_names))[0])
    last_row = np.array(Path("a.sto").read_text().splitlines()[-1].split()[1:], float)
    assert last_row[: 2 * len(env.coordinate_names) : 2] == pytest.approx(env.coordinates(), abs=2e-3)
    assert np.abs(env.coordinates()).max() > 0.2


def test_a_tasks_options_are_keywords() -> None:
    assert sinew.train("human", target=(-2, 1.5), experience=1, out="a.brain")["task"] == "target"
    assert "At(-2.0, 1.5)" in Path("a.brain").read_text()


def test_refusals_and_notes_reach_python(caplog: pytest.LogCaptureFixture) -> None:
    with pytest.raises(sinew.SinewError, match="seconds|experience"):
        sinew.train("hound", out="a.brain")
    with pytest.raises(sinew.SinewError, match="missing.brain"):
        sinew.evaluate("missing.brain")
    with caplog.at_level(logging.WARNING, "sinew"):
        reports = [sinew.train("worm", experience=1, out="a.brain") for _ in range(2)]
    assert reports[1]["kept"] == "a.earlier-1.brain" and "a.earlier-1.brain" in caplog.text


def test_ctrl_c_ends_a_training_with_its_brain_saved() -> None:
    threading.Timer(1, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        sinew.train("hound", seconds=1e6, out="a.brain")
    assert len(sinew.evaluate("a.brain")["starts"]) == 32
