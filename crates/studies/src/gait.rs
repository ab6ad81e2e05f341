//! Walking by reflex, in the plane and in 3D, at three speeds, beside a recording that training never sees.

use serde_json::json;
use sinew_env::Moment;
use sinew_env::task::walk::Walk;
use sinew_model::motion::{Motion, Wanted};
use sinew_model::signal::{correlation, mean, mean_cycle};
use sinew_model::{Body, Result, reference};

use crate::plots::{Against, Quantity, in_percent};
use crate::report::{Block, Findings};
use crate::runs::{Run, Runs, lesson};
use crate::{Plan, Study};

pub const STUDY: Study = Study { name: "gait", title: "Walking by reflex", seeds: 3, run };

const SPEEDS: [f64; 3] = [1.0, 1.3, 1.6];
/// Each with its wall time for a run, in a quick study and in a whole one.
const BODIES: [(&str, [f64; 2]); 2] = [("human-planar", [8.0, 60.0]), ("human", [20.0, 600.0])];
const SETTLING_TICKS: usize = 300;
const JOINTS: [&str; 3] = ["hip_flexion_r", "knee_angle_r", "ankle_angle_r"];

fn run(plan: &Plan) -> Result<Findings> {
    let recorded = recorded_cycles(plan, &lesson("human", Walk::default())?.scenario.body)?;
    let mut all = Vec::new();
    for ((body, seconds), speed) in BODIES.into_iter().flat_map(|body| SPEEDS.map(|speed| (body, speed))) {
        let lesson = lesson(body, Walk { speed })?;
        let (label, stem) = (format!("{body} at {speed:.1} m/s"), format!("{body}-{speed:.1}"));
        let mut runs = Runs::train(plan, &label, &stem, &lesson, &lesson.fastest_origin().0, plan.seconds(seconds))?;
        runs.runs.iter_mut().for_each(|run| measure(run, speed, recorded.as_ref()));
        all.push(runs);
    }

    let row = |runs: &Runs| {
        let figures =
            [(0, "stayed_up"), (2, "speed"), (2, "worst_speed_error")].into_iter().chain(JOINTS.map(|it| (2, it)));
        [runs.label.clone()].into_iter().chain(figures.map(|(decimals, name)| runs.figure(decimals, name))).collect()
    };
    let head = ["Walker", "Stayed up, of 32", "Speed, m/s", "Worst error, m/s", "Hip", "Knee", "Ankle"];
    let mut blocks = vec![
        Block::Heading("The method".into()),
        Block::Text(
            "Geyer and Herr (2010) and Song and Geyer (2015) walk by reflexes of force, length and trunk lean, switched by stance and swing, with neural delays of 5, 10 and 20 ms. Ours are tuned by CMA-ES for a speed, for low effort, and to keep near a plain stride of ten poses that is part of Sinew. Each run starts from the built-in walker of its kind, which was tuned for 1.3 m/s. No run sees a recording.".into(),
        ),
        Block::Text(
            "Ours depart from theirs in the swing, where the foot aims at a place ahead of the centre of mass, and in having terms for speed and heading. They give no correlations to set beside these.".into(),
        ),
        Block::Heading("Results".into()),
        Block::table(
            "From 32 starts that training never saw. Speed is over the last 5 s. The last three columns correlate the first start's mean stride with the recording's, each from where the foot is furthest ahead; they need --reference.",
            &head,
            all.iter().map(row),
        ),
    ];
    let shown: Vec<_> =
        all.iter().skip(1).step_by(SPEEDS.len()).map(|runs| (&*runs.label, runs.runs[0].trajectory(0))).collect();
    let trajectories: Vec<_> = shown.iter().map(|(label, trajectory)| (*label, trajectory)).collect();
    for (place, quantity) in
        JOINTS.map(|it| Quantity::Angle(it.into())).into_iter().chain([Quantity::Ground("r".into())]).enumerate()
    {
        let mut chart = quantity.chart(&trajectories, Against::Cycle);
        let cycle = recorded.as_ref().and_then(|cycles| cycles.get(place));
        chart.series.extend(cycle.map(|cycle| ("Recording".into(), vec![in_percent(cycle.clone())])));
        blocks.push(Block::Figure { caption: "The mean stride of the first seed.".into(), chart });
    }
    Ok(Findings { blocks, results: json!({"walkers": all}) })
}

fn recorded_cycles(plan: &Plan, body: &Body) -> Result<Option<[Vec<f64>; 3]>> {
    let Some(path) = &plan.reference else { return Ok(None) };
    let motion = Motion::open(body, path, Wanted::Poses(plan.between))?;
    motion.notes.iter().cloned().for_each(plan.tell);
    let strides = reference::strides(&motion, body, plan.between).map_err(|refusal| refusal.within(path.display()))?;
    Ok(Some(cycles(&strides, body)))
}

/// The mean stride of each of [`JOINTS`], in degrees.
fn cycles(strides: &[Vec<Vec<f64>>], body: &Body) -> [Vec<f64>; 3] {
    let cycle = |index: usize| {
        let each =
            strides.iter().map(|rows| mean_cycle([[0, rows.len() - 1]].iter(), |row| rows[row][index].to_degrees()));
        let sum = each.reduce(|sum, one| sum.iter().zip(one).map(|(a, b)| a + b).collect());
        sum.into_iter().flatten().map(|sum| sum / strides.len() as f64).collect()
    };
    JOINTS.map(|name| body.coordinate(name).map(cycle).unwrap_or_default())
}

fn measure(run: &mut Run, wanted: f64, recorded: Option<&[Vec<f64>; 3]>) {
    let speeds: Vec<_> = run.outcomes.iter().filter(|it| !it.fell).map(|it| it.speed).collect();
    run.figures.insert("speed", mean(speeds.iter().copied()));
    run.figures.insert("worst_speed_error", speeds.iter().map(|speed| (speed - wanted).abs()).fold(f64::NAN, f64::max));
    let (trajectory, body) = (run.trajectory(0), run.champion.environment.body().clone());
    let row = |moment: &Moment| moment.body.coordinates.iter().copied().map(f64::from).collect();
    let strides =
        reference::strides_in(&Vec::from_iter(trajectory.moments.iter().skip(SETTLING_TICKS).map(row)), &body);
    let ours = cycles(&strides.unwrap_or_default(), &body);
    for ((name, ours), theirs) in JOINTS.into_iter().zip(ours).zip(recorded.into_iter().flatten()) {
        let pairs: Vec<_> = ours.into_iter().zip(theirs.iter().copied()).collect();
        run.figures.insert(name, correlation(&pairs).unwrap_or(0.0));
    }
}
