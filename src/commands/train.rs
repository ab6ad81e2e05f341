use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;
use sinew_control::terms::{MAX_SHOVES, SPEEDS, USUAL_SPEED};
use sinew_control::{Brain, Goal, Outcome, Sensor, Task, median_distance};
use sinew_learn::neural::Checkpoint;
use sinew_learn::{Budget, Lesson, Method, Origin, Point, Settings, Training};
use sinew_model::human::Legs;
use sinew_model::output::{Kind, Output};
use sinew_model::reference::Fit;
use sinew_model::{Arena, Body, BodySource, Reference, file};

use super::imu::Worn;
use super::{Options, Recording, Report, interrupt, number_in, tell, tell_kept, wrong_usage};

const SAVE_INTERVAL: Duration = Duration::from_secs(2);

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("budget").required(true))]
pub struct Train {
    /// A .creature.ron, .human.ron or .osim file, or a built-in name
    body: PathBuf,
    /// [default: run]
    #[arg(long, value_parser = PossibleValuesParser::new(Task::ALL.map(Task::name)).try_map(|name| Task::ALL.into_iter().find(|task| task.name() == name).ok_or("no such task")))]
    task: Option<Task>,
    /// For walk, in m/s [default: 1.3]
    #[arg(long, value_parser = number_in(SPEEDS))]
    speed: Option<f64>,
    #[command(flatten)]
    recording: Recording,
    #[command(flatten)]
    worn: Worn,
    /// For target: its x and z, or `anywhere` for 5 m in any direction [default: 5,0]
    #[arg(long, value_name = "X,Z|anywhere", allow_hyphen_values = true, value_parser = goal)]
    target: Option<Goal>,
    /// For imitate and target: the settings of the paper that the task comes from
    #[arg(long, value_parser = ["paper"])]
    preset: Option<String>,
    /// [default: cma, or ppo for imitate and target]
    #[arg(long, value_parser = PossibleValuesParser::new(Method::ALL.map(Method::name)).try_map(|name| Method::named(&name).ok_or("no such method")))]
    method: Option<Method>,
    /// Changes settings of DDPG, SAC or PPO. `sinew settings` prints them all
    #[arg(long, value_name = "X.ron")]
    settings: Option<PathBuf>,
    /// Makes shoves part of the task: about one a second, each of this share of sqrt(g × size) [default: 0]
    #[arg(long, value_name = "X", value_parser = number_in(0.0..=MAX_SHOVES))]
    shoves: Option<f64>,
    /// Writes each test's score against wall and simulated time
    #[arg(long, value_name = "X.csv")]
    curve: Option<PathBuf>,
    /// An .arena.ron file or a built-in name [default: flat]
    #[arg(long)]
    arena: Option<PathBuf>,
    /// Learns for this much wall time
    #[arg(long, group = "budget", value_name = "S", value_parser = number_in(0.001..=1e7))]
    seconds: Option<f64>,
    /// Learns for this many simulated seconds, which can be repeated exactly
    #[arg(long, group = "budget", value_name = "S", value_parser = number_in(0.001..=1e12))]
    experience: Option<f64>,
    /// Starts from this brain, wherever its body matches [default: whatever learns fastest]
    #[arg(long, value_name = "BRAIN|nothing", conflicts_with = "resume")]
    from: Option<PathBuf>,
    /// Also searches for better places and strengths for a creature's muscles. The brain holds the new body
    #[arg(long)]
    tune_muscles: bool,
    /// Carries on with the brain in --out, whose score then never drops
    #[arg(long)]
    resume: bool,
    #[arg(long, value_name = "X.brain")]
    out: PathBuf,
}

fn goal(text: &str) -> Result<Goal, &'static str> {
    let place = text.split_once(',').and_then(|(x, z)| Some(Goal::At(x.trim().parse().ok()?, z.trim().parse().ok()?)));
    place.or((text == "anywhere").then_some(Goal::Anywhere)).ok_or("give an x and a z such as 4,-2, or `anywhere`")
}

impl Train {
    pub fn run(self, options: &Options) -> Result<Report> {
        let began = Instant::now();
        let ((brain_output, curve_output), sensors) = (self.outputs()?, self.worn.sensors(options)?);
        let ((source, body), mut changes) = (BodySource::open(&self.body)?, Vec::new());
        let (lesson, origin, from) = self.plan(source, Arc::new(body), &sensors, &mut changes)?;
        let (name, task, method) = (lesson.body.name.clone(), lesson.task, lesson.method);
        let mut training = Training::new(lesson, &origin, options.seed, options.instructions()?)
            .with_context(|| self.body.display().to_string())?;
        eprintln!("Teaching {name} to {task} with {method}, from {from}");

        let kept = self.make_room(brain_output, curve_output)?;
        self.learn(&mut training, began)?;
        let (champion, simulated_seconds, wall_seconds) =
            (training.champion(), training.simulated_seconds(), began.elapsed().as_secs_f64());
        let count = |has: fn(&&Outcome) -> bool| champion.outcomes.iter().filter(has).count();
        let (distance, upright) = (median_distance(&champion.outcomes), count(|outcome| !outcome.fell));
        let finishing = if champion.setting.is_course() || matches!(task, Task::Imitate | Task::Target) {
            format!(", finishing in {}", count(|it| it.success))
        } else {
            String::new()
        };
        if training.has_diverged() {
            eprintln!(
                "Learning diverged, and was stopped. The last good brain is kept. A lower rate in --settings may help."
            );
        }
        let text = format!(
            "Score {:.2}: a median of {distance:.2} m, and up in {upright} of {} starts{finishing}\nSimulated {simulated_seconds:.0} s in {wall_seconds:.1} s, and saved {}",
            champion.score,
            champion.outcomes.len(),
            self.out.display()
        );
        let json = json!({
            "score": champion.score, "simulated_seconds": simulated_seconds, "wall_seconds": wall_seconds,
            "median_distance": distance, "task": task.to_string(), "method": method.name(), "from": from,
            "diverged": training.has_diverged(), "updates": training.updates(), "changes": changes, "kept": kept,
        });
        Ok(Report { text, json })
    }

    /// The brain's, and the curve's if there is one.
    fn outputs(&self) -> Result<(Output, Option<Output>)> {
        let named = [&self.body].into_iter().chain(&self.arena).chain(&self.settings).chain(&self.recording.reference);
        let inputs: Vec<_> = named.chain(&self.from).cloned().chain(self.worn.files()).collect();
        let own = [self.out.clone(), Checkpoint::path(&self.out)];
        ensure!(self.curve.iter().all(|curve| !own.contains(curve)), "--curve and --out must be two files");
        let curve = self.curve.as_ref().map(|curve| Output::new(curve, Kind::CURVE, inputs.iter().chain(&own)));
        Ok((Output::new(&self.out, Kind::BRAIN, &inputs)?, curve.transpose()?))
    }

    /// A fresh training keeps the brain that was there, and its checkpoint goes with it.
    fn make_room(&self, mut brain: Output, curve: Option<Output>) -> Result<serde_json::Value> {
        if let Some(mut curve) = curve {
            let kept = curve.make_room()?;
            tell_kept(&curve.path, kept);
        }
        let kept = if self.resume { None } else { brain.make_room()? };
        let checkpoint = Checkpoint::path(&self.out);
        if let Some(kept) = kept.as_ref().filter(|_| checkpoint.exists()) {
            std::fs::rename(&checkpoint, Checkpoint::path(kept))
                .with_context(|| format!("{}: cannot be moved", checkpoint.display()))?;
        }
        Ok(tell_kept(&self.out, kept))
    }

    /// What to learn, what from, and that in words. What fitting a recording has changed goes into `changes`.
    fn plan(
        &self,
        source: BodySource,
        body: Arc<Body>,
        sensors: &[Sensor],
        changes: &mut Vec<String>,
    ) -> Result<(Lesson, Origin, String)> {
        let implied = self.recording.reference.as_ref().map(|_| Task::Imitate).or(self.speed.map(|_| Task::Walk));
        let has_target = self.target.is_some() || !sensors.is_empty();
        let task = self.task.or(implied).or(has_target.then_some(Task::Target)).unwrap_or(Task::Run);
        let usual = Lesson { tunes_muscles: self.tune_muscles, ..Lesson::new(source, body, task) };
        if self.resume {
            return self.resumption(usual, sensors, changes);
        }
        let lesson = self.with_options(usual, sensors, changes)?;
        let (origin, from) = match self.from.as_deref() {
            None => lesson.fastest_origin(),
            Some(path) if path == Path::new("nothing") => (Origin::Nothing, "nothing".into()),
            Some(path) => {
                let (brain, body) = Brain::open_for(path, &lesson.arena)?;
                (Origin::Borrowed(brain, body), path.display().to_string())
            }
        };
        Ok((lesson, origin, from))
    }

    fn with_options(&self, usual: Lesson, sensors: &[Sensor], changes: &mut Vec<String>) -> Result<Lesson> {
        let about_body = || self.body.display().to_string();
        let mut lesson = Lesson {
            task: self.task.unwrap_or(usual.task),
            method: self.method.unwrap_or(usual.method),
            arena: self.arena.as_deref().map_or(Ok(usual.arena), Arena::open)?,
            ..usual
        };
        if self.preset.is_some() {
            lesson = lesson.as_in_paper().with_context(about_body)?;
            lesson.method = self.method.unwrap_or(lesson.method);
        }
        if let Some(path) = &self.settings {
            lesson.settings = lesson.settings.changed_by_file(path)?;
        }
        let Lesson { task, terms, body, arena, .. } = &mut lesson;
        if (self.speed.is_some() && *task != Task::Walk)
            || (self.recording.reference.is_some() && *task != Task::Imitate)
            || ((self.target.is_some() || !sensors.is_empty()) && *task != Task::Target)
        {
            wrong_usage(
                "--speed goes with --task walk, --reference with imitate, and --target and --imu with target".into(),
            );
        }
        terms.shoves = self.shoves.unwrap_or(terms.shoves);
        terms.speed = self.speed.or(terms.speed).or((*task == Task::Walk).then_some(USUAL_SPEED));
        terms.target = self.target.or(terms.target);
        if !sensors.is_empty() {
            terms.sensors = sensors.to_vec();
        }
        if *task == Task::Imitate {
            Legs::of(body).with_context(about_body)?;
            terms.reference = Some(match (&self.recording.reference, terms.reference.take()) {
                (Some(path), _) => {
                    let fit = Fit::open(path, self.recording.between(), body, arena)?;
                    tell(path, &fit.changes);
                    *changes = fit.changes;
                    fit.reference
                }
                (None, Some(resumed)) => resumed,
                (None, None) => Reference::generate(body, arena)?,
            });
        }
        Ok(lesson)
    }

    /// A resumed brain keeps its own lesson, and its settings unless others are given.
    fn resumption(
        &self,
        mut usual: Lesson,
        sensors: &[Sensor],
        changes: &mut Vec<String>,
    ) -> Result<(Lesson, Origin, String)> {
        let (brain, body) = Brain::open(&self.out)?;
        if self.tune_muscles && brain.body.has_bones_of(&usual.source) {
            (usual.source, usual.body) = (brain.body.clone(), body);
        }
        let method = Method::named(&brain.training.method).unwrap_or(Method::Cma);
        let checkpoint = Checkpoint::beside(&self.out, &brain).context("remove it to go on from the brain alone")?;
        let settings = checkpoint.as_ref().map_or(Ok(Settings::for_task(brain.task)), Checkpoint::settings)?;
        let (task, arena, terms) = (brain.task, brain.arena.clone(), brain.terms.clone());
        let lesson = self.with_options(Lesson { task, arena, terms, method, settings, ..usual }, sensors, changes)?;
        for (part, is_same) in [
            ("body", brain.body.moves_like(&lesson.source)),
            ("task", task == lesson.task && brain.terms == lesson.terms),
            ("arena", brain.arena == lesson.arena),
            ("method", method == lesson.method),
        ] {
            let out = self.out.display();
            ensure!(
                is_same,
                "{out}: was trained with another {part}, so it cannot be resumed; use --from and a new --out"
            );
        }
        let state = match &checkpoint {
            Some(_) => " and its checkpoint",
            None if method == Method::Cma => "",
            None => ", with new critics because it has no checkpoint",
        };
        Ok((lesson, Origin::Resumed(brain, checkpoint), format!("{}{state}", self.out.display())))
    }

    fn learn(&self, training: &mut Training, began: Instant) -> Result<()> {
        interrupt::listen()?;
        let budget = self.seconds.map(Budget::Seconds).or(self.experience.map(Budget::Experience));
        let bar = ProgressBar::new(1000).with_style(ProgressStyle::with_template("{bar:30} {percent:>3}%  {msg}")?);
        let mut saved: Option<Instant> = None;
        let curve = training.spend(budget.expect("clap requires one"), began, |training, curve, share| {
            // The first save comes at once, to find out early if there can be none.
            if saved.is_none_or(|last| last.elapsed() >= SAVE_INTERVAL) {
                self.save(training, curve)?;
                saved = Some(Instant::now());
            }
            let (score, seconds) = (training.champion().score, training.simulated_seconds());
            bar.set_position((share * 1000.0) as u64);
            bar.set_message(format!("score {score:.2} after {seconds:.0} simulated seconds"));
            Ok(if interrupt::has_come() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        bar.finish_and_clear();
        Ok(self.save(training, &curve)?)
    }

    fn save(&self, training: &Training, curve: &[Point]) -> sinew_model::Result<()> {
        training.save(&self.out)?;
        let Some(path) = &self.curve else { return Ok(()) };
        file::save(path, |out| {
            let mut table = csv::Writer::from_writer(out);
            curve.iter().try_for_each(|point| table.serialize(point))?;
            table.flush()
        })
    }
}
