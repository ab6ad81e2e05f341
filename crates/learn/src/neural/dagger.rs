//! Copies a gait into a network by DAgger (Ross et al. 2011). First the gait runs. Then the network does, and the
//! gait says what it would have done, so that the network also learns to recover from its own mistakes.

use std::sync::Arc;

use rand::RngExt;
use rand_pcg::Pcg64Mcg;
use sinew_control::{Layer, Network, Rhythm};
use sinew_env::Environment;

use super::initialise::idle;
use super::mdp::{Mdp, Shape};
use super::net::{Net, gather, normals, shard_rows};
use super::settings::Settings;
use super::trainable::{Trainable, descend};
use super::training_env::TrainingEnv;
use crate::log::Log;

const ROUNDS: usize = 24;
/// In this many of them, the gait itself runs.
const SHOWN_ROUNDS: usize = 4;
const WORLDS: usize = 64;
const STEPS: usize = 50;
const UPDATES: usize = 100;
const BATCH: usize = 256;
const FIRST_RATE: f64 = 5e-3;
const NOISE: f32 = 0.05;

pub struct Dagger {
    /// Run by the gait, and by the network.
    envs: [TrainingEnv; 2],
    idle: f32,
    student: Trainable,
    observations: Vec<f32>,
    labels: Vec<f32>,
    rounds: usize,
}

impl Dagger {
    pub fn new(
        environment: &Arc<Environment>,
        gait: &Rhythm,
        rhythm: &Rhythm,
        network: &Network,
        settings: &Settings,
        random: &mut Pcg64Mcg,
    ) -> Self {
        let envs = [gait, rhythm].map(|runner| {
            TrainingEnv::new(environment, runner, network, settings, WORLDS, random.random()).watched_by(gait)
        });
        let student = Trainable::new(Net::new(&network.layers, network.activation));
        Self { envs, idle: idle(&network.drive), student, observations: Vec::new(), labels: Vec::new(), rounds: 0 }
    }

    /// Returns whether the copy is finished.
    pub fn round(&mut self, random: &mut Pcg64Mcg, log: &mut Log) -> bool {
        let is_shown = self.rounds < SHOWN_ROUNDS;
        let env = &mut self.envs[usize::from(!is_shown)];
        let Shape { worlds, observations: observation_count, actions: action_count, .. } = env.shape();
        for _ in 0..STEPS {
            let observations = env.observations();
            let own = || self.student.net.apply(&observations).into_iter().map(f32::tanh).collect();
            let actions: Vec<f32> = if is_shown { vec![self.idle; worlds * action_count] } else { own() };
            let noisy =
                actions.iter().zip(normals(actions.len(), random)).map(|(action, normal)| action + NOISE * normal);
            env.step(&noisy.collect::<Vec<_>>());
            self.observations.extend(observations);
            self.labels.extend(env.labels().into_iter().map(|action| action.clamp(-1.0, 1.0)));
        }
        let (count, rate) = (self.labels.len() / action_count, FIRST_RATE * (1.0 - self.rounds as f64 / ROUNDS as f64));
        for _ in 0..UPDATES {
            let batch: Vec<_> = (0..BATCH).map(|_| random.random_range(0..count)).collect();
            let (loss, _) = descend(
                &mut [&mut self.student],
                rate,
                &batch.chunks(shard_rows(BATCH)).collect::<Vec<_>>(),
                |nets, places| {
                    let actions = nets[0].forward(gather(&self.observations, observation_count, places)).tanh();
                    ((actions - gather(&self.labels, action_count, places)).square().mean(), [])
                },
            );
            log.note("actor_loss", loss);
        }
        self.rounds += 1;
        self.rounds == ROUNDS
    }

    /// A rough copy is there to be watched long before the fine one.
    pub fn is_worth_a_test(&self) -> bool {
        self.rounds.is_multiple_of(2 * SHOWN_ROUNDS)
    }

    pub fn policy(&self) -> Vec<Layer> {
        self.student.net.layers(self.envs[0].shape().actions)
    }

    pub fn simulated_seconds(&self) -> f64 {
        self.envs.iter().map(|env| env.simulated_seconds).sum()
    }
}
