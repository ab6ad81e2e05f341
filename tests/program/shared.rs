//! Real gait models against OpenSim's answers. These need the reference data in `../shared`.

use std::path::Path;

use crate::{Folder, column, table};

const DATA: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../shared/data");

#[test]
#[ignore = "needs ../shared"]
fn gait_models_have_opensims_anatomy() {
    let folder = Folder::new();
    for model in ["gait14dof22musc", "gait2354_simbody", "gait10dof18musc"] {
        folder.json(&format!("analyze {DATA}/models/{model}.osim {DATA}/opensim/{model}/poses.mot --out a.sto"));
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
        ("walk_planar", "gait14dof22musc_planar"),
        ("walk_3d", "gait14dof22musc"),
        ("gait10dof18musc", "gait10dof18musc"),
    ] {
        let inputs = format!(
            "{DATA}/models/{model}.osim --controls {DATA}/opensim/{trial}/controls.sto --initial {DATA}/opensim/{trial}/states.sto"
        );
        let theirs = table(&Path::new(DATA).join("opensim").join(trial).join("states.sto"));
        let is_angle = |title: &&String| {
            title.ends_with("/value") && !["_tx/", "_ty/", "_tz/"].iter().any(|slide| title.contains(slide))
        };
        let angles = theirs.names.iter().filter(is_angle).map(|title| (title, column(&theirs, title)));
        let moving: Vec<_> =
            angles.filter(|(_, values)| values.iter().any(|value| (value - values[0]).abs() > 1e-6)).collect();

        for (step, limit) in [("", 0.75), ("--dt 0.0001", 0.2)] {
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
