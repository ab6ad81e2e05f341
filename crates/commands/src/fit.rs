use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context as _, Result};
use serde_json::json;
use sinew_env::arguments::{number_in, part};
use sinew_model::human::Legs;
use sinew_model::output::{Kind, Output};
use sinew_model::{Arena, BodySource, reference};

use crate::{Context, Report};

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Fit {
    /// A .human.ron or .osim file, or a built-in human
    body: PathBuf,
    /// A .mot, .sto or CSV file of joint angles
    motion: PathBuf,
    /// The ground that it was recorded on: an .arena.ron file or a built-in name
    #[arg(long, default_value = "flat")]
    arena: PathBuf,
    /// Only the part between two of its own times
    #[arg(long, num_args = 2, value_names = ["FROM", "TO"], value_parser = number_in(-1e13..=1e13))]
    between: Option<Vec<f64>>,
    #[arg(long, value_name = "X.sto")]
    out: PathBuf,
}

impl Fit {
    pub fn run(self, context: &Context) -> Result<Report> {
        let output = Output::new(&self.out, Kind::FIT, [&self.body, &self.motion, &self.arena])?;
        let (body, arena) = (BodySource::open(&self.body)?.1, Arena::open(&self.arena)?);
        Legs::of(&body).with_context(|| self.body.display().to_string())?;
        let fit = reference::Fit::open(&self.motion, part(self.between.as_deref()), &body, &arena)?;
        let kept = context.save(output, |out| fit.write_sto(&body, out))?;

        let ([from, to], rows) = (fit.reference.span(), fit.reference.rows.len());
        let totals: Vec<_> = fit.rms_changes.iter().map(|(name, degrees)| format!("{name} {degrees:.1}°")).collect();
        let text = format!(
            "{}.\nIn all, RMS: {}\nFitted {from:.2} s to {to:.2} s, and wrote {}",
            fit.changes.join(".\n"),
            totals.join(", "),
            self.out.display()
        );
        let json = json!({
            "changes": fit.changes, "rms_change": BTreeMap::from_iter(fit.rms_changes), "from": from, "to": to, "rows": rows,
            "kept": kept,
        });
        Ok(Report { text, json })
    }
}
