//! Short sounds, each a few fading sine waves. With no sound device there is silence, and nothing else changes.

use std::f32::consts::TAU;
use std::num::NonZero;
use std::sync::mpsc::{Sender, channel};

use rodio::DeviceSinkBuilder;
use rodio::buffer::SamplesBuffer;

const RATE: NonZero<u32> = NonZero::new(22_050).unwrap();

#[derive(Clone, Copy)]
pub enum Sound {
    Count,
    Go,
    /// Of a body of so many kilograms. A heavier one is deeper.
    Footfall(f32),
    Finish,
}

/// The device is opened for the first sound, on a thread of its own.
#[derive(Default)]
pub struct Sounds(Option<Sender<Sound>>);

impl Sounds {
    pub fn play(&mut self, sound: Sound) {
        let sender = self.0.get_or_insert_with(|| {
            let (sender, sounds) = channel::<Sound>();
            std::thread::spawn(move || {
                let Ok(mut device) = DeviceSinkBuilder::open_default_sink() else { return };
                device.log_on_drop(false);
                for sound in sounds {
                    device.mixer().add(SamplesBuffer::new(NonZero::<u16>::MIN, RATE, sound.samples()));
                }
            });
            sender
        });
        // It fails only if there is no device.
        _ = sender.send(sound);
    }
}

impl Sound {
    /// Each note's start and length in seconds, its pitch in hertz, and its loudness.
    fn notes(self) -> Vec<[f32; 4]> {
        match self {
            Self::Count => vec![[0.0, 0.25, 440.0, 0.3]],
            Self::Go => vec![[0.0, 0.7, 880.0, 0.3]],
            Self::Footfall(mass) => {
                let pitch = (420.0 / mass.cbrt()).clamp(60.0, 700.0);
                vec![[0.0, 0.07, pitch, 0.2], [0.0, 0.03, 2.3 * pitch, 0.08]]
            }
            Self::Finish => {
                let chord = [523.3, 659.3, 784.0, 1046.5].into_iter().zip(0_u8..);
                chord.map(|(pitch, place)| [0.09 * f32::from(place), 0.6, pitch, 0.16]).collect()
            }
        }
    }

    fn samples(self) -> Vec<f32> {
        let (notes, rate) = (self.notes(), RATE.get() as f32);
        let seconds = notes.iter().map(|[start, length, ..]| start + length).fold(0.0, f32::max);
        let level = |time: f32, &[start, length, pitch, loudness]: &[f32; 4]| {
            let age = (time - start).clamp(0.0, length);
            // It swells for 4 ms and fades to nothing, so that neither end clicks.
            loudness * (age / 0.004).min(1.0) * (1.0 - age / length).powi(2) * (TAU * pitch * age).sin()
        };
        (0..=(seconds * rate) as u32).map(|n| notes.iter().map(|note| level(n as f32 / rate, note)).sum()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_sound_is_audible_and_neither_clips_nor_clicks() {
        for sound in [Sound::Count, Sound::Go, Sound::Footfall(0.1), Sound::Footfall(5e3), Sound::Finish] {
            let samples = sound.samples();
            let peak = samples.iter().fold(0.0_f32, |peak, sample| peak.max(sample.abs()));
            assert!((0.1..1.0).contains(&peak) && samples[0] == 0.0 && samples[samples.len() - 1].abs() < 1e-3);
        }
    }
}
