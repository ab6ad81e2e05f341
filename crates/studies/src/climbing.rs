//! "Learning to Ascend Stairs and Ramps": its own settings, and then ours.

use serde_json::json;
use sinew_env::Trajectory;
use sinew_env::task::imitate::Imitate;
use sinew_learn::{Lesson, Origin};
use sinew_model::reference::Fit;
use sinew_model::{Arena, Reference, Result};

use crate::plots::{Against, Quantity};
use crate::report::{Block, Findings};
use crate::runs::{Run, Runs, lesson};
use crate::{Chart, Plan, Study};

pub const STAIRS: Study = Study {
    name: "stairs",
    title: "Climbing stairs",
    seeds: 3,
    run: |plan| run(plan, "lab-stairs", ["0.92", "0.98", "0.92", "0.57", "0.82", "None: it falls", "1602", "1387"]),
};
pub const RAMP: Study = Study {
    name: "ramp",
    title: "Climbing a ramp",
    seeds: 3,
    run: |plan| run(plan, "lab-ramp", ["0.84", "0.61", "0.36", "0.52", "0.58", "Not given", "2668", "2469"]),
};

/// Of wall time for a run, in a quick study and in a whole one: with the paper's settings, and with ours.
const SECONDS: [[f64; 2]; 2] = [[20.0, 900.0], [70.0, 600.0]];
/// Each figure's title, its name in the results, and its decimals. The first four are coordinates.
const FIGURES: [(&str, &str, usize); 8] = [
    ("Left knee", "knee_angle_l", 2),
    ("Right knee", "knee_angle_r", 2),
    ("Left ankle", "ankle_angle_l", 2),
    ("Right ankle", "ankle_angle_r", 2),
    ("Mean correlation", "mean_correlation", 2),
    ("Standing at the end, of 32", "succeeded", 0),
    ("Peak ground force, left, N", "peak_ground_force_l", 0),
    ("Peak ground force, right, N", "peak_ground_force_r", 0),
];

fn run(plan: &Plan, arena: &str, published: [&str; 8]) -> Result<Findings> {
    let arena = Arena::open(arena.as_ref())?;
    let on_arena = |body| {
        let mut lesson = lesson(body, Imitate::default())?;
        lesson.scenario.arena = arena.clone();
        Ok(lesson)
    };
    let mut changes = Vec::new();
    let mut train = |label: &str, stem: &str, mut lesson: Lesson, seconds| {
        let reference = match &plan.reference {
            Some(path) => {
                let fit = Fit::open(path, plan.between, &lesson.scenario.body, &arena)?;
                fit.changes.iter().cloned().for_each(plan.tell);
                changes = fit.changes;
                fit.reference
            }
            None => Reference::generate(&lesson.scenario.body, &arena)?,
        };
        lesson.scenario.task = Imitate { reference: Some(reference.into()) }.into();
        let mut runs = Runs::train(plan, label, stem, &lesson, &Origin::Nothing, plan.seconds(seconds))?;
        runs.runs.iter_mut().for_each(measure);
        Ok(runs)
    };
    let both = [
        train("The paper's settings", "paper", on_arena("human-18").and_then(Lesson::as_in_paper)?, SECONDS[0])?,
        train("Our settings", "ours", on_arena("human")?, SECONDS[1])?,
    ];

    let row = |(&(title, name, decimals), published): (&(&str, &str, usize), &str)| {
        [title.into(), published.into()]
            .into_iter()
            .chain(both.iter().map(|runs| runs.figure(decimals, name)))
            .collect()
    };
    let trajectories = both.each_ref().map(|runs| runs.runs[0].trajectory(0));
    let peaks = trajectories.each_ref().map(peak_forces);
    let muscle_row = |(name, _): &(String, f64)| {
        let peak = |of: &[(String, f64)]| {
            of.iter().find(|it| it.0 == *name).map_or("None".into(), |it| format!("{:.0}", it.1))
        };
        vec![name.clone(), peak(&peaks[0]), peak(&peaks[1])]
    };
    let source = plan.reference.as_ref().map_or(
        "a motion that Sinew generated from footsteps, since no recording was given with --reference".into(),
        |path| format!("the recording {}", path.file_name().unwrap_or_default().display()),
    );
    let mut blocks = vec![
        Block::Heading("The source".into()),
        Block::Text(
            "Learning to Ascend Stairs and Ramps trained an 18-muscle walker by PPO to imitate a recording, for up to seven days. On the stairs it falls at the top. Its correlations leave out the last 0.5 s, and ours leave out nothing.".into(),
        ),
        Block::Text(format!(
            "Here both learn from nothing to imitate {source}: human-18 with the paper's settings for {} s, and human with ours for {} s.",
            plan.seconds(SECONDS[0]),
            plan.seconds(SECONDS[1])
        )),
        Block::Heading("Results".into()),
        Block::table(
            "Means over 32 starts that training never saw. Correlations are with the reference as it came, and a body that fell counts as held still. Standing is within 0.3 m of where the reference ends, 2 s later.",
            &["", "Published", &both[0].label, &both[1].label],
            FIGURES.iter().zip(published).map(row),
        ),
        Block::Figure {
            caption: "The best brain's likeness to the reference as it learns, a line for each seed.".into(),
            chart: Chart { axes: ["Seconds of wall time".into(), "Score".into()], series: both.iter().map(Runs::series).collect() },
        },
    ];
    let shown = [(&*both[1].label, &trajectories[1]), (&*both[0].label, &trajectories[0])];
    let angles = FIGURES[..4].iter().map(|(_, name, _)| Quantity::Angle(name.to_string()));
    blocks.extend(angles.chain(["r", "l"].map(|foot| Quantity::Ground(foot.into()))).map(|quantity| Block::Figure {
        caption: "The first start of the first seed.".into(),
        chart: quantity.chart(&shown, Against::Time),
    }));
    blocks.extend([
        Block::table(
            "Peak force in each tendon, in newtons, in the first start of the first seed.",
            &["Muscle", &both[0].label, &both[1].label],
            peaks[1].iter().map(muscle_row),
        ),
        Block::Heading("Where this departs from the source".into()),
        Block::Text(
            "Under the paper's settings the network, on/off excitations, reward, elastic-foundation contact, strength and lean are the paper's. The observations are Sinew's, as are PPO's batch and rate, and the recording is first fitted to the body and the ground.".into(),
        ),
        Block::Text(
            "Our settings add hip abductors and adductors, so that the body can balance sideways. A small network moves the targets of stretch reflexes around the reference. Three trials in ten start part of the way through, and one that strays ends early. No helping force is used at any time.".into(),
        ),
    ]);
    if !changes.is_empty() {
        blocks.push(Block::table(
            "For our settings.",
            &["What fitting the recording changed"],
            changes.into_iter().map(|it| vec![it]),
        ));
    }
    let results =
        json!({"paper": both[0], "ours": both[1], "peak_muscle_forces": {"paper": peaks[0], "ours": peaks[1]}});
    Ok(Findings { blocks, results })
}

fn peak_forces(trajectory: &Trajectory) -> Vec<(String, f64)> {
    let muscles = trajectory.body().muscles.iter().enumerate();
    muscles
        .map(|(index, muscle)| (muscle.name.clone(), trajectory.peak(|moment| moment.body.tensions[index])))
        .collect()
}

fn measure(run: &mut Run) {
    let trajectories = run.trajectories();
    let mean =
        |figure: &dyn Fn(&Trajectory) -> f64| trajectories.iter().map(figure).sum::<f64>() / trajectories.len() as f64;
    let joints = [0, 1, 2, 3].map(|joint| mean(&|trajectory| trajectory.correlation(FIGURES[joint].1).unwrap_or(0.0)));
    run.figures.extend(FIGURES.iter().map(|figure| figure.1).zip(joints));
    run.figures.insert("mean_correlation", joints.iter().sum::<f64>() / 4.0);
    for (side, name) in ["peak_ground_force_r", "peak_ground_force_l"].into_iter().enumerate() {
        run.figures.insert(name, mean(&|trajectory| trajectory.peak(|moment| moment.ground[side].y)));
    }
}
