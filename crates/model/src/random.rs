//! Random numbers that repeat.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

/// They depend on a seed and an index alone, and so on no thread or order of work.
pub fn random_stream(seed: u64, index: u64) -> Pcg64Mcg {
    Pcg64Mcg::seed_from_u64(Pcg64Mcg::seed_from_u64(seed).random::<u64>() ^ index)
}
