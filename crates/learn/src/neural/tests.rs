//! Each method on a small problem with a known optimum, and a brain's forward pass against burn's.

use std::collections::BTreeMap;

use rand::RngExt;
use rand_pcg::Pcg64Mcg;
use sinew_control::Network;
use sinew_control::controller::network::{Activation, Drive, Senses};
use sinew_model::random_stream;
use sinew_physics::Lanes;

use super::Settings;
use super::agent::{ActorCritic, Start};
use super::mdp::{Mdp, Shape, Transitions};
use super::net::{Net, normals, random_layers};
use super::reinforcement::agent;
use crate::Method;
use crate::log::Log;

const SHAPE: Shape = Shape { worlds: 64, observations: 1, actions: 1, terms: 0 };
const DISCOUNT: f64 = 0.9;

/// A linear-quadratic regulator: x′ = x + a, and the reward is -(x² + a²). Episodes are cut short after two steps,
/// so a method that took that for a fall would not find the optimum.
struct Regulator {
    states: Vec<f32>,
    steps: usize,
    random: Pcg64Mcg,
}

impl Mdp for Regulator {
    fn observations(&self) -> Vec<f32> {
        self.states.clone()
    }

    fn step(&mut self, actions: &[f32]) -> Transitions {
        let pairs = || self.states.iter().zip(actions);
        let (rewards, reached): (_, Vec<_>) = pairs().map(|(x, a)| (-(x * x + a * a), x + a)).unzip();
        self.steps += 1;
        let is_cut = self.steps.is_multiple_of(2);
        self.states = reached.iter().map(|&x| if is_cut { self.random.random_range(-1.0..1.0) } else { x }).collect();
        Transitions {
            rewards,
            terms: Vec::new(),
            terminated: vec![false; SHAPE.worlds],
            truncated: vec![is_cut; SHAPE.worlds],
            reached,
        }
    }
}

/// The actions at x = -0.7 and 0.7, and what was logged over the last tenth of the rounds.
fn learned(method: Method, rounds: usize, on_off: bool) -> (Vec<f32>, BTreeMap<&'static str, f64>) {
    let (mut settings, mut random) = (Settings::default(), random_stream(1, 0));
    (settings.ppo.discount, settings.sac.discount, settings.ddpg.discount) = (DISCOUNT, DISCOUNT, DISCOUNT);
    (settings.sac.steps, settings.ddpg.steps, settings.sac.entropy, settings.ppo.on_off) = (1, 1, -1.0, on_off);
    let layers = random_layers(&[1, 32, 32, 1], 0.05, &mut random);
    let start =
        Start { shape: SHAPE, layers: &layers, activation: Activation::Relu, is_trained: false, terms: Vec::new() };
    let mut agent = agent(method, &settings, &start, &mut random);
    let mut worlds = Regulator { states: vec![0.0; SHAPE.worlds], steps: 0, random: random_stream(2, 0) };
    let mut log = Log::default();
    (0..rounds - rounds / 10).for_each(|_| agent.round(&mut worlds, &mut random, &mut Log::default()));
    (0..rounds / 10).for_each(|_| agent.round(&mut worlds, &mut random, &mut log));
    (Net::new(&agent.policy(), Activation::Relu).apply(&[-0.7, 0.7]).into_iter().map(f32::tanh).collect(), log.means())
}

/// The value is -P x², where P = 1 + γP / (1 + γP), so P = 1.5884. The best action is -(P - 1) x.
#[test]
fn each_method_finds_the_optimal_regulator() {
    for (method, rounds) in [(Method::Ddpg, 2500), (Method::Sac, 2500), (Method::Ppo, 150)] {
        let (actions, logged) = learned(method, rounds, false);
        let best = 0.5884 * 0.7;
        assert!((actions[0] - best).abs() < 0.04 && (actions[1] + best).abs() < 0.04, "{method}: {actions:?}");

        // The mean of x² is 1/3 at a start, and a sixth of that a step later, so the value is about -0.31, less what exploring costs.
        assert!(
            method.metrics().iter().all(|metric| logged[metric].is_finite()) && logged.len() == method.metrics().len()
        );
        assert!((-1.2..-0.25).contains(&logged["value"]) && logged["critic_loss"] < 0.05, "{method}: {logged:?}");
        assert!(method != Method::Sac || (logged["entropy"] + 1.0).abs() < 0.3, "{logged:?}");
    }
}

#[test]
fn with_switches_ppo_pushes_towards_the_middle() {
    let (actions, _) = learned(Method::Ppo, 40, true);
    assert!(actions[0] > 0.9 && actions[1] < -0.9, "{actions:?}");
}

#[test]
fn a_brain_decides_as_burn_does() {
    let mut random = random_stream(3, 0);
    for activation in [Activation::Relu, Activation::Tanh, Activation::Elu] {
        let mut layers = random_layers(&[7, 20, 12, 5], 1.0, &mut random);
        layers.iter_mut().for_each(|layer| layer.biases = normals(layer.biases.len(), &mut random));
        let (inputs, net) = (normals(7, &mut random), Net::new(&layers, activation));
        let (drive, senses) = (Drive::Muscles, Senses::Joints);
        let brain = Network {
            hold: 1,
            senses,
            sees_field: false,
            also_sees: Vec::new(),
            drive,
            means: vec![],
            scales: vec![],
            activation,
            layers: net.layers(5),
        };
        let ours = brain.decide(inputs.iter().copied().map(Lanes::splat).collect());
        assert!(
            ours.len() == 5
                && ours.iter().zip(net.apply(&inputs)).all(|(ours, burns)| (ours[0] - burns.tanh()).abs() < 1e-5)
        );
    }
}

#[test]
fn adding_or_removing_a_term_leaves_the_other_outputs_unchanged() {
    let mut random = random_stream(4, 0);
    let net = Net::new(&random_layers(&[5, 16, 3], 1.0, &mut random), Activation::Relu);
    let (mut nets, inputs) = (ActorCritic::new(net.clone(), vec![net], 0.0, false), normals(5, &mut random));
    nets.terms = ["speed", "effort", "entropy"].map(String::from).into();
    let before = nets.critics[0].net.apply(&inputs);
    nets.set_terms(&["effort", "pelvis yaw", "entropy"].map(String::from));
    for critic in [&nets.critics[0].net, &nets.critics[0].target] {
        assert_eq!(critic.apply(&inputs), [before[1], 0.0, before[2]]);
    }
    assert!(before.iter().all(|value| value.abs() > 0.01));
}
