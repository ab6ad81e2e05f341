use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde_json::{Value, json};
use sinew_env::arguments::number_in;
use sinew_env::task::Setup;
use sinew_env::{Brain, MAX_SHOVES, Scenario, TaskKind, TaskOptions};
use sinew_learn::neural::Checkpoint;
use sinew_learn::{Budget, Champion, Lesson, Method, Origin, Point, Saved, Training};
use sinew_model::output::{Kind, Output};
use sinew_model::{Arena, BodySource, file};

use crate::{Context, Report, WrongUsage};

const SAVE_INTERVAL: Duration = Duration::from_secs(2);

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("budget").required(true))]
pub struct Train {
    /// A .creature.ron, .human.ron or .osim file, or a built-in name
    body: PathBuf,
    /// [default: run, or the task that an option belongs to]
    #[arg(long, value_parser = PossibleValuesParser::new(TaskKind::ALL.iter().map(|kind| kind.name())).try_map(|name| name.parse::<TaskKind>()))]
    task: Option<TaskKind>,
    /// The method and settings of the paper that the task comes from
    #[arg(long, value_parser = ["paper"])]
    preset: Option<String>,
    /// [default: cma, or ppo for a task that needs a network]
    #[arg(long, value_parser = PossibleValuesParser::new(Method::ALL.map(Method::name)).try_map(|name| Method::named(&name).ok_or("no such method")))]
    method: Option<Method>,
    /// Changes settings of DDPG, SAC or PPO. `sinew settings` prints them all
    #[arg(long, value_name = "X.ron")]
    settings: Option<PathBuf>,
    /// Makes shoves part of the task: about one a second, each of this share of sqrt(g × size) [default: 0]
    #[arg(long, value_name = "X", value_parser = number_in(0.0..=MAX_SHOVES))]
    shoves: Option<f64>,
    /// Writes each test's score against wall and simulated time, with the learner's losses, values and entropy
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
    #[command(flatten)]
    of_task: TaskOptions,
}

/// What to learn, what from, and that in words.
struct Plan {
    lesson: Lesson,
    origin: Origin,
    from: String,
    setup: Setup,
}

impl Train {
    pub fn run(self, context: &Context) -> Result<Report> {
        let began = Instant::now();
        let Plan { lesson, origin, from, setup } =
            if self.resume { self.resumed(context)? } else { self.fresh(context)? };
        let (brain_output, curve_output) = self.outputs(&setup.inputs)?;
        setup.notes.into_iter().for_each(|(path, note)| context.tell(&path, &[note]));
        let (name, task, method) = (lesson.scenario.body.name.clone(), lesson.scenario.task.kind(), lesson.method);
        let mut training = Training::new(lesson, &origin, context.seed, context.instructions)
            .with_context(|| self.body.display().to_string())?;
        context.console.say(&format!("Teaching {name} to {task} with {method}, from {from}"));

        let kept = self.make_room(brain_output, curve_output, context)?;
        self.learn(&mut training, began, context)?;
        if training.has_diverged() {
            let warning =
                "Learning diverged, and was stopped. The last good brain is kept. A lower rate in --settings may help.";
            context.console.warn("warning", warning);
        }
        let Champion { environment, evaluation, score, .. } = training.champion();
        let (simulated_seconds, wall_seconds) = (training.simulated_seconds(), began.elapsed().as_secs_f64());
        let (distance, starts, upright) =
            (evaluation.median_distance(), evaluation.starts(), evaluation.starts() - evaluation.falls());
        let has_goal = environment.task().has_goal(environment.arena());
        let finishing = if has_goal { format!(", finishing in {}", evaluation.successes()) } else { String::new() };
        let text = format!(
            "Score {score:.2}: a median of {distance:.2} m, and up in {upright} of {starts} starts{finishing}\nSimulated {simulated_seconds:.0} s in {wall_seconds:.1} s, and saved {}",
            self.out.display()
        );
        let json = json!({
            "score": score, "simulated_seconds": simulated_seconds, "wall_seconds": wall_seconds,
            "median_distance": distance, "task": task.name(), "method": method.name(), "from": from,
            "diverged": training.has_diverged(), "updates": training.updates(), "changes": setup.changes, "kept": kept,
        });
        Ok(Report { text, json })
    }

    fn fresh(&self, context: &Context) -> Result<Plan> {
        let ((source, body), task) = (BodySource::open(&self.body)?, self.task.or(self.of_task.implied_task()));
        let usual = Lesson::new(Scenario::new(source, Arc::new(body), task.unwrap_or_default(), Arena::flat()));
        let (lesson, setup) = self.with_options(usual, context)?;
        let (origin, from) = match self.from.as_deref() {
            None => lesson.fastest_origin(),
            Some(path) if path == Path::new("nothing") => (Origin::Nothing, "nothing".into()),
            Some(path) => {
                (Origin::Borrowed(Brain::open_for(path, &lesson.scenario.arena)?), path.display().to_string())
            }
        };
        Ok(Plan { lesson, origin, from, setup })
    }

    /// A resumed brain keeps its own lesson, and its settings unless others are given.
    fn resumed(&self, context: &Context) -> Result<Plan> {
        let ((source, body), out) = (BodySource::open(&self.body)?, self.out.display());
        let saved =
            Saved::beside(Brain::open(&self.out)?, &self.out).context("remove it to go on from the brain alone")?;
        let mut own = saved.lesson()?;
        (own.scenario.source, own.scenario.body) = (source, Arc::new(body));
        if let Some(other) = self.task.filter(|&task| task != own.scenario.task.kind()) {
            own.scenario.task = other.usual();
        }
        let (lesson, setup) = self.with_options(own, context)?;
        let state = match &saved.checkpoint {
            Some(_) => " and its checkpoint",
            None if lesson.method == Method::Cma => "",
            None => ", with new critics because it has no checkpoint",
        };
        let (lesson, origin) = saved.resume(lesson).map_err(|refusal| refusal.within(&out))?;
        Ok(Plan { lesson, origin, from: format!("{out}{state}"), setup })
    }

    fn with_options(&self, mut lesson: Lesson, context: &Context) -> Result<(Lesson, Setup)> {
        self.of_task.require_of(lesson.scenario.task.kind()).map_err(|refusal| WrongUsage(refusal.0))?;
        if let Some(path) = &self.arena {
            lesson.scenario.arena = Arena::open(path)?;
        }
        if self.preset.is_some() {
            lesson = lesson.as_in_paper().with_context(|| self.body.display().to_string())?;
        }
        if let Some(path) = &self.settings {
            lesson.settings = lesson.settings.changed_by_file(path)?;
        }
        lesson.method = self.method.unwrap_or(lesson.method);
        lesson.tunes_muscles = self.tune_muscles;
        lesson.scenario.shoves = self.shoves.unwrap_or(lesson.scenario.shoves);
        let setup = lesson.scenario.configure(&self.of_task, context.instructions)?;
        Ok((lesson, setup))
    }

    /// The brain's, and the curve's if there is one.
    fn outputs(&self, tasks_inputs: &[PathBuf]) -> Result<(Output, Option<Output>)> {
        let inputs =
            [&self.body].into_iter().chain(&self.arena).chain(&self.settings).chain(&self.from).chain(tasks_inputs);
        let own = [self.out.clone(), Checkpoint::path(&self.out)];
        ensure!(self.curve.iter().all(|curve| !own.contains(curve)), "--curve and --out must be two files");
        let curve = self.curve.as_ref().map(|curve| Output::new(curve, Kind::CURVE, inputs.clone().chain(&own)));
        Ok((Output::new(&self.out, Kind::BRAIN, inputs)?, curve.transpose()?))
    }

    /// A fresh training keeps the brain that was there, and its checkpoint goes with it.
    fn make_room(&self, mut brain: Output, curve: Option<Output>, context: &Context) -> Result<Value> {
        if let Some(mut curve) = curve {
            let kept = curve.make_room()?;
            context.tell_kept(&curve.path, kept);
        }
        let kept = if self.resume { None } else { brain.make_room()? };
        let checkpoint = Checkpoint::path(&self.out);
        if let Some(kept) = kept.as_ref().filter(|_| checkpoint.exists()) {
            std::fs::rename(&checkpoint, Checkpoint::path(kept))
                .with_context(|| format!("{}: cannot be moved", checkpoint.display()))?;
        }
        Ok(context.tell_kept(&self.out, kept))
    }

    fn learn(&self, training: &mut Training, began: Instant, Context { console, .. }: &Context) -> Result<()> {
        console.defer_interrupts();
        let budget = self.seconds.map(Budget::Seconds).or(self.experience.map(Budget::Experience));
        let mut saved: Option<Instant> = None;
        let curve = training.spend(budget.expect("clap requires one"), began, |training, curve, share| {
            // The first save comes at once, to find out early if there can be none.
            if saved.is_none_or(|last| last.elapsed() >= SAVE_INTERVAL) {
                self.save(training, curve)?;
                saved = Some(Instant::now());
            }
            let (score, seconds) = (training.champion().score, training.simulated_seconds());
            console.show_progress(share, &format!("score {score:.2} after {seconds:.0} simulated seconds"));
            Ok(if console.should_stop() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        });
        console.show_progress(1.0, "");
        Ok(self.save(training, &curve?)?)
    }

    fn save(&self, training: &Training, curve: &[Point]) -> sinew_model::Result<()> {
        training.save(&self.out)?;
        self.curve.iter().try_for_each(|path| file::save(path, |out| Point::write_csv(curve, training.method(), out)))
    }
}
