"""Readings and loads, against mechanics."""

import numpy as np
import pytest

import sinew

GRAVITY = np.array([0, -9.80665, 0])


def test_a_reading_has_an_axis_for_the_worlds_the_names_and_a_vector() -> None:
    one, many = sinew.Env("walk", body="human"), sinew.VectorEnv("walk", 17, body="human")
    for env, worlds in ((one, ()), (many, (17,))):
        env.reset(seed=0)
        assert env.coordinates().shape == (*worlds, len(env.coordinate_names))
        assert env.speeds("knee_angle_r").shape == env.time().shape == worlds
        assert env.activations(["soleus_r"]).shape == (*worlds, 1)
        assert env.ground_forces().shape == (*worlds, 2, 3)
        assert env.orientations("pelvis").shape == env.imu("torso").orientation.shape == (*worlds, 4)
        assert env.reward_terms().shape == (*worlds, 0)
    np.testing.assert_equal(many.positions()[0], one.positions())
    knee = one.coordinate_names.index("knee_angle_l")
    np.testing.assert_equal(many.coordinates("knee_angle_l"), many.coordinates()[:, knee])


def test_over_a_walk_the_ground_bears_the_weight_and_an_imu_reads_gravity() -> None:
    env, forces, accelerations = sinew.Env("walk", brain="human"), [], []
    env.reset(seed=0)
    for _ in range(900):
        env.step(np.zeros(22))
        forces.append(env.ground_forces().sum(axis=0))
        accelerations.append(env.imu("torso", at=(0, 0.3, 0)).acceleration)
    assert np.mean(forces, axis=0) / env.mass == pytest.approx(-GRAVITY, abs=0.15)
    assert np.linalg.norm(np.mean(accelerations, axis=0)) == pytest.approx(9.81, abs=0.15)
    assert env.time() == pytest.approx(9) and env.centre_of_mass()[0] == pytest.approx(9 * 1.3, rel=0.05)


@pytest.mark.parametrize("name", ["hound", "beetle", "giraffe", "raptor"])
def test_the_ground_gives_a_runner_its_momentum(name: str) -> None:
    env, gained = sinew.VectorEnv("run", 16, brain=name), 0
    env.reset(seed=0)
    before = env.velocity()
    for _ in range(round(8 / env.dt)):
        env.step(np.zeros(env.action_space.shape))
        gained += (env.ground_forces().sum(axis=1) / env.mass + GRAVITY) * env.dt
    # A step of the environment samples only the last of the engine's.
    error = (gained - (env.velocity() - before)).mean(axis=0) / 8
    assert np.linalg.norm(error) < 0.03 * 9.8, error


def test_in_the_air_only_a_force_from_outside_moves_the_centre_of_mass() -> None:
    env, lift = sinew.VectorEnv("stand", 3, "Disabled", body="human"), np.array([0, 15, 0])
    env.reset(seed=[0, 0, 0])

    def run(steps: int) -> np.ndarray:
        for _ in range(steps):
            env.step(np.zeros((3, 22)))
        return env.velocity()

    env.set_force("pelvis", env.mass * lift)
    before = run(30)
    assert not env.ground_forces().any()
    env.set_force("torso", [[0, 0, 0], [40, 0, 0], [0, 0, 0]], at=(0, 0.2, 0))
    env.set_torque("knee_angle_r", [0, 0, -15])
    expected = 0.1 * (lift + GRAVITY + np.array([[0, 0, 0], [40, 0, 0], [0, 0, 0]]) / env.mass)
    assert run(10) - before == pytest.approx(expected, abs=5e-3)
    knees = env.coordinates("knee_angle_r")
    assert knees[2] < knees[0] - 0.1


def test_a_reset_takes_the_loads_off() -> None:
    def after_a_step(is_loaded: bool) -> np.ndarray:
        env = sinew.Env("run", body="human")
        if is_loaded:
            env.set_torque("hip_flexion_r", 50)
            env.set_moment("torso", [0, 50, 0])
        env.reset(seed=0)
        return env.step(np.zeros(22))[0]

    np.testing.assert_equal(after_a_step(True), after_a_step(False))
