//! The controllers that a brain can hold, a file for each.
//!
//! The file has the controller's numbers as plain data, and two functions:
//! - `check(numbers.., plant)` refuses numbers that do not fit the plant.
//! - `start(plant, each)` gives a [`Control`] for some worlds, from each world's numbers.

use serde::{Deserialize, Serialize};
use sinew_model::Result;
use sinew_physics::Lanes;

use crate::{Plant, Situation, Snapshot};

/// A controller at work in up to 16 worlds.
pub trait Control: Snapshot + Send + Sync {
    /// It acts once in this many ticks.
    fn period(&self) -> u32 {
        1
    }

    /// Its worlds keep one schedule, which repeats after this many ticks. Only then may one restart without the others.
    fn cycle(&self) -> u32 {
        self.period()
    }

    /// Forgets one world's past.
    fn restart(&mut self, world: usize);

    fn act(&mut self, situation: &Situation, excitations: &mut [Lanes]);
}

/// Each line is the file, the name and numbers that it has in a brain, and the first format of brain that has it.
macro_rules! controllers {
    ($($file:ident: $name:ident($($part:ident: $kind:ty),+) = $format:expr;)+) => {
        $(pub mod $file;)+

        #[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
        pub enum Controller {
            $($name($($kind),+),)+
        }

        impl Controller {
            pub fn check(&self, plant: &Plant) -> Result<()> {
                match self {
                    $(Self::$name($($part),+) => $file::check($($part,)+ plant),)+
                }
            }

            /// For as many worlds as there are controllers. Those are of one kind, and differ only in their numbers.
            pub fn start(plant: &Plant, each: &[&Self]) -> Box<dyn Control> {
                match each[0] {
                    $(Self::$name(..) => {
                        let numbers = each.iter().map(|controller| match controller {
                            Self::$name($($part),+) => ($($part),+),
                            _ => panic!("worlds that step together have one kind of controller"),
                        });
                        Box::new($file::start(plant, &numbers.collect::<Vec<_>>()))
                    })+
                }
            }

            #[allow(unused_variables, reason = "few formats depend on the numbers")]
            pub fn format(&self) -> u32 {
                match self {
                    $(Self::$name($($part),+) => $format,)+
                }
            }
        }
    };
}

controllers! {
    rhythm: Rhythm(rhythm: rhythm::Rhythm) = 1;
    network: Network(rhythm: rhythm::Rhythm, network: network::Network) = if network.also_sees.is_empty() { 1 } else { 2 };
    walker: Walker(walker: walker::Walker) = 1;
    perceptron: Perceptron(perceptron: perceptron::Perceptron) = 2;
}
