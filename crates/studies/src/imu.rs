//! "Inertia-Constrained Reinforcement Learning": its own settings and ours, each with and without the sensor.

use serde_json::json;
use sinew_env::human::{Sensor, SensorHints, mean_stride};
use sinew_env::task::target::Target;
use sinew_model::Result;
use sinew_model::imu::Stride;
use sinew_model::signal::mean;

use crate::report::{Block, Findings};
use crate::runs::{Run, Runs, lesson};
use crate::{Chart, Plan, Study, plots};

pub const STUDY: Study = Study { name: "imu", title: "Walking like the wearer of a sensor", seeds: 3, run };

/// Of wall time for a run, in a quick study and in a whole one: with the paper's settings, and with ours.
const SECONDS: [[f64; 2]; 2] = [[8.0, 600.0], [35.0, 600.0]];
/// Each figure's title, its name in the results, its decimals, and what was published with the sensor and without.
const FIGURES: [(&str, &str, usize, &str); 13] = [
    ("Environment's reward", "score", 1, "190 and 160, at the peak"),
    ("Standing at the target, of 32", "succeeded", 0, ""),
    ("Furthest sideways, mean, m", "sideways", 2, "Less with the sensor"),
    ("RMSE, degrees", "imu_rmse", 2, ""),
    ("RMSE of a motionless pelvis", "motionless_rmse", 2, ""),
    ("RMSE in roll", "roll_rmse", 2, "0.88, no unit"),
    ("RMSE in pitch", "pitch_rmse", 2, "0.58"),
    ("RMSE in yaw", "yaw_rmse", 2, "1.59"),
    ("Correlation in roll", "roll_correlation", 2, ""),
    ("Correlation in pitch", "pitch_correlation", 2, ""),
    ("Correlation in yaw", "yaw_correlation", 2, ""),
    ("Seconds until its best brain", "seconds_to_best", 0, "Faster with the sensor"),
    ("Updates of the critic", "updates", 0, ""),
];

fn run(plan: &Plan) -> Result<Findings> {
    let virtual_one =
        || Sensor::open("human".as_ref(), "pelvis", &SensorHints::default(), plan.instructions).map(|(it, _)| vec![it]);
    let sensors = if plan.sensors.is_empty() { virtual_one()? } else { plan.sensors.clone() };
    let (ours, sensor) = (lesson("human", Target::default())?, &sensors[0]);
    let bone = ours.scenario.body.bone_named(&sensor.bone)?;
    let mut all = Vec::new();
    for (name, usual, seconds) in [("paper", ours.clone().as_in_paper()?, SECONDS[0]), ("ours", ours, SECONDS[1])] {
        for (how, sensors) in [("with", sensors.clone()), ("without", Vec::new())] {
            let mut lesson = usual.clone();
            lesson.scenario.task = Target { sensors, ..Target::default() }.into();
            let label = format!("{}, {how} the sensor", if name == "paper" { "The paper's" } else { "Ours" });
            let mut runs = Runs::train(
                plan,
                &label,
                &format!("{name}-{how}"),
                &lesson,
                &lesson.fastest_origin().0,
                plan.seconds(seconds),
            )?;
            runs.runs.iter_mut().for_each(|run| measure(run, bone, &sensor.stride));
            all.push(runs);
        }
    }

    let head: Vec<_> = ["", "Published"].into_iter().chain(all.iter().map(|runs| &*runs.label)).collect();
    let row = |&(title, name, decimals, published): &(&str, &str, usize, &str)| {
        [title.into(), published.into()].into_iter().chain(all.iter().map(|runs| runs.figure(decimals, name))).collect()
    };
    let trajectories = [&all[2], &all[3]].map(|runs| (&*runs.label, runs.runs[0].trajectories()));
    let strides = trajectories.each_ref().map(|(label, trajectories)| (*label, mean_stride(trajectories, bone)));
    let strides = strides.each_ref().map(|(label, stride)| (*label, stride.as_ref()));
    let mut blocks = vec![
        Block::Heading("The source".into()),
        Block::Text("Inertia-Constrained Reinforcement Learning to Enhance Human Motor Control Modeling trained a 22-muscle walker by SAC to walk 5 m to a target. Three of its ten reward terms were the pelvis's errors against a sensor that a person had worn.".into()),
        Block::Text(format!(
            "Here the recording is {}. The paper's settings learn from nothing for {} s. Ours start from the built-in walker human-target, which saw no sensor, and learn by {} for {} s.",
            if sensor.is_simulated { "simulated: it is of a virtual sensor on a simulated walker. Give a real one with --imu" } else { "the one that was given" },
            all[0].seconds,
            all[2].method.to_uppercase(),
            all[2].seconds
        )),
        Block::Heading("Results".into()),
        Block::table(
            "Over 32 starts that training never saw. Mean strides are compared, each about its own mean, at the one shift of phase that fits best. A walker that takes no whole stride has none.",
            &head,
            FIGURES.iter().map(row),
        ),
        Block::Figure {
            caption: "The best brain's reward as it learns, a line for each seed.".into(),
            chart: Chart { axes: ["Seconds of wall time".into(), "Reward".into()], series: all.iter().map(Runs::series).collect() },
        },
        Block::Figure { caption: "Eight starts of the first seed, from above.".into(), chart: plots::paths(&trajectories.each_ref().map(|(label, it)| (*label, &it[..8]))) },
    ];
    blocks.extend((0..3).map(|axis| Block::Figure {
        caption: "The mean stride of the first seed.".into(),
        chart: plots::sway(axis, &strides, Some(&sensor.stride)),
    }));
    blocks.extend([
        Block::Heading("Where this departs from the source".into()),
        Block::Text("The target stays at 5 m, there is no bonus at the time limit, and a walker that is up at the end is paid for its unfinished footstep. The paper compares raw angles by the clock; a worn sensor is crooked and has no heading, so we compare strides by their phase. It gives only the sensor's weights, so the others under its settings are ours, as are the cost of a fall, the five-step returns and the moment of distilling, after 3000 updates. Critics are distilled on the remembered actions.".into()),
        Block::Text("Our settings put a small network over stretch reflexes that follow a plain stride, and pay it at every step for keeping to that stride and to the field. The environment's own reward is what is reported, and what chooses the best brain, with the sensor's error if there is one.".into()),
    ]);
    Ok(Findings { blocks, results: json!({"recording_is_simulated": sensor.is_simulated, "walkers": all}) })
}

fn measure(run: &mut Run, bone: usize, sensor: &Stride) {
    let best = run.curve.iter().find(|point| point.best_score == run.champion.score);
    run.figures.extend([
        ("sideways", mean(run.outcomes.iter().map(|outcome| outcome.figures["sideways"]))),
        ("motionless_rmse", sensor.motionless_rmse()),
        ("seconds_to_best", best.map_or(0.0, |point| point.wall_seconds)),
    ]);
    if let Some(likeness) = mean_stride(&run.trajectories(), bone).map(|stride| stride.likeness(sensor)) {
        run.figures.insert("imu_rmse", likeness.rmse);
        run.figures
            .extend(FIGURES[5..].iter().map(|it| it.1).zip(likeness.errors.into_iter().chain(likeness.correlations)));
    }
}
