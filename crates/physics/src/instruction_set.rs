//! Which vector instructions step the worlds, chosen while the program runs.

use std::fmt;
use std::str::FromStr;

use fearless_simd::{Fallback, Level, Simd};
use sinew_model::{Refusal, refuse};

use crate::step::{Batch, Stepper};
use crate::{Ground, Model};

/// One that this processor has.
#[derive(Debug, Clone, Copy)]
pub struct InstructionSet(Choice);

#[derive(Debug, Clone, Copy)]
enum Choice {
    #[cfg(target_arch = "x86_64")]
    Avx512(fearless_simd::Avx512),
    #[cfg(target_arch = "x86_64")]
    Avx2(fearless_simd::Avx2),
    #[cfg(target_arch = "aarch64")]
    Neon(fearless_simd::Neon),
    Scalar(Fallback),
}

impl InstructionSet {
    /// Fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        let choices = [
            #[cfg(target_arch = "x86_64")]
            Level::new().as_avx512().map(Choice::Avx512),
            #[cfg(target_arch = "x86_64")]
            Level::new().as_avx2().map(Choice::Avx2),
            #[cfg(target_arch = "aarch64")]
            Level::new().as_neon().map(Choice::Neon),
            Some(Choice::Scalar(Fallback::new())),
        ];
        choices.into_iter().flatten().map(Self)
    }

    pub fn fastest() -> Self {
        Self::available().next().expect("scalar is always available")
    }

    /// Lets the compiler use these instructions in plain loops, as far as they are inlined into `work`.
    #[inline(always)]
    pub fn vectorize<T>(self, work: impl FnOnce() -> T) -> T {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Choice::Avx512(simd) => simd.vectorize(work),
            #[cfg(target_arch = "x86_64")]
            Choice::Avx2(simd) => simd.vectorize(work),
            #[cfg(target_arch = "aarch64")]
            Choice::Neon(simd) => simd.vectorize(work),
            Choice::Scalar(simd) => simd.vectorize(work),
        }
    }

    pub(crate) fn stepper(self, model: &Model, ground: &Ground) -> Box<dyn Stepper> {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Choice::Avx512(simd) => Box::new(Batch::new(simd, model, ground)),
            #[cfg(target_arch = "x86_64")]
            Choice::Avx2(simd) => Box::new(Batch::new(simd, model, ground)),
            #[cfg(target_arch = "aarch64")]
            Choice::Neon(simd) => Box::new(Batch::new(simd, model, ground)),
            Choice::Scalar(simd) => Box::new(Batch::new(simd, model, ground)),
        }
    }
}

impl fmt::Display for InstructionSet {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self.0 {
            #[cfg(target_arch = "x86_64")]
            Choice::Avx512(_) => "avx512",
            #[cfg(target_arch = "x86_64")]
            Choice::Avx2(_) => "avx2",
            #[cfg(target_arch = "aarch64")]
            Choice::Neon(_) => "neon",
            Choice::Scalar(_) => "scalar",
        })
    }
}

impl FromStr for InstructionSet {
    type Err = Refusal;

    fn from_str(name: &str) -> Result<Self, Refusal> {
        match Self::available().find(|set| name == "auto" || set.to_string() == name) {
            Some(set) => Ok(set),
            None => {
                let names: Vec<_> = Self::available().map(|set| set.to_string()).collect();
                refuse!("this processor cannot run {name}; use auto or one of {}", names.join(", "))
            }
        }
    }
}
