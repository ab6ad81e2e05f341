use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::json;
use sinew_control::{Brain, Task, median_distance};
use sinew_learn::{Lesson, Origin, Training};
use sinew_model::{Arena, Body, BodySource};

use super::{Options, Report, number_in, protect_inputs};

const SAVE_INTERVAL: Duration = Duration::from_secs(2);

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("budget").required(true))]
pub struct Train {
    /// A .creature.ron file, an .osim file, or a starter's name
    body: PathBuf,
    /// [default: run]
    #[arg(long, value_parser = PossibleValuesParser::new(Task::ALL.map(Task::name)).try_map(|name| Task::ALL.into_iter().find(|task| task.name() == name).ok_or("no such task")))]
    task: Option<Task>,
    #[arg(long, default_value = "cma", value_parser = ["cma"])]
    method: String,
    /// An .arena.ron file or a built-in name [default: flat]
    #[arg(long)]
    arena: Option<PathBuf>,
    /// Learns for this much wall time
    #[arg(long, group = "budget", value_name = "S", value_parser = number_in(0.001..=1e7))]
    seconds: Option<f64>,
    /// Learns for this many simulated seconds, which gives the same brain on any machine
    #[arg(long, group = "budget", value_name = "S", value_parser = number_in(0.001..=1e12))]
    experience: Option<f64>,
    /// Starts from this brain, wherever its body matches [default: nothing]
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

impl Train {
    pub fn run(self, options: &Options) -> Result<Report> {
        let began = Instant::now();
        protect_inputs(&self.out, [&self.body].into_iter().chain(&self.arena))?;
        let (source, body) = BodySource::open(&self.body)?;
        let parent_path =
            self.from.as_deref().filter(|&path| path != Path::new("nothing")).or(self.resume.then_some(&self.out));
        let parent = parent_path.map(Brain::open).transpose()?;
        let lesson = self.lesson(source, Arc::new(body), parent.as_ref().filter(|_| self.resume))?;
        let origin = match parent {
            None => Origin::Nothing,
            Some((brain, _)) if self.resume => Origin::Resumed(brain),
            Some((brain, body)) => Origin::Borrowed(brain, body),
        };
        let (name, task) = (lesson.body.name.clone(), lesson.task);
        let mut training = Training::new(lesson, &origin, options.seed, options.instructions()?)
            .with_context(|| self.body.display().to_string())?;
        let from = parent_path.map_or("nothing".into(), |path| path.display().to_string());
        eprintln!("Teaching {name} to {task} with CMA-ES, from {from}");

        self.learn(&mut training, began)?;
        let (champion, simulated_seconds, wall_seconds) =
            (training.champion(), training.simulated_seconds(), began.elapsed().as_secs_f64());
        let (distance, upright) =
            (median_distance(&champion.outcomes), champion.outcomes.iter().filter(|outcome| !outcome.fell).count());
        let successes = champion.outcomes.iter().filter(|outcome| outcome.success).count();
        let finishing =
            if champion.setting.is_course() { format!(", finishing in {successes}") } else { String::new() };
        let text = format!(
            "Score {:.2}: a median of {distance:.2} m, and up in {upright} of {} starts{finishing}\nSimulated {simulated_seconds:.0} s in {wall_seconds:.1} s, and saved {}",
            champion.score,
            champion.outcomes.len(),
            self.out.display()
        );
        let json = json!({
            "score": champion.score, "simulated_seconds": simulated_seconds, "wall_seconds": wall_seconds,
            "median_distance": distance, "task": task.to_string(), "method": self.method, "from": from,
        });
        Ok(Report { text, json })
    }

    /// A resumed brain keeps its own task and arena.
    fn lesson(
        &self,
        mut source: BodySource,
        mut body: Arc<Body>,
        resumed: Option<&(Brain, Arc<Body>)>,
    ) -> Result<Lesson> {
        let task = self.task.or(resumed.map(|(brain, _)| brain.task)).unwrap_or(Task::Run);
        let arena = self
            .arena
            .as_deref()
            .map(Arena::open)
            .transpose()?
            .or(resumed.map(|(brain, _)| brain.arena.clone()))
            .unwrap_or_else(Arena::flat);
        if let Some((brain, tuned)) = resumed {
            if self.tune_muscles && brain.body.has_bones_of(&source) {
                (source, body) = (brain.body.clone(), tuned.clone());
            }
            for (part, is_same) in [
                ("body", brain.body.moves_like(&source)),
                ("task", brain.task == task),
                ("arena", brain.arena == arena),
            ] {
                ensure!(
                    is_same,
                    "{}: was trained with another {part}, so it cannot be resumed; use --from and a new --out",
                    self.out.display()
                );
            }
        }
        Ok(Lesson { source, body, task, arena, tunes_muscles: self.tune_muscles })
    }

    fn learn(&self, training: &mut Training, began: Instant) -> Result<()> {
        let bar = ProgressBar::new(1000).with_style(ProgressStyle::with_template("{bar:30} {percent:>3}%  {msg}")?);
        let mut saved: Option<Instant> = None;
        loop {
            let by_time = self.seconds.map(|seconds| began.elapsed().as_secs_f64() / seconds);
            let share =
                by_time.or(self.experience.map(|seconds| training.simulated_seconds() / seconds)).unwrap_or(1.0);
            if share >= 1.0 && saved.is_some() {
                break;
            }
            training.round();
            // The first save comes at once, to find out early if there can be none.
            if saved.is_none_or(|last| last.elapsed() >= SAVE_INTERVAL) {
                training.brain().save(&self.out)?;
                saved = Some(Instant::now());
            }
            bar.set_position((share * 1000.0) as u64);
            bar.set_message(format!(
                "score {:.2} after {:.0} simulated seconds",
                training.champion().score,
                training.simulated_seconds()
            ));
        }
        training.challenge();
        bar.finish_and_clear();
        Ok(training.brain().save(&self.out)?)
    }
}
