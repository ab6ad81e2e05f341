//! Episodes, and the vector environment.

mod loads;
mod rewards;
mod rollouts;
mod vectors;

use std::sync::Arc;

use rand::RngExt;
use sinew_control::{Controller, Interface, Spaces};
use sinew_env::{Buffers, Environment, Scenario, Shape, Starts, TaskKind, VectorEnv};
use sinew_model::{Arena, BodySource, random_stream};
use sinew_physics::InstructionSet;

fn environment(body: &str, task: TaskKind, arena: &str) -> Arc<Environment> {
    let (source, body) = BodySource::open(body.as_ref()).unwrap();
    let scenario = Scenario::new(source, body.into(), task, Arena::built_in(arena).unwrap());
    scenario.refitted().unwrap().compile(InstructionSet::fastest()).unwrap()
}

/// With the task's own observations and actions, at every tick.
fn vector_env(environments: &[Arc<Environment>], worlds: usize, underneath: Option<&Controller>) -> VectorEnv {
    let task = environments[0].task();
    let spaces = Spaces { observations: task.observations(), actions: task.actions(), hold: 1 };
    VectorEnv::with_excitations(environments, worlds, &spaces, underneath).unwrap()
}

#[derive(Debug, PartialEq)]
struct Stepped {
    observations: Vec<f32>,
    rewards: Vec<f32>,
    have_ended: Vec<bool>,
}

/// `action` is given each world's number, and gives each of its actions in turn.
fn step(env: &mut VectorEnv<impl Interface + ?Sized, impl Starts>, mut action: impl FnMut(usize) -> f32) -> Stepped {
    let Shape { worlds, observations, actions, terms } = env.shape();
    let (mut observations, mut rewards) = (vec![0.0; worlds * observations], vec![0.0; worlds]);
    let (mut terminated, mut truncated) = (vec![false; worlds], vec![false; worlds]);
    let out = Buffers {
        observations: &mut observations,
        rewards: &mut rewards,
        terms: &mut vec![0.0; worlds * terms],
        terminated: &mut terminated,
        truncated: &mut truncated,
    };
    env.step(&Vec::from_iter((0..worlds * actions).map(|place| action(place / actions))), out);
    Stepped { observations, rewards, have_ended: terminated.iter().zip(truncated).map(|(a, b)| a | b).collect() }
}

/// Random actions of up to `strength`, with each world reset as it ends. A world's depend on its number alone.
fn flail(env: &mut VectorEnv, steps: usize, strength: f32) -> Vec<Stepped> {
    let mut randoms = Vec::from_iter((0..env.shape().worlds as u64).map(|world| random_stream(7, world)));
    let flail = |_| {
        let mut stepped = step(env, |world| strength * randoms[world].random::<f32>());
        env.reset(&stepped.have_ended, &mut stepped.observations);
        stepped
    };
    (0..steps).map(flail).collect()
}

#[test]
fn the_manual_shows_a_whole_task_as_it_is() {
    assert!(include_str!("../../../../docs/architecture.md").contains(include_str!("../../src/task/stand.rs")));
}
