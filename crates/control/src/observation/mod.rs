//! The blocks that observations are made of, a file for each.
//!
//! The file has two functions:
//! - `names(plant)` names each of its observations, or refuses a plant that cannot give them.
//! - `observe(situation, seen)` adds them to the list, in that order.
//!
//! Brains rely on a block's order and units, so those never change.

use std::str::FromStr;

use serde::{Deserialize, Serialize};
use sinew_model::{Refusal, Result, refuse};
use sinew_physics::Lanes;

use crate::{Plant, Situation};
pub use field::FIELD_OBSERVATIONS;

/// Each line is the file, which is also the block's name in Python, and its name in a brain.
macro_rules! blocks {
    ($($file:ident: $name:ident,)+) => {
        $(pub(crate) mod $file;)+

        #[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
        pub enum Block {
            $($name,)+
        }

        impl Block {
            pub const ALL: &[Self] = &[$(Self::$name,)+];

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$name => stringify!($file),)+
                }
            }

            /// Of each of its observations.
            pub fn names(self, plant: &Plant) -> Result<Vec<String>> {
                match self {
                    $(Self::$name => $file::names(plant),)+
                }
            }

            pub fn observe(self, situation: &Situation, seen: &mut Vec<Lanes>) {
                match self {
                    $(Self::$name => $file::observe(situation, seen),)+
                }
            }
        }
    };
}

blocks! {
    trunk: Trunk,
    joints: Joints,
    feet: Feet,
    muscles: Muscles,
    clock: Clock,
    bones: Bones,
    reference: Reference,
    field: Field,
    learn_to_move: LearnToMove,
    guide: Guide,
}

impl Block {
    pub fn all_names(blocks: &[Self], plant: &Plant) -> Result<Vec<String>> {
        let mut names = Vec::new();
        for block in blocks {
            names.extend(
                block
                    .names(plant)
                    .map_err(|refusal| refusal.within(format_args!("the observations `{}`", block.name())))?,
            );
        }
        Ok(names)
    }
}

impl FromStr for Block {
    type Err = Refusal;

    fn from_str(name: &str) -> Result<Self> {
        let Some(&block) = Self::ALL.iter().find(|block| block.name() == name) else {
            let names: Vec<_> = Self::ALL.iter().map(|block| block.name()).collect();
            refuse!("there are no observations {name:?}; there are {}", names.join(", "))
        };
        Ok(block)
    }
}

/// `WHOLE/PART` for each part, where the parts are parted by spaces.
fn parts(whole: &str, parts: &str) -> Vec<String> {
    parts.split_whitespace().map(|part| format!("{whole}/{part}")).collect()
}

/// `WHOLE/NAME_x`, `_y` and `_z` for each name.
fn vectors(whole: &str, names: &str) -> Vec<String> {
    parts(whole, names).into_iter().flat_map(|name| ["x", "y", "z"].map(|axis| format!("{name}_{axis}"))).collect()
}
