use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use rayon::prelude::*;
use serde_json::{Value, json};
use sinew_env::arguments::number_in;
use sinew_env::human::{JUDGED_JOINTS, Sensor, Worn, mean_stride};
use sinew_env::{Brain, DEFAULT_STARTS, Environment, MAX_SHOVES, Outcome, Trajectory};
use sinew_model::imu::AXES;
use sinew_model::signal::mean;
use sinew_model::{Arena, file, output};
use sinew_physics::{Model, default_steps_per_tick, steps_per_tick};

use crate::{Context, Report, STEP_RANGE};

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

/// The starts of one evaluation, any of which can be run again alone with the same bits.
struct Trials<'a> {
    environment: &'a Arc<Environment>,
    brain: &'a Brain,
    seed: u64,
    count: u32,
}

impl Evaluate {
    pub fn run(self, context: &Context) -> Result<Report> {
        let arena = self.arena.as_deref().map(Arena::open).transpose()?;
        let brain = Brain::open_for(&self.brain, arena.as_ref().unwrap_or(&Arena::flat()))?;
        let mut scenario = brain.scenario.clone();
        (scenario.arena, scenario.shoves) = (arena.unwrap_or(scenario.arena), self.shoves.unwrap_or(scenario.shoves));
        let steps = self.dt.map_or_else(|| default_steps_per_tick(&scenario.body), steps_per_tick);
        let model = Model::new(scenario.body.clone(), steps);
        let environment = Environment::new(scenario, model, context.instructions)?;
        let starts = Trials { environment: &environment, brain: &brain, seed: context.seed, count: self.starts };
        let given = self.worn.sensors(context.instructions, |path, notes| context.tell(path, &notes))?;

        let mut report = starts.report();
        report.json["kept"] =
            self.motions.as_ref().map(|folder| self.write_motions(folder, &starts, context)).transpose()?.into();
        starts.add_correlations(&mut report);
        given
            .iter()
            .chain(environment.task().sensors())
            .take(1)
            .try_for_each(|sensor| starts.add_likeness(sensor, &mut report))?;
        Ok(report)
    }

    /// Returns where those that were there are kept.
    fn write_motions(&self, folder: &Path, starts: &Trials, context: &Context) -> Result<Value> {
        let body = starts.environment.body();
        let bone = self.wear.as_ref().map(|name| body.bone_named(name)).transpose()?;
        let kept = context.tell_kept(folder, output::make_folder(folder, is_motion, &self.worn.files())?);
        (0..self.starts).into_par_iter().try_for_each(|index| {
            let trajectory = starts.trajectory(index);
            file::save(&folder.join(format!("{index:02}.sto")), |out| trajectory.write_sto(out))?;
            bone.into_iter().try_for_each(|bone| {
                let name = body.bones[bone].name.replace(|letter: char| !letter.is_alphanumeric(), "_");
                file::save(&folder.join(format!("{index:02}.{name}.csv")), |out| {
                    trajectory.samples(bone).write_csv(out)
                })
            })
        })?;
        Ok(kept)
    }
}

impl Trials<'_> {
    fn trajectory(&self, index: u32) -> Trajectory {
        Trajectory::record(
            self.environment,
            &self.brain.controller,
            self.environment.conditions(self.seed, index.into()),
        )
    }

    fn report(&self) -> Report {
        let environment = self.environment;
        let evaluation = environment.evaluate(&self.brain.controller, self.seed, self.count as usize);
        let (score, distance) = (evaluation.score(), evaluation.median_distance());
        let mut text = format!(
            "{}, {} on {}: score {score:.2}\nOf {} starts, {} succeeded and {} fell. The median distance was {distance:.2} m.",
            environment.body().name,
            environment.task().kind(),
            environment.arena().name,
            evaluation.starts(),
            evaluation.successes(),
            evaluation.falls()
        );
        if let blown @ 1.. = evaluation.outcomes.iter().filter(|outcome| outcome.blew_up).count() {
            text += &format!(
                "\nIn {blown} the body's energy outran its muscles' work, and those earn nothing. A smaller --dt may help."
            );
        }
        let starts: Vec<_> = evaluation.outcomes.iter().map(outcome_json).collect();
        Report {
            text,
            json: json!({"score": score, "median_distance": distance, "dt": environment.plant.model.dt(), "starts": starts}),
        }
    }

    /// If there is a reference: each knee's and ankle's with that as it came, as a mean over the starts.
    fn add_correlations(&self, report: &mut Report) {
        let Some(reference) = &self.environment.plant.guidance.reference else { return };
        let of_start = |index| {
            let trajectory = self.trajectory(index);
            JUDGED_JOINTS.map(|name| trajectory.correlation(name).unwrap_or(0.0))
        };
        let each: Vec<_> = (0..self.count).into_par_iter().map(of_start).collect();
        let means = (0..).map(|joint| mean(each.iter().map(|start| start[joint])));
        let (correlations, against) =
            (BTreeMap::from_iter(JUDGED_JOINTS.into_iter().zip(means)), reference.original_name());
        let words: Vec<_> = correlations.iter().map(|(name, correlation)| format!("{name} {correlation:.2}")).collect();
        report.text += &format!("\nCorrelation with {against}: {}", words.join(", "));
        (report.json["correlations"], report.json["correlations_against"]) = (json!(correlations), json!(against));
    }

    /// Of its mean stride to a sensor's.
    fn add_likeness(&self, sensor: &Sensor, Report { text, json }: &mut Report) -> Result<()> {
        let (bone, count) =
            (self.environment.body().bone_named(&sensor.bone)?, (self.count as usize).min(4 * DEFAULT_STARTS));
        let trajectories = Trajectory::of_starts(self.environment, &self.brain.controller, self.seed, count);
        let likeness = mean_stride(&trajectories, bone).map(|stride| stride.likeness(&sensor.stride));
        let motionless = sensor.stride.motionless_rmse();
        *text += &match &likeness {
            None => "\nIt takes no whole stride to compare with the sensor's".into(),
            Some(likeness) => format!(
                "\nIts mean stride is {:.2}° from the sensor's, where a motionless one is {motionless:.2}°. Roll, pitch and yaw correlate with that stride by {:.2?}",
                likeness.rmse, likeness.correlations
            ),
        };
        (json["imu_rmse"], json["motionless_rmse"]) =
            (json!(likeness.as_ref().map(|likeness| likeness.rmse)), json!(motionless));
        json["imu_correlations"] =
            json!(likeness.map(|likeness| BTreeMap::from_iter(AXES.into_iter().zip(likeness.correlations))));
        Ok(())
    }
}

fn outcome_json(outcome: &Outcome) -> Value {
    let flags = outcome.flags().map(|(key, flag)| (key, json!(flag)));
    flags.chain(outcome.numbers().map(|(key, number)| (key, json!(number)))).collect()
}

/// `07.sto` or `07.pelvis.csv`.
fn is_motion(name: &str) -> bool {
    let Some((number, rest)) = name.split_once('.') else { return false };
    (2..=4).contains(&number.len())
        && number.bytes().all(|it| it.is_ascii_digit())
        && (rest == "sto" || rest.ends_with(".csv"))
}
