//! A gait that watches a network at work, and says what it would have done.

use sinew_control::controller::network::{Drive, Reflexes};
use sinew_control::controller::rhythm::{self, PatternGenerator};
use sinew_control::{Control, Interface, Plant, Rhythm, Situation, Snapshot};
use sinew_model::{Result, file};
use sinew_physics::Lanes;

pub struct Tutored {
    reflexes: Reflexes,
    tutor: Option<PatternGenerator>,
    /// The mean of the actions that would have done as the tutor did, since the last command.
    advice: Vec<Lanes>,
}

impl Tutored {
    /// With no tutor yet.
    pub fn new(reflexes: Reflexes) -> Self {
        Self { advice: vec![Lanes::ZERO; reflexes.action_count()], reflexes, tutor: None }
    }

    pub fn engage(&mut self, plant: &Plant, gait: &Rhythm, worlds: usize) {
        self.tutor = Some(rhythm::start(plant, &vec![gait; worlds]));
    }

    pub fn advice(&self) -> &[Lanes] {
        &self.advice
    }
}

impl Control for Tutored {
    fn period(&self) -> u32 {
        self.reflexes.period()
    }

    fn restart(&mut self, world: usize) {
        self.reflexes.restart(world);
        self.tutor.iter_mut().for_each(|tutor| tutor.restart(world));
    }

    fn act(&mut self, situation: &Situation, excitations: &mut [Lanes]) {
        if let Some(tutor) = &mut self.tutor {
            tutor.act(situation, excitations);
            let wanted: Vec<_> = match self.reflexes.drive() {
                Drive::Postures(reaches) => {
                    tutor.reflexes.iter().zip(reaches).map(|(reflex, &reach)| reflex.target / reach).collect()
                }
                _ => excitations.iter().map(|excitation| excitation.clamp(0.0, 1.0) * 2.0 - 1.0).collect(),
            };
            let turns = (self.reflexes.hold() / self.reflexes.period()) as f32;
            self.advice.iter_mut().zip(wanted).for_each(|(sum, action)| *sum += action.clamp(-100.0, 100.0) / turns);
        }
        self.reflexes.act(situation, excitations);
    }
}

impl Interface for Tutored {
    fn hold(&self) -> u32 {
        self.reflexes.hold()
    }

    fn action_count(&self) -> usize {
        self.reflexes.action_count()
    }

    fn observe(&self, situation: &Situation, seen: &mut Vec<Lanes>) {
        self.reflexes.observe(situation, seen);
    }

    fn command(&mut self, situation: &Situation, actions: &[Lanes]) {
        self.advice.fill(Lanes::ZERO);
        self.reflexes.command(situation, actions);
    }
}

impl Snapshot for Tutored {
    fn save(&self) -> Vec<u8> {
        file::to_postcard(&(self.reflexes.save(), &self.tutor))
    }

    fn restore(&mut self, bytes: &[u8]) -> Result<()> {
        let reflexes: &[u8];
        (reflexes, self.tutor) = file::from_postcard(bytes)?;
        self.reflexes.restore(reflexes)
    }
}
