//! Distils SAC's actor and critics into wider ones that also see the field, with noise in its place
//! ("Inertia-Constrained Reinforcement Learning", equation 17).

use burn::tensor::Tensor;
use rand_pcg::Pcg64Mcg;
use sinew_control::Network;
use sinew_control::observation::FIELD_OBSERVATIONS;

use super::agent::{ActorCritic, Agent};
use super::net::{normals, random_layers, rows};
use super::replay_buffer::Sample;
use super::sac::{self, gaussian};
use super::trainable::{Trainable, descend};

const BATCH: usize = 128;
/// The deviation of the noise. The real field is scaled down to as much.
const NOISE: f32 = 0.1;

pub struct Distillation {
    teacher: Box<dyn Agent>,
    pub student: Box<dyn Agent>,
    /// The student's own terms. Meanwhile its critics have the teacher's.
    terms: Vec<String>,
    rate: f64,
    updates: usize,
}

/// As deep as the teacher's, and knowing nothing. The field starts with no weight, since its noise would drown the rest.
pub fn widened(teacher: &Network, width: usize, random: &mut Pcg64Mcg) -> Network {
    let [means, scales] = [(0.0, &teacher.means), (NOISE, &teacher.scales)]
        .map(|(it, own)| [&vec![it; FIELD_OBSERVATIONS][..], own].concat());
    let mut widths: Vec<_> =
        [teacher.means.len()].into_iter().chain(teacher.layers.iter().map(|it| it.biases.len())).collect();
    widths[1..teacher.layers.len()].fill(width);
    let mut layers = random_layers(&widths, 0.05, random);
    layers[0].weights.splice(..0, vec![0.0; FIELD_OBSERVATIONS * width]);
    Network { sees_field: true, means, scales, layers, ..teacher.clone() }
}

impl Distillation {
    pub fn new(teacher: Box<dyn Agent>, mut student: Box<dyn Agent>, settings: &sac::Settings) -> Self {
        let terms = student.nets().terms.clone();
        student.nets_mut().set_terms(&teacher.nets().terms);
        Self { teacher, student, terms, rate: settings.distil_rate, updates: settings.distil_updates }
    }

    /// One update of each network, on what the teacher remembers. Returns how many there have been.
    pub fn round(&mut self, random: &mut Pcg64Mcg) -> usize {
        let (teacher, buffer) = (self.teacher.nets(), self.teacher.replay_buffer().expect("SAC has one"));
        let places = buffer.draw(BATCH, random);
        let shard = |places: Vec<usize>| {
            let Sample { observations, actions, .. } = buffer.sample(&places);
            let noise = rows(normals(places.len() * FIELD_OBSERVATIONS, random), FIELD_OBSERVATIONS) * NOISE;
            (Tensor::cat(vec![noise, observations.clone()], 1), observations, actions)
        };
        let shards: Vec<_> = places.into_iter().map(shard).collect();
        let ActorCritic { actor, critics, .. } = self.student.nets_mut();
        // It falls to nothing over the second half, which leaves a far closer copy.
        let rate = self.rate * (2.0 - 2.0 * actor.steps() as f64 / self.updates as f64).min(1.0);
        descend(&mut [actor], rate, &shards, |nets, (wide, narrow, _)| {
            let ([mean, log], [wanted, wanted_log]) =
                (gaussian(nets[0].forward(wide.clone())), gaussian(teacher.actor.target.forward(narrow.clone())));
            // The divergence of two Gaussians, but for a constant. The tanh after them changes nothing.
            let spread = ((log.clone() * 2.0).exp() + (mean - wanted).square()) * (wanted_log * -2.0).exp();
            ((spread * 0.5 - log).mean(), [])
        });
        for (critic, known) in critics.iter_mut().zip(&teacher.critics) {
            descend(&mut [critic], rate, &shards, |nets, (wide, narrow, actions)| {
                let [wide, narrow] = [wide, narrow].map(|it| Tensor::cat(vec![it.clone(), actions.clone()], 1));
                ((nets[0].forward(wide) - known.net.forward(narrow)).square().mean(), [])
            });
        }
        actor.target.approach(&actor.net, 0.03);
        actor.steps()
    }

    /// The student, ready to train on with the real field, and with the terms that need it.
    pub fn finish(mut self) -> Box<dyn Agent> {
        let nets = self.student.nets_mut();
        nets.actor = Trainable::new(nets.actor.target.clone());
        nets.critics.iter_mut().for_each(|critic| *critic = Trainable::new(critic.net.clone()));
        (nets.adapted, nets.is_gentle) = (self.teacher.nets().adapted, self.teacher.nets().is_gentle);
        nets.set_terms(&self.terms);
        self.student
    }
}
