use sinew_control::{Block, Controller};
use sinew_env::{Brain, Rollout, Trajectory};
use sinew_model::body::Spring;
use sinew_model::{Arena, Body};
use sinew_physics::InstructionSet;

fn among_crates() -> Brain {
    Brain::open_for("hound".as_ref(), &Arena::built_in("crates").unwrap()).unwrap()
}

#[test]
fn an_episode_that_is_restarted_has_its_props_back() {
    let brain = among_crates();
    let environment = brain.environment(InstructionSet::fastest());
    let conditions = environment.conditions(0, 0);
    let mut rollout = Rollout::single(environment, &brain.controller, conditions.clone(), 60.0);
    let set_down: Vec<_> = rollout.episodes.props(0).collect();
    (0..600).for_each(|_| rollout.tick());
    assert!(rollout.episodes.props(0).zip(&set_down).any(|(now, then)| now.0.distance(then.0) > 0.3));
    rollout.episodes.restart(vec![(0, conditions)]);
    assert_eq!(rollout.episodes.props(0).collect::<Vec<_>>(), set_down);
}

#[test]
fn an_episode_whose_energy_outruns_its_muscles_earns_nothing() {
    let mut brain = Brain::open("hound".as_ref()).unwrap();
    let mut driven = Body::clone(&brain.scenario.body);
    driven.springs.push(Spring { coordinate: 3, stiffness: 2000.0, rest: 40.0, damping: 0.0 });
    brain.scenario.body = driven.into();
    let outcome = &brain.environment(InstructionSet::fastest()).evaluate(&brain.controller, 0, 1).outcomes[0];
    assert!(outcome.blew_up && !outcome.success && outcome.score <= 0.0 && outcome.distance <= 0.0, "{outcome:?}");
}

#[test]
fn a_saved_episode_opens_with_every_moment() {
    for brain in [among_crates(), Brain::open("human-imu".as_ref()).unwrap()] {
        let environment = brain.environment(InstructionSet::fastest());
        let recorded = Trajectory::record(&environment, &brain.controller, environment.conditions(0, 1));
        let opened = Trajectory::from_bytes(&recorded.to_bytes().unwrap()).unwrap();
        assert_eq!((&opened.scenario, &opened.outcome), (&recorded.scenario, &recorded.outcome));
        assert!(opened.moments == recorded.moments && opened.moments.len() > 500);
    }
}

#[test]
fn a_network_sees_its_tasks_own_blocks_after_all_the_rest() {
    let mut brain = Brain::open("human-target".as_ref()).unwrap();
    let environment = brain.environment(InstructionSet::fastest());
    let (score, added) =
        (environment.evaluate(&brain.controller, 0, 1).score(), Block::Bones.names(&environment.plant).unwrap().len());
    let Controller::Network(_, network) = &mut brain.controller else { panic!("it is a network") };
    network.also_sees = vec![Block::Bones];
    network.means.extend(vec![0.0; added]);
    network.scales.extend(vec![1.0; added]);
    let first = &mut network.layers[0];
    first.weights.extend(vec![0.0; added * first.biases.len()]);
    let text = brain.to_text();
    assert!(text.contains("format: 2"));
    assert_eq!(environment.evaluate(&Brain::parse(&text).unwrap().controller, 0, 1).score(), score);
}
