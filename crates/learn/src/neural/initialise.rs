//! A new network for a body: its shape, the rhythm under it, and the statistics of what it will see.

use std::sync::Arc;

use rand::RngExt;
use rand_pcg::Pcg64Mcg;
use sinew_control::controller::network::{Activation, Drive, Senses};
use sinew_control::feedback::FEATURES;
use sinew_control::{Network, Rhythm};
use sinew_env::Environment;
use sinew_physics::TICK;

use super::Settings;
use super::mdp::Mdp;
use super::net::{normals, random_layers};
use super::settings::NetworkSettings;
use super::training_env::TrainingEnv;
use crate::evolution::template;
use crate::layout::Layout;

/// The worlds and steps from which the statistics come. They then stay as they are, so that what a critic or a
/// replay buffer has learned goes on meaning the same.
const SURVEY: [usize; 2] = [64, 80];
/// An observation that hardly varied in the survey may yet, once the body moves well. In the body's units.
const LEAST_DEVIATION: f32 = 0.2;
/// A copy can go this far beyond the mean and deviation of its gait's targets: a factor, and a number of deviations.
const HEADROOM: [f32; 2] = [1.15, 2.0];

pub struct Initial {
    pub rhythm: Rhythm,
    pub network: Network,
    pub simulated_seconds: f64,
}

/// With a `gait`, it is made ready to copy that: it has its clock and reflexes, and sees what it saw.
pub fn initialise(
    environment: &Arc<Environment>,
    settings: &Settings,
    has_switches: bool,
    gait: Option<&Rhythm>,
    random: &mut Pcg64Mcg,
) -> Initial {
    let (own, plant) = (&settings.network, &environment.plant);
    let (layout, has_field) = (Layout::new(plant), plant.guidance.has_field);
    let mut rhythm = gait.cloned().unwrap_or_else(|| Rhythm { tempo: own.tempo as f32, ..template(plant, &layout) });
    let reaches: Vec<_> = layout.joints.iter().map(|joint| (own.reach * joint.reach) as f32).collect();
    let drive = match (has_switches, own.drives_muscles) {
        (true, _) => Drive::Switches,
        (_, true) if has_field => Drive::Groups,
        (_, true) => Drive::Muscles,
        _ => Drive::Postures(reaches),
    };
    for reflex in &mut rhythm.reflexes {
        reflex.weights = [0.0; FEATURES];
        if !matches!(drive, Drive::Postures(_)) {
            (reflex.stiffness, reflex.damping, rhythm.tone) = (0.0, 0.0, 0.0);
        }
    }
    let mut network = Network {
        hold: (own.interval * plant.scale.time / TICK / f64::from(rhythm.period)).round().clamp(1.0, 100.0) as u32,
        senses: senses(own, has_field, &drive),
        sees_field: false,
        also_sees: environment
            .task()
            .observations()
            .into_iter()
            .filter(|block| !Senses::BLOCKS.contains(block))
            .collect(),
        drive,
        means: Vec::new(),
        scales: Vec::new(),
        activation: match (own.uses_tanh, own.uses_elu) {
            (true, _) => Activation::Tanh,
            (_, true) => Activation::Elu,
            _ => Activation::Relu,
        },
        layers: Vec::new(),
    };
    let counts = network.observation_count(&rhythm, plant).and_then(|seen| Ok((seen, network.action_count(plant)?)));
    let (seen, actions) = counts.expect("its senses and its drive were chosen for this plant");
    (network.means, network.scales) = (vec![0.0; seen], vec![1.0; seen]);
    let simulated_seconds =
        survey(environment, settings, gait.unwrap_or(&rhythm), gait.is_some(), &mut network, random);

    let width = if own.width == 0 { (6 * actions).next_multiple_of(32).clamp(64, 256) } else { own.width };
    let widths: Vec<_> = [seen].into_iter().chain(vec![width; own.depth]).chain([actions]).collect();
    network.layers = random_layers(&widths, 0.05, random);
    Initial { rhythm, network, simulated_seconds }
}

fn senses(settings: &NetworkSettings, has_field: bool, drive: &Drive) -> Senses {
    if settings.senses_bones {
        Senses::Bones
    } else if !has_field {
        Senses::Joints
    } else if settings.senses_environment || !matches!(drive, Drive::Postures(_)) {
        Senses::Environment
    } else {
        Senses::Guided
    }
}

/// The actions that add nothing to a gait.
pub fn idle(drive: &Drive) -> f32 {
    if matches!(drive, Drive::Postures(_)) { 0.0 } else { -1.0 }
}

/// Runs the gait, or with none flails, and sets the statistics. Returns the simulated seconds.
fn survey(
    environment: &Arc<Environment>,
    settings: &Settings,
    rhythm: &Rhythm,
    is_gait: bool,
    network: &mut Network,
    random: &mut Pcg64Mcg,
) -> f64 {
    let mut env =
        TrainingEnv::new(environment, rhythm, network, settings, SURVEY[0], random.random()).watched_by(rhythm);
    let (shape, mut seen, mut labels) = (env.shape(), Vec::new(), Vec::new());
    for _ in 0..SURVEY[1] {
        let action = |normal: f32| if is_gait { idle(&network.drive) } else { (0.6 * normal).tanh() };
        seen.extend(
            env.step(&normals(shape.worlds * shape.actions, random).into_iter().map(action).collect::<Vec<_>>())
                .reached,
        );
        labels.extend(env.labels());
    }
    (network.means, network.scales) = statistics(&seen, shape.observations)
        .map(|[mean, deviation]| (mean, deviation.max(LEAST_DEVIATION).recip()))
        .unzip();
    if let Drive::Postures(reaches) = &mut network.drive {
        for (reach, [mean, deviation]) in reaches.iter_mut().zip(statistics(&labels, shape.actions)) {
            *reach *= (HEADROOM[0] * mean.abs() + HEADROOM[1] * deviation).max(1.0);
        }
    }
    env.simulated_seconds
}

/// Each column's mean and standard deviation.
fn statistics(rows: &[f32], width: usize) -> impl Iterator<Item = [f32; 2]> + '_ {
    (0..width).map(move |column| {
        let values = || rows[column..].iter().step_by(width).map(|&value| f64::from(value));
        let count = (rows.len() / width) as f64;
        let mean = values().sum::<f64>() / count;
        [mean as f32, (values().map(|value| (value - mean).powi(2)).sum::<f64>() / count).sqrt() as f32]
    })
}
