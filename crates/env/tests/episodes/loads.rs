//! Loads and sensors on a body that falls freely.

use glam::Vec3;
use sinew_control::{Actions, Block, Excitations, Spaces};
use sinew_env::task::run::Run;
use sinew_env::{Conditions, Environment, Imu, Shard, Starts, VectorEnv};
use sinew_physics::TICK;

use crate::{environment, step, vector_env};

const POINT: Vec3 = Vec3::new(0.2, 0.1, -0.1);

struct Aloft;

impl Starts for Aloft {
    fn next(&mut self, environment: &Environment, _: usize) -> Conditions {
        let (body, mut frame) = (environment.body(), environment.body().rest_frame());
        frame.coordinates[body.coordinates.iter().position(|it| it.name.ends_with("_ty")).unwrap()] += 20.0;
        Conditions::calm(frame)
    }
}

fn falling_hounds(worlds: usize) -> VectorEnv<Excitations, Aloft> {
    let environment = environment("hound", Run::KIND, "flat");
    let spaces = Spaces { observations: vec![Block::Trunk], actions: Actions::Muscles, hold: 1 };
    let interface = Excitations::new(&environment.plant, &spaces, None, worlds);
    VectorEnv::new(vec![Shard::new(environment, Box::new(interface), Aloft, worlds, 10.0)], None)
}

#[test]
fn a_force_on_any_bone_adds_its_impulse_until_its_world_restarts() {
    let (mut env, force) = (falling_hounds(2), Vec3::new(3.0, 0.0, -4.0));
    let mass = env.shards[0].episodes.environment().body().mass() as f32;
    let level_velocity = |env: &mut VectorEnv<_, _>, world| {
        (0..20).for_each(|_| drop(step(env, |_| 0.0)));
        env.shards[0].episodes.worlds().readings().velocity.lane(world).with_y(0.0)
    };
    env.shards[0].episodes.loads_mut().set_force(1, 3, force, Vec3::ZERO);
    let (pushed, expected) = (level_velocity(&mut env, 1), force * 0.2 / mass);
    assert!(pushed.distance(expected) < 0.01 * expected.length(), "{pushed} is not {expected}");
    assert!(level_velocity(&mut env, 0).length() < 1e-3);
    let mut observations = vec![0.0; 2 * env.shape().observations];
    env.reset(&[false, true], &mut observations);
    assert!(level_velocity(&mut env, 1).length() < 1e-3);
}

#[test]
fn a_force_at_a_point_is_that_force_at_another_with_its_moment() {
    let (mut env, force) = (falling_hounds(3), Vec3::new(10.0, 20.0, 5.0));
    let arm = env.shards[0].episodes.worlds().world_from_bone(0, 0).transform_vector3(POINT);
    let loads = env.shards[0].episodes.loads_mut();
    loads.set_force(0, 0, force, POINT);
    (1..3).for_each(|world| loads.set_force(world, 0, force, Vec3::ZERO));
    loads.set_torque(1, 0, arm.cross(force));
    step(&mut env, |_| 0.0);
    let situation = env.shards[0].episodes.situation();
    let spins = [0, 1, 2].map(|world| situation.plant.root(situation.readings()).spin.lane(world));
    assert!(spins[0].distance(spins[1]) < 1e-3 * spins[0].distance(spins[2]), "{spins:?}");
}

#[test]
fn an_imu_reads_the_derivatives_of_its_own_motion_less_gravity() {
    let mut env = falling_hounds(1);
    let body = env.shards[0].episodes.environment().body().clone();
    env.shards[0].episodes.loads_mut().set_torque(0, 0, Vec3::new(2.0, 8.0, 4.0));
    let sample = |_| {
        step(&mut env, |_| 0.0);
        let shard = &env.shards[0];
        (
            shard.episodes.worlds().world_from_bone(0, 0).transform_point3(POINT),
            shard.read(&Imu::new(&body, 0, POINT), 0),
        )
    };
    let samples: Vec<_> = (0..70).map(sample).collect();
    let ([(a, before), (b, now), (c, after)], gap) = ([64, 66, 68].map(|tick| &samples[tick]), 2.0 * TICK as f32);
    let acceleration = now.world_from_sensor.inverse() * ((a - 2.0 * b + c) / (gap * gap) - body.gravity.as_vec3());
    let spin = (before.world_from_sensor.inverse() * after.world_from_sensor).to_scaled_axis() / (2.0 * gap);
    assert!(
        now.acceleration.distance(acceleration) < 0.05 * acceleration.length(),
        "{} is not {acceleration}",
        now.acceleration
    );
    assert!(now.angular_velocity.distance(spin) < 0.02 * spin.length(), "{} is not {spin}", now.angular_velocity);
}

#[test]
fn an_imu_on_the_ground_reads_gravity() {
    let mut env = vector_env(&[environment("worm", Run::KIND, "flat")], 1, None);
    (0..300).for_each(|_| drop(step(&mut env, |_| 0.0)));
    let reading = env.shards[0].read(&Imu::new(env.shards[0].episodes.environment().body(), 0, Vec3::ZERO), 0);
    let upward = reading.world_from_sensor * reading.acceleration;
    assert!(upward.distance(Vec3::Y * 9.81) < 0.05, "{upward}");
}
