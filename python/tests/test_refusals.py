"""Bad input raises an exception that names the cause, and changes nothing."""

from collections.abc import Callable
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest

import sinew


@pytest.mark.parametrize(
    ("name", "options", "words"),
    [
        ("Run", {"body": "hund"}, "hund.*hound"),
        ("Run", {"body": "missing.creature.ron"}, "missing.creature.ron"),
        ("Run", {"arena": "moon"}, "moon"),
        ("Target", {"body": "hound"}, "human"),
        ("Run", {"dt": 0.015}, "multiple of 0.01"),
        ("Run", {"dt": float("nan")}, "dt"),
        ("Run", {"speed": 1}, "walk"),
        ("Run", {"threads": 0}, "threads"),
        ("Run", {"observations": ["smell"]}, "smell.*joints"),
        ("Run", {"observations": ["field"]}, "target"),
        ("Run", {"brain": "human"}, "Walk-v0"),
        ("Walk", {"brain": "human", "body": "worm"}, "brain"),
        ("Run", {"num_envs": 0}, "for 'num_envs'"),
        ("Run", {"num_envs": 10**9}, "65536"),
    ],
)
def test_a_wrong_option(name: str, options: dict[str, object], words: str) -> None:
    with pytest.raises(sinew.SinewError, match=words):
        gym.make_vec(f"sinew/{name}-v0", **options)


def test_an_unknown_keyword_is_a_type_error() -> None:
    with pytest.raises(TypeError, match="bdy.*body"):
        gym.make("sinew/Run-v0", bdy="hound")


def with_nan(env: sinew.VectorEnv) -> np.ndarray:
    actions = np.zeros((3, 22))
    actions[2, env.action_names.index("soleus_l")] = np.nan
    return actions


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda env: env.step(np.zeros((3, 21))), r"\(3, 21\).*\(3, 22\)"),
        (lambda env: env.step(np.zeros(66)), r"\(66,\)"),
        (lambda env: env.step(with_nan(env)), "soleus_l in world 2 is NaN"),
        (lambda env: env.step(np.full((3, 22), np.inf)), "finite"),
        (lambda env: env.coordinates("knee"), "knee_angle_r"),
        (lambda env: env.imu("tail"), "pelvis"),
        (lambda env: env.set_torque("knee_angle_r", [1, 2]), "shape"),
        (lambda env: env.set_torque("knee_angle_r", [1, 2, np.nan]), "world 2"),
        (lambda env: env.set_torque("hip_rotation_r", 1), "locked"),
        (lambda env: env.set_force("pelvis", [1, 0, 0], at=(np.nan, 0, 0)), "finite"),
        (lambda env: env.set_state(env.get_state()[:-9]), "cut short"),
        (lambda env: env.set_state(sinew.VectorEnv("run", 3).get_state()), "another body"),
        (lambda env: env.reset(seed=[1, 2]), "one for each world"),
        (lambda env: env.reset(options={"start": -1}), "start is -1"),
        (lambda env: env.reset(options={"strat": 1}), "strat"),
        (lambda env: env.save_episode("a.episode", world=1), "record=2"),
        (lambda env: env.save_episode("a.txt"), ".episode"),
    ],
)
def test_a_wrong_call_leaves_the_worlds_as_they_were(call: Callable[[sinew.VectorEnv], object], words: str) -> None:
    env = sinew.VectorEnv("run", 3, body="human")
    env.reset(seed=0)
    state = env.get_state()
    with pytest.raises(sinew.SinewError, match=words):
        call(env)
    assert env.get_state() == state


def test_a_world_that_blows_up_ends_with_finite_numbers_and_spares_the_others() -> None:
    def run(force: float) -> list[tuple[np.ndarray, ...]]:
        env = sinew.VectorEnv("run", 2, body="human")
        env.reset(seed=0)
        env.set_force("toes_r", [[0, 0, 0], [force, 0, 0]])
        steps = [env.step(np.zeros((2, 22))) for _ in range(5)]
        assert np.isfinite(env.velocity()).all() and np.isfinite(env.imu("torso").acceleration).all()
        return steps

    for calm, wild in zip(run(0), steps := run(3e38), strict=True):
        assert np.isfinite(wild[0]).all() and np.isfinite(wild[1]).all() and (calm[0][0] == wild[0][0]).all()
    assert steps[0][2][1] and steps[0][4]["blew_up"][1]


def test_an_episode_does_not_cost_a_users_table() -> None:
    Path("a.csv").write_text("my,own\n1,2\n")
    sinew.Env().save_episode("a.csv")
    assert Path("a.earlier-1.csv").read_text() == "my,own\n1,2\n"
