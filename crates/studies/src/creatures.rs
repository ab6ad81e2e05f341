//! The creature game that Sinew comes from: its own DDPG, and then all four methods on standing and running.

use sinew_env::AnyTask;
use sinew_env::task::run::Run;
use sinew_env::task::stand::Stand;
use sinew_learn::{Lesson, Method, Origin};
use sinew_model::Result;

use crate::chart::Chart;
use crate::report::{Block, Findings};
use crate::runs::{Runs, lesson};
use crate::{Plan, Study};

pub const STUDY: Study = Study { name: "creatures", title: "Creatures: from standing to running", seeds: 3, run };

/// The source's network, inputs and reward. It gives no other settings, so the rest are ours.
const SOURCE: &str = "(
    network: (width: 32, depth: 3, senses_bones: true, drives_muscles: true),
    trials: (rewards_height: true),
    ddpg: (critic_width: 1, steps: 1),
)";
const BODY: &str = "hound";
/// Of wall time for each run, in a quick study and in a whole one.
const SECONDS: [f64; 2] = [8.0, 60.0];

fn run(plan: &Plan) -> Result<Findings> {
    let (seconds, usual) = (plan.seconds(SECONDS), lesson(BODY, Stand::default())?);
    let train = |label: &str, name: &str, lesson: Lesson| {
        Runs::train(plan, label, &format!("{}-{name}", lesson.scenario.task.kind()), &lesson, &Origin::Nothing, seconds)
    };
    let by_every_method = |task: AnyTask| -> Result<Vec<_>> {
        let usual = lesson(BODY, task)?;
        let by = |method: Method| train(&method.to_string(), method.name(), Lesson { method, ..usual.clone() });
        Method::ALL.into_iter().map(by).collect()
    };
    let theirs = Lesson { method: Method::Ddpg, settings: usual.settings.changed_by(SOURCE)?, ..usual.clone() };
    let theirs = train("The source's DDPG", "source", theirs)?;
    let (mut standing, running) = (by_every_method(Stand::default().into())?, by_every_method(Run::default().into())?);
    standing.push(theirs);

    let mut blocks = vec![
        Block::Heading("The source".into()),
        Block::Text(
            "The author of the creature game that Sinew grew from trained DDPG with three layers of 32. It saw each bone's rotation and velocities, set each muscle's activation, and earned 2 × height − angular speed − linear speed. It learned to stand, and never to walk. No figures were published.".into(),
        ),
        Block::Text(format!(
            "Here every method teaches the Hound from nothing, for {seconds} s of wall time with each seed. Each brain is then tried from 32 starts that training never saw."
        )),
    ];
    blocks.extend(section(
        &standing,
        "Standing",
        "Score",
        "1 is the whole 10 s on the spot, and ending a tenth of its size away halves it.",
    ));
    blocks.extend(section(
        &running,
        "Running",
        "Metres",
        "The score is metres in 10 s, cut by the time lost to a fall.",
    ));
    blocks.extend([
        Block::Heading("Where this departs from the source".into()),
        Block::Text(
            "Its creature and its engine are not available, so the body and the muscles are ours. It does not say whose height and speeds its reward takes: we take the root's. It gives no rates, batch or noise: ours are Sinew's, but with one-step returns and a critic as narrow as the actor. All five keep their best brain by the same test, which is Sinew's score and not the source's reward.".into(),
        ),
        Block::Text(
            "Sinew's own networks differ from the source's in three ways. They move the targets of stretch reflexes, which excite the muscles. They see a clock. And on running they are paid for speed, which the source's reward punishes.".into(),
        ),
    ]);
    Ok(Findings { blocks, results: serde_json::json!({"seconds": seconds, "stand": standing, "run": running}) })
}

fn section(all: &[Runs], title: &str, unit: &str, meaning: &str) -> [Block; 3] {
    let row = |runs: &Runs| {
        let remark = if runs.runs.iter().any(|run| run.diverged) { " (diverged)" } else { "" };
        vec![
            format!("{}{remark}", runs.label),
            runs.figure(2, "score"),
            runs.figure(0, "stayed_up"),
            runs.figure(1, "simulated_hours"),
        ]
    };
    let head = ["Method", unit, "Stayed up, of 32", "Simulated hours"];
    let chart =
        Chart { axes: ["Seconds of wall time".into(), unit.into()], series: all.iter().map(Runs::series).collect() };
    [
        Block::Heading(title.into()),
        Block::table(meaning, &head, all.iter().map(row)),
        Block::Figure { caption: "The best brain's score as it learns, a line for each seed.".into(), chart },
    ]
}
