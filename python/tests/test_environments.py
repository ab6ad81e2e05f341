import copy
import multiprocessing
import pickle
import threading
import time
from pathlib import Path
from typing import Any

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import sinew

NAMES = list(sinew.ENVIRONMENTS.values())


def flail(env: gym.vector.VectorEnv, steps: int) -> bytes:
    """Every bit that comes of random actions."""
    random, seen = np.random.default_rng(0), []
    for _ in range(steps):
        seen += env.step(random.random(env.action_space.shape))[:4]
    return b"".join(part.tobytes() for part in seen)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", NAMES)
def test_gymnasiums_checker_passes(name: str) -> None:
    check_env(gym.make(name).unwrapped)
    check_env(gym.make(name, body="human-planar", arena="ramp", dt=0.03).unwrapped)


@pytest.mark.parametrize("name", NAMES)
def test_a_seed_gives_the_same_bits_on_any_threads(name: str) -> None:
    def run(threads: int, seed: int) -> bytes:
        env = gym.make_vec(name, num_envs=50, threads=threads)
        return env.reset(seed=seed)[0].tobytes() + flail(env, 150)

    assert run(1, 3) == run(2, 3) == run(5, 3) != run(2, 4)


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
def test_a_vector_is_what_gymnasium_makes_of_single_worlds(mode: str) -> None:
    ours = gym.make_vec("sinew/Target-v0", num_envs=3, autoreset_mode=mode)
    theirs = gym.make_vec("sinew/Target-v0", 3, vectorization_mode="sync", vector_kwargs={"autoreset_mode": mode})
    np.testing.assert_equal(ours.reset(seed=5), theirs.reset(seed=5))
    random, ends = np.random.default_rng(0), 0
    for _ in range(300):
        actions = random.random((3, 22), dtype=np.float32)
        stepped = ours.step(actions)
        np.testing.assert_equal(_listed(stepped), _listed(theirs.step(actions)))
        ends += stepped[2].sum()
    assert ends > 5


def _listed(stepped: tuple[Any, ...]) -> tuple[Any, ...]:
    return (*stepped[:4], {key: list(value) if key == "final_obs" else value for key, value in stepped[4].items()})


def test_target_is_learn_to_move() -> None:
    env = gym.make("sinew/Target-v0", body="human")
    observation, _ = env.reset(seed=0)
    assert (observation.shape, observation.dtype, env.unwrapped.dt) == ((339,), np.float32, 0.01)
    assert env.action_space == gym.spaces.Box(0, 1, (22,))
    assert env.step(np.zeros(22))[1] == pytest.approx(0.1)
    assert observation[env.unwrapped.observation_names.index("pelvis/height")] == pytest.approx(0.94, abs=0.03)


def test_the_end_of_time_is_told_apart_from_a_fall() -> None:
    def end(seconds: float) -> tuple[bool, bool, bool]:
        env, info = sinew.Env("stand", body="human", seconds=seconds), {}
        env.reset(seed=0)
        while not info:
            _, _, terminated, truncated, info = env.step(np.zeros(22))
        return terminated, truncated, info["fell"]

    assert end(0.1) == (False, True, False)
    assert end(10) == (True, False, True)


@pytest.mark.parametrize("options", [{"arena": "crates", "brain": "hound"}, {"body": "human", "shoves": 0.2}])
def test_a_restored_state_goes_on_with_the_same_bits(options: dict[str, object]) -> None:
    env = gym.make_vec("sinew/Run-v0", num_envs=18, **options)
    env.reset(seed=1)
    flail(env, 77)
    env.set_force(env.bone_names[0], [5, 0, 0])
    state, observations = env.get_state(), env.observe()
    copies = [pickle.loads(pickle.dumps(env)), copy.deepcopy(env), gym.make_vec("sinew/Run-v0", 18, **options)]
    future = flail(env, 200)
    for restored in (env, copies[2]):
        restored.set_state(state)
        np.testing.assert_equal(restored.observe(), observations)
    assert [flail(each, 200) == future for each in (env, *copies)] == [True] * 4


class Thrifty(sinew.Env):
    def step(self, action: np.ndarray) -> tuple[Any, ...]:
        observation, _, *rest = super().step(action)
        return observation, -self.activations().sum(), *rest


def test_a_copy_keeps_its_class_and_needs_no_file() -> None:
    Path("weak.human.ron").write_text('Human(format: 1, base: Walker, muscles: [("soleus_r", 0.5)])')
    env = Thrifty("imitate", body="weak.human.ron", arena="lab-ramp")
    Path("weak.human.ron").unlink()
    np.testing.assert_equal(pickle.loads(pickle.dumps(env)).step(np.ones(22)), env.step(np.ones(22)))


def test_each_world_has_a_seed_of_its_own() -> None:
    def first(seed: object) -> bytes:
        observations = sinew.VectorEnv("run", 2).reset(seed=seed)[0]
        assert (observations[0] != observations[1]).any()
        return observations.tobytes()

    assert first(3) == first(np.int64(3)) == first([3, 4]) == first(np.arange(3, 5))
    assert first(None) != first(None) and first([None, None]) != first([None, None])


def test_shoves_go_on_to_the_end_of_a_long_episode() -> None:
    env, speeds = sinew.Env("stand", body="worm", shoves=0.3, seconds=20, dt=0.1), []
    env.reset(seed=0)
    for _ in range(200):
        env.step(np.zeros(env.action_space.shape))
        speeds.append(np.linalg.norm(env.velocity()))
    assert max(speeds[150:]) > 0.1


def test_after_a_restore_the_episode_that_is_saved_is_the_restored_one() -> None:
    env, other = sinew.Env(), sinew.Env()
    env.step(np.zeros(16))
    env.reset(seed=0)
    other.step(np.zeros(16))
    env.set_state(other.get_state())
    env.save_episode("a.csv")
    assert len(Path("a.csv").read_text().splitlines()) == 2


def test_the_worlds_are_shared_among_arenas() -> None:
    def run(arena: object) -> np.ndarray:
        env = sinew.VectorEnv("run", 2, brain="raptor", arena=arena)
        env.reset(seed=0)
        for _ in range(500):
            env.step(np.zeros(env.action_space.shape))
        return env.centre_of_mass()

    mixed, level = run(["flat", "hills"]), run("flat")
    assert (mixed[0] == level[0]).all() and (mixed[1] != level[1]).all()


def test_a_brain_underneath_scores_what_its_evaluation_does() -> None:
    env = sinew.VectorEnv("target", 4, brain="human-target", dt=0.01, autoreset_mode="Disabled")
    env.reset(seed=[0] * 4, options={"start": range(4)})
    returns = sum(env.step(np.zeros((4, 22)))[1].astype(np.float64) for _ in range(1000))
    assert returns == pytest.approx([start["score"] for start in sinew.evaluate("human-target", starts=4)["starts"]])


def test_other_threads_run_during_a_step() -> None:
    env = sinew.VectorEnv("run", 512, dt=1.0, threads=1)
    env.reset(seed=0)
    stepping, turns = threading.Thread(target=env.step, args=[np.zeros(env.action_space.shape)]), 0
    stepping.start()
    while stepping.is_alive():
        time.sleep(0.001)
        turns += 1
    assert turns > 10


def test_an_environment_works_after_a_fork() -> None:
    env, context = sinew.VectorEnv("run", 40), multiprocessing.get_context("fork")
    env.reset(seed=0)
    child = context.Process(target=lambda: Path("bits").write_bytes(flail(env, 5)), daemon=True)
    child.start()
    child.join(60)
    assert Path("bits").read_bytes() == flail(env, 5)


def test_an_episode_is_saved_whole_even_after_its_world_was_reset() -> None:
    env = sinew.VectorEnv("run", 20, body="human", record=20, autoreset_mode="SameStep")
    env.reset(seed=0)
    while not (stepped := env.step(np.zeros((20, 22))))[2][17]:
        pass
    for name in ("a.episode", "a.sto", "a.csv"):
        env.save_episode(name, world=17)
    seconds = stepped[4]["final_info"]["seconds"][17]
    assert sinew.inspect("a.episode")["seconds"] == pytest.approx(seconds)
    assert len(np.loadtxt("a.csv", delimiter=",", skiprows=1)) == round(seconds * 100) + 1
