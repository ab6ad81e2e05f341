use sinew_control::Interface;
use sinew_env::shaping::{EpisodeSettings, Shaping};
use sinew_env::task::TaskSettings;
use sinew_env::task::target::Target;
use sinew_env::{Brain, Starts, Trial, VectorEnv};
use sinew_model::knob;
use sinew_physics::InstructionSet;

use crate::{environment, step, vector_env};

/// Of one world that is given no action, until its episode ends.
fn rewards(env: &mut VectorEnv<impl Interface + ?Sized, impl Starts>) -> Vec<f64> {
    let mut rewards = Vec::new();
    loop {
        let stepped = step(env, |_| 0.0);
        rewards.push(stepped.rewards[0].into());
        if stepped.have_ended[0] {
            return rewards;
        }
    }
}

#[test]
fn a_brain_under_no_actions_earns_the_score_of_its_evaluation() {
    let brain = Brain::open("human-target".as_ref()).unwrap();
    let environment = brain.environment(InstructionSet::fastest());
    let score = environment.evaluate(&brain.controller, 0, 2).outcomes[1].score;
    let earned: f64 = rewards(&mut vector_env(&[environment], 1, Some(&brain.controller))).iter().sum();
    assert!(score > 180.0 && (earned - score).abs() < 1e-3, "{earned} is not {score}");
}

#[test]
fn a_trial_ends_alike_whether_it_is_stepped_or_run_whole() {
    let brain = Brain::open("human-target".as_ref()).unwrap();
    let environment = brain.environment(InstructionSet::fastest());
    let trial = Trial { controller: brain.controller.into(), conditions: environment.conditions(0, 1).into() };
    let mut env = VectorEnv::of_trials(&[environment], &[trial], 10.0);
    let earned: f64 = rewards(&mut env).iter().sum();
    let stepped = env.shards[0].episodes.outcome(0).unwrap().clone();
    assert!(earned > 180.0 && (earned - stepped.score).abs() < 1e-3, "{earned} is not {}", stepped.score);
    env.reset(&[true], &mut []);
    assert_eq!(env.run_to_end(), [stepped]);
}

#[test]
fn a_fall_costs_a_learner_the_same_whatever_the_weights_are() {
    let environments = [environment("human", Target::KIND, "flat")];
    for gait in [0.0, 0.2, 1.0] {
        let earned = |fall_cost| {
            let mut tasks = TaskSettings::default();
            knob::change(tasks.knobs(&[Target::KIND]), &format!("(rewards: (gait: {gait}))")).unwrap();
            let terms = environments[0].task().shaped_terms(&tasks, false);
            let shaping =
                Shaping { settings: EpisodeSettings { fall_cost, ..EpisodeSettings::default() }, tasks, terms };
            rewards(&mut VectorEnv::new(vector_env(&environments, 1, None).shards, Some(shaping))).iter().sum::<f64>()
        };
        let cost = earned(0.0) - earned(3.0);
        assert!((cost - 0.3).abs() < 1e-5, "with a weight of {gait}, it costs {cost}");
    }
}
