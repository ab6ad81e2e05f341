use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use rayon::prelude::*;
use serde_json::json;
use sinew_control::take::JOINTS;
use sinew_control::terms::MAX_SHOVES;
use sinew_control::{
    Brain, Controller, DEFAULT_STARTS, Outcome, Setting, Take, Terms, bone_named, mean_score, median_distance,
};
use sinew_model::imu::AXES;
use sinew_model::{Arena, file, output};
use sinew_physics::{default_steps_per_tick, steps_per_tick};

use super::imu::Worn;
use super::{Options, Report, STEP_RANGE, number_in, tell_kept};

#[derive(clap::Args)]
pub struct Evaluate {
    /// A .brain file, or a built-in name
    brain: PathBuf,
    /// How many slightly different starts to try
    #[arg(long, default_value_t = DEFAULT_STARTS as u32, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=10_000))]
    starts: u32,
    /// An .arena.ron file or a built-in name [default: the one that it was trained in]
    #[arg(long)]
    arena: Option<PathBuf>,
    /// Shoves it about once a second, each time by this share of sqrt(g × size) [default: as in its training]
    #[arg(long, value_name = "X", value_parser = number_in(0.0..=MAX_SHOVES))]
    shoves: Option<f64>,
    /// The step in seconds, shortened if need be to divide 0.01 [default: the body's own]
    #[arg(long, value_name = "S", value_parser = number_in(STEP_RANGE))]
    dt: Option<f64>,
    /// Writes each start's motion to DIR/00.sto, 01.sto and so on
    #[arg(long, value_name = "DIR")]
    motions: Option<PathBuf>,
    /// With each motion, also writes what a virtual sensor on this bone measures, to DIR/00.BONE.csv and so on
    #[arg(long, value_name = "BONE", requires = "motions")]
    wear: Option<String>,
    #[command(flatten)]
    worn: Worn,
}

impl Evaluate {
    pub fn run(self, options: &Options) -> Result<Report> {
        let arena = self.arena.as_deref().map(Arena::open).transpose()?;
        let (brain, body) = Brain::open_for(&self.brain, arena.as_ref().unwrap_or(&Arena::flat()))?;
        let arena = arena.unwrap_or(brain.arena.clone());
        let steps = self.dt.map_or_else(|| default_steps_per_tick(&body), steps_per_tick);
        let terms = Arc::new(Terms { shoves: self.shoves.unwrap_or(brain.terms.shoves), ..brain.terms.clone() });
        let setting = Setting::new(body.clone(), brain.task, terms, arena, steps, options.instructions()?);
        let outcomes = setting.evaluate(&brain.controller, options.seed, self.starts as usize);
        let (given, mut kept) = (self.worn.sensors(options)?, json!(null));
        if let Some(folder) = &self.motions {
            let bone = self.wear.as_ref().map(|name| bone_named(&body, name)).transpose()?;
            kept = tell_kept(folder, output::make_folder(folder, is_motion, &self.worn.files())?);
            (0..self.starts).into_par_iter().try_for_each(|index| {
                // Alone, a start gives the same bits as it did among the others.
                let take = Take::new(&setting, &brain.controller, &setting.conditions(options.seed, index.into()));
                file::save(&folder.join(format!("{index:02}.sto")), |out| take.write_sto(out))?;
                bone.into_iter().try_for_each(|bone| {
                    let name = body.bones[bone].name.replace(|it: char| !it.is_alphanumeric(), "_");
                    file::save(&folder.join(format!("{index:02}.{name}.csv")), |out| take.samples(bone).write_csv(out))
                })
            })?;
        }

        let (score, distance) = (mean_score(&outcomes), median_distance(&outcomes));
        let count = |has: fn(&&Outcome) -> bool| outcomes.iter().filter(has).count();
        let mut text = format!(
            "{}, {} on {}: score {score:.2}\nOf {} starts, {} succeeded and {} fell. The median distance was {distance:.2} m.",
            body.name,
            brain.task,
            setting.arena.name,
            outcomes.len(),
            count(|outcome| outcome.success),
            count(|outcome| outcome.fell)
        );
        let mut json = json!({"score": score, "median_distance": distance, "dt": setting.model.dt(), "starts": outcomes, "kept": kept});
        if let blown @ 1.. = count(|outcome| outcome.blew_up) {
            text += &format!(
                "\nIn {blown} the body's energy outran its muscles' work, and those earn nothing. A smaller --dt may help."
            );
        }
        if let Some(reference) = &brain.terms.reference {
            let (correlations, against) =
                (correlations(&setting, &brain.controller, options.seed, self.starts), reference.original_name());
            let each: Vec<_> = correlations.iter().map(|(name, it)| format!("{name} {it:.2}")).collect();
            text += &format!("\nCorrelation with {against}: {}", each.join(", "));
            (json["correlations"], json["correlations_against"]) = (json!(correlations), json!(against));
        }
        if let Some(sensor) = given.first().or(brain.terms.sensors.first()) {
            let takes = Take::of_starts(
                &setting,
                &brain.controller,
                options.seed,
                (self.starts as usize).min(4 * DEFAULT_STARTS),
            );
            let likeness = Take::stride(&takes, bone_named(&body, &sensor.bone)?).map(|it| it.likeness(&sensor.stride));
            let motionless = sensor.stride.motionless_rmse();
            text += &likeness.as_ref().map_or("\nIt takes no whole stride to compare with the sensor's".into(), |it| {
                format!(
                    "\nIts mean stride is {:.2}° from the sensor's, where a motionless one is {motionless:.2}°. Roll, pitch and yaw correlate with that stride by {:.2?}",
                    it.rmse, it.correlations
                )
            });
            (json["imu_rmse"], json["motionless_rmse"]) =
                (json!(likeness.as_ref().map(|it| it.rmse)), json!(motionless));
            json["imu_correlations"] =
                json!(likeness.map(|it| BTreeMap::from_iter(AXES.into_iter().zip(it.correlations))));
        }
        Ok(Report { text, json })
    }
}

/// `07.sto` or `07.pelvis.csv`.
fn is_motion(name: &str) -> bool {
    let Some((number, rest)) = name.split_once('.') else { return false };
    (2..=4).contains(&number.len())
        && number.bytes().all(|it| it.is_ascii_digit())
        && (rest == "sto" || rest.ends_with(".csv"))
}

/// Each knee's and ankle's with the reference as it came, as a mean over the starts.
fn correlations(
    setting: &Arc<Setting>,
    controller: &Controller,
    seed: u64,
    starts: u32,
) -> BTreeMap<&'static str, f64> {
    let of_start = |index: u32| {
        let take = Take::new(setting, controller, &setting.conditions(seed, index.into()));
        JOINTS.map(|name| take.correlation(name).unwrap_or(0.0))
    };
    let each: Vec<_> = (0..starts).into_par_iter().map(of_start).collect();
    let mean = |place: usize| each.iter().map(|start| start[place]).sum::<f64>() / f64::from(starts);
    JOINTS.into_iter().zip((0..).map(mean)).collect()
}
