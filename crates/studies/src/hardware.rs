//! What a study ran on.

use std::fmt;

use serde::Serialize;
use sinew_physics::InstructionSet;
use sysinfo::{CpuRefreshKind, RefreshKind, System};

#[derive(Serialize)]
pub struct Hardware {
    processor: String,
    threads: usize,
    simd: String,
    system: &'static str,
}

impl Hardware {
    pub fn here(instructions: InstructionSet) -> Self {
        let system = System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()));
        let first = system.as_ref().ok().and_then(|system| system.cpus().first());
        Self {
            processor: first.map_or(std::env::consts::ARCH, |cpu| cpu.brand()).trim().into(),
            threads: rayon::current_num_threads(),
            simd: instructions.to_string(),
            system: std::env::consts::OS,
        }
    }
}

impl fmt::Display for Hardware {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}, {} threads, {}, {}", self.processor, self.threads, self.simd, self.system)
    }
}
