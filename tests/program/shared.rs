//! Real gait models against OpenSim's answers. These need the reference data in `../shared`.

use std::path::Path;

use glam::Vec2;
use sinew_control::{Block, Goals, Situation};
use sinew_env::Scenario;
use sinew_env::human::FootstepReward;
use sinew_env::task::target::Target;
use sinew_model::motion::{Motion, Wanted};
use sinew_model::signal::mean;
use sinew_model::{Arena, BodySource};
use sinew_physics::{InstructionSet, Worlds};

use crate::{Folder, column, number, table};

const DATA: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../shared/data");

#[test]
#[ignore = "needs ../shared"]
fn gait_models_have_opensims_anatomy() {
    let folder = Folder::new();
    let files =
        ["gait14dof22musc", "gait2354_simbody", "gait10dof18musc"].map(|it| (it, format!("{DATA}/models/{it}.osim")));
    for (model, body) in files.into_iter().chain([("gait14dof22musc", "human".into())]) {
        folder.json(&format!("analyze {body} {DATA}/opensim/{model}/poses.mot --out a.sto"));
        let (ours, theirs) =
            (table(&folder.path("a.sto")), table(format!("{DATA}/opensim/{model}/analysis.sto").as_ref()));
        let errors =
            theirs.names[1..].iter().flat_map(|title| column(&ours, title).into_iter().zip(column(&theirs, title)));
        let worst = errors.map(|(a, b)| (a - b).abs()).fold(0.0, f64::max);
        println!("{model}: positions, lengths and moment arms within {:.4} mm", worst * 1e3);
        assert!(worst < 1e-5);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn gait_models_replay_opensims_trials() {
    let folder = Folder::new();
    for (trial, model) in [
        ("walk_planar", format!("{DATA}/models/gait14dof22musc_planar.osim")),
        ("walk_3d", format!("{DATA}/models/gait14dof22musc.osim")),
        ("walk_3d", "human".into()),
        ("gait10dof18musc", format!("{DATA}/models/gait10dof18musc.osim")),
    ] {
        let inputs = format!(
            "{model} --controls {DATA}/opensim/{trial}/controls.sto --initial {DATA}/opensim/{trial}/states.sto"
        );
        let theirs = table(&Path::new(DATA).join("opensim").join(trial).join("states.sto"));
        let is_angle = |title: &&String| {
            title.ends_with("/value") && !["_tx/", "_ty/", "_tz/"].iter().any(|slide| title.contains(slide))
        };
        let angles = theirs.names.iter().filter(is_angle).map(|title| (title, column(&theirs, title)));
        let moving: Vec<_> =
            angles.filter(|(_, values)| values.iter().any(|value| (value - values[0]).abs() > 1e-6)).collect();

        for (step, limit) in [("--dt 0.001", 0.75), ("", 0.3), ("--dt 0.0001", 0.2)] {
            let window = |row: usize| {
                folder.json(&format!(
                    "simulate {inputs} --from {} --to {} {step} --out a.sto",
                    theirs.times[row],
                    theirs.times[row + 30]
                ));
                let ours = table(&folder.path("a.sto"));
                let pairs =
                    moving.iter().flat_map(|(title, values)| column(&ours, title).into_iter().zip(&values[row..]));
                pairs.map(|(a, b)| (a - b).to_degrees().powi(2)).sum::<f64>() / (31 * moving.len()) as f64
            };
            let squares: Vec<f64> = (0..theirs.times.len() - 30).step_by(5).map(window).collect();
            let (rms, worst) = (
                (squares.iter().sum::<f64>() / squares.len() as f64).sqrt(),
                squares.iter().copied().fold(0.0, f64::max).sqrt(),
            );
            println!(
                "{trial} {step}: {rms:.3} degrees RMS over {} windows, and {worst:.3} in the worst",
                squares.len()
            );
            assert!(rms <= limit);
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn the_environment_observes_and_rewards_as_learn_to_move_does() {
    for (trial, body) in [("walk_planar", "human-planar"), ("walk_3d", "human")] {
        let (source, body) = BodySource::open(body.as_ref()).unwrap();
        let scenario = Scenario::new(source, body.into(), Target::KIND, Arena::flat());
        let environment = scenario.compile(InstructionSet::fastest()).unwrap();
        let states =
            Motion::open(environment.body(), format!("{DATA}/opensim/{trial}/states.sto").as_ref(), Wanted::States)
                .unwrap();
        let (theirs, mut worlds) = (
            table(format!("{DATA}/opensim/{trial}/observations.sto").as_ref()),
            Worlds::new(environment.plant.model.clone(), environment.ground.clone(), environment.instructions, 1),
        );
        let observe = |row| {
            worlds.place(0, &states.frame(row));
            worlds.advance(0);
            let (plant, mut seen) = (&environment.plant, Vec::new());
            Block::LearnToMove
                .observe(&Situation { plant, worlds: &worlds, goals: &Goals::default(), ticks: 0 }, &mut seen);
            seen
        };
        let ours: Vec<_> = (0..states.times.len()).map(observe).collect();
        for (place, title) in theirs.names[1..98].iter().enumerate() {
            let (values, kind) =
                (column(&theirs, title), ["grf", "/force", "/velocity"].into_iter().find(|it| title.contains(it)));
            let alike =
                |kind| theirs.names.iter().filter(move |it| it.contains(kind)).flat_map(|it| column(&theirs, it));
            let limit = kind.map_or(1e-3, |kind| 0.02 * alike(kind).fold(0.0, |most, it| it.abs().max(most)));
            let worst = values.iter().zip(&ours).map(|(a, b)| (a - f64::from(b[place][0])).abs()).fold(0.0, f64::max);
            assert!(worst <= limit, "{trial}, {title}: {worst} is over {limit}");
        }

        let (loads, mut footsteps) =
            (["r/grf/upward", "l/grf/upward"].map(|it| column(&theirs, it)), FootstepReward::default());
        for (row, reward) in column(&theirs, "reward").into_iter().enumerate().skip(1) {
            let frame = states.frame(row);
            let [x, z] =
                ["pelvis_tx", "pelvis_tz"].map(|it| frame.speeds[environment.body().coordinate(it).unwrap()] as f32);
            let effort = frame.activations.iter().map(|it| it * it).sum::<f64>() as f32;
            let earned = footsteps.earn(Vec2::new(x - 1.4, z), effort, loads.each_ref().map(|it| it[row] as f32));
            assert!((earned - reward).abs() < 1e-3, "{trial}, row {row}: {earned} is not {reward}");
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn real_sensors_are_read_or_get_a_message() {
    let folder = Folder::new();
    for (file, walk) in [("healthy", [5.0, 11.0]), ("ms", [6.5, 12.0])] {
        let found = folder.json(&format!("imu {DATA}/imu/lower_back_{file}.csv --rate 100 --out a.csv"));
        assert!(
            (0..2).all(|end| (number(&found["walking"][0][end]) - walk[end]).abs() < 0.5)
                && number(&found["forward"][2]) > 0.9
        );
        folder.refuses(&format!("imu {DATA}/imu/lower_back_{file}.csv --out a.csv"), 1, &["--rate"]);
    }
    folder.refuses(&format!("imu {DATA}/imu/shimmer_export.csv --out a.csv"), 1, &["rounded"]);

    let xsens = format!("{DATA}/imu/xsens_treadmill_stroke.txt");
    let cut = |line: &str| line.split('\t').take(17).collect::<Vec<_>>().join("\t") + "\n";
    std::fs::write(
        folder.path("raw.txt"),
        std::fs::read_to_string(&xsens).unwrap().lines().map(cut).collect::<String>(),
    )
    .unwrap();
    let [own, fused] = [&xsens, "raw.txt"]
        .map(|file| (folder.json(&format!("imu {file} --out a.csv")), table(&folder.path("a.csv"))).1);
    for axis in ["roll", "pitch"] {
        let gaps: Vec<_> = column(&own, axis).into_iter().zip(column(&fused, axis)).map(|(a, b)| a - b).collect();
        let rms = (mean(gaps.iter().map(|it| it * it)) - mean(gaps.iter().copied()).powi(2)).sqrt();
        println!("Xsens, {axis}: fusion is {rms:.2} degrees RMS from the sensor's own orientation");
        assert!(rms < 0.75 && rms > 0.0);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn opensims_own_treadmill_walk_travels_and_rajagopals_knees_bend() {
    let folder = Folder::new();
    for (subject, speeds) in [("treadmill/coordinates.mot", 1.0..1.2), ("overground/coordinates.sto", 1.0..1.5)] {
        let fit = folder.json(&format!("fit human {DATA}/subjects/{subject} --out a.sto"));
        let fitted = table(&folder.path("a.sto"));
        let [x, knee] = ["ground_pelvis/pelvis_tx", "knee_r/knee_angle_r"]
            .map(|it| column(&fitted, &format!("/jointset/{it}/value")));
        let seconds = number(&fit["to"]) - number(&fit["from"]);
        assert!(speeds.contains(&((x[(100.0 * seconds) as usize] - x[0]) / seconds)), "{subject}");
        assert!(knee.iter().all(|&angle| angle < 0.1) && knee.iter().any(|&angle| angle < -1.0), "{subject}");
    }
}
