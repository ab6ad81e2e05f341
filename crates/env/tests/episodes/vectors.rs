use glam::DVec3;
use sinew_control::{Block, Spaces};
use sinew_env::task::run::Run;
use sinew_env::task::target::Target;
use sinew_env::{Brain, TaskKind, VectorEnv};
use sinew_model::Arena;
use sinew_model::arena::Terrain;
use sinew_physics::InstructionSet;

use crate::{Stepped, environment, flail, vector_env};

fn of_world(steps: &[Stepped], world: usize) -> Vec<(&[f32], f32)> {
    let width = steps[0].observations.len() / steps[0].rewards.len();
    steps.iter().map(|step| (&step.observations[world * width..][..width], step.rewards[world])).collect()
}

#[test]
fn a_world_owes_nothing_to_its_neighbours_or_to_the_threads() {
    for &task in TaskKind::ALL {
        let environments = [environment(task.usual().usual_body(), task, "flat")];
        let run = |worlds, threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| flail(&mut vector_env(&environments, worlds, None), 150, 1.0))
        };
        let (alone, among_others) = (run(1, 1), run(35, 1));
        assert!(of_world(&alone, 0) == of_world(&among_others, 0), "{task}");
        assert!(of_world(&alone, 0) != of_world(&among_others, 1), "{task}");
        assert!(among_others == run(35, 3), "{task}");
    }
}

#[test]
fn each_batch_of_worlds_may_have_its_own_ground() {
    let flat = environment("hound", Run::KIND, "flat");
    let hills = flat.with_terrain(vec![Terrain::hills([DVec3::new(-2.0, 0.0, -2.0), DVec3::new(2.0, 0.05, 2.0)], 5)]);
    let run = |environments: &[_]| flail(&mut vector_env(environments, 2, None), 50, 0.5);
    let (mixed, level, rough) = (run(&[flat.clone(), hills.clone()]), run(&[flat]), run(&[hills]));
    assert!(of_world(&mixed, 0) == of_world(&level, 0) && of_world(&mixed, 1) == of_world(&rough, 1));
    assert!(of_world(&mixed, 1) != of_world(&level, 1));
}

#[test]
fn a_restored_state_goes_on_with_the_same_bits() {
    let crates = Arena::built_in("crates").unwrap();
    for (name, arena) in [("hound", &crates), ("human", &Arena::flat()), ("human-imu", &Arena::flat())] {
        let brain = Brain::open_for(name.as_ref(), arena).unwrap();
        let environments = [brain.environment(InstructionSet::fastest())];
        let [mut first, mut second] = [(); 2].map(|()| vector_env(&environments, 2, Some(&brain.controller)));
        flail(&mut first, 401, 0.02);
        second.restore(1, &first.save(1)).unwrap();
        assert!(flail(&mut first, 250, 0.3) == flail(&mut second, 250, 0.3), "{name}");
        assert!(second.restore(2, &first.save(1)).is_err());
    }
}

#[test]
fn every_observation_has_a_name() {
    let environments =
        [environment("human", Target::KIND, "flat"), environment("human", "imitate".parse().unwrap(), "lab-ramp")];
    for &block in Block::ALL {
        let environment = environments.iter().find(|environment| block.names(&environment.plant).is_ok()).unwrap();
        let spaces = Spaces { observations: vec![block], actions: environment.task().actions(), hold: 1 };
        let env = VectorEnv::with_excitations(std::slice::from_ref(environment), 1, &spaces, None).unwrap();
        assert_eq!(env.shape().observations, block.names(&environment.plant).unwrap().len(), "{block:?}");
    }
}
