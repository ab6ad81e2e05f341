use std::path::PathBuf;

use anyhow::{Context, Result};
use glam::DVec3;
use serde_json::json;
use sinew_control::Sensor;
use sinew_model::imu::{FORWARD_AXES, RATES, Samples, Wearer, files_of};
use sinew_model::output::{Kind, Output};

use super::{Options, Report, number_in, save, tell, wrong_usage};

#[derive(clap::Args)]
pub struct Imu {
    /// The export of a sensor or a phone on the lower back. Files of its other instruments are found beside it
    file: PathBuf,
    #[command(flatten)]
    hints: Hints,
    /// For the time, and the roll, pitch and yaw in degrees
    #[arg(long, value_name = "X.csv")]
    out: PathBuf,
}

/// What a sensor's file may leave open.
#[derive(clap::Args)]
pub struct Hints {
    /// The sensor's samples a second [default: from the file]
    #[arg(long, value_name = "HZ", value_parser = number_in(RATES))]
    rate: Option<f64>,
    /// The sensor's axis that points most nearly forward [default: found from the walk]
    #[arg(long, value_name = "AXIS", allow_hyphen_values = true, value_parser = axis)]
    forward: Option<DVec3>,
}

fn axis(name: &str) -> Result<DVec3, &'static str> {
    FORWARD_AXES
        .into_iter()
        .find(|it| it.0.eq_ignore_ascii_case(name.trim_start_matches('+')))
        .map(|it| it.1)
        .ok_or("give x, y, z, -x, -y or -z")
}

#[derive(clap::Args)]
pub struct Worn {
    /// A sensor's file, or a brain for a virtual sensor on its walker. It is on the pelvis, or on BONE. May be repeated
    #[arg(long, value_name = "[BONE=]FILE")]
    imu: Vec<String>,
    #[command(flatten)]
    hints: Hints,
}

impl Worn {
    fn each(&self) -> impl Iterator<Item = (&str, PathBuf)> {
        self.imu.iter().map(|word| {
            let parts = word.split_once('=').filter(|_| !std::path::Path::new(word).exists());
            parts.map_or(("pelvis", word.into()), |(bone, path)| (bone, path.into()))
        })
    }

    pub fn files(&self) -> Vec<PathBuf> {
        self.each().flat_map(|(_, path)| files_of(&path)).collect()
    }

    pub fn sensors(&self, options: &Options) -> Result<Vec<Sensor>> {
        let (Hints { rate, forward }, simd) = (&self.hints, options.instructions()?);
        if self.imu.is_empty() && (rate.is_some() || forward.is_some()) {
            wrong_usage("--rate and --forward go with --imu".into());
        }
        let open = |(bone, path): (&str, PathBuf)| {
            let (sensor, notes) = Sensor::open(&path, bone, *rate, *forward, simd)?;
            tell(&path, &notes);
            Ok(sensor)
        };
        self.each().map(open).collect()
    }
}

impl Imu {
    pub fn run(self) -> Result<Report> {
        let output = Output::new(&self.out, Kind::ANGLES, &files_of(&self.file))?;
        let samples = Samples::open(&self.file, self.hints.rate)?;
        tell(&self.file, &samples.notes);
        let wearer = Wearer::new(&samples, self.hints.forward).with_context(|| self.file.display().to_string())?;
        let kept = save(output, |out| wearer.write_csv(out))?;

        let (rate, rows, sway) =
            (samples.interval().recip(), wearer.times.len(), wearer.stride().ok().map(|it| it.motionless_rmse()));
        let walks: Vec<_> = wearer.walks.iter().map(|[start, end]| format!("from {start:.1} to {end:.1} s")).collect();
        let text = format!(
            "{rows} samples at {rate:.1} Hz. In the sensor's axes, up is {:.2} and forward is {:.2}\nWalking: {}\nWrote {}",
            wearer.up,
            wearer.forward,
            if walks.is_empty() { "none".into() } else { walks.join(", ") },
            self.out.display()
        );
        let json = json!({
            "walking": wearer.walks, "rows": rows, "rate": rate, "up": wearer.up, "forward": wearer.forward, "motionless_rmse": sway,
            "notes": samples.notes, "kept": kept,
        });
        Ok(Report { text, json })
    }
}
