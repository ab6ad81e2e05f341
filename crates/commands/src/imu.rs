use std::path::PathBuf;

use anyhow::{Context as _, Result};
use serde_json::json;
use sinew_env::human::SensorHints;
use sinew_model::imu::{Samples, Wearer, files_of};
use sinew_model::output::{Kind, Output};

use crate::{Context, Report};

#[derive(clap::Args)]
pub struct Imu {
    /// The export of a sensor or a phone on the lower back. Files of its other instruments are found beside it
    file: PathBuf,
    #[command(flatten)]
    hints: SensorHints,
    /// For the time, and the roll, pitch and yaw in degrees
    #[arg(long, value_name = "X.csv")]
    out: PathBuf,
}

impl Imu {
    pub fn run(self, context: &Context) -> Result<Report> {
        let output = Output::new(&self.out, Kind::ANGLES, &files_of(&self.file))?;
        let samples = Samples::open(&self.file, self.hints.rate)?;
        context.tell(&self.file, &samples.notes);
        let wearer = Wearer::new(&samples, self.hints.forward).with_context(|| self.file.display().to_string())?;
        let kept = context.save(output, |out| wearer.write_csv(out))?;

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
