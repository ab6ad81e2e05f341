use std::fmt::Write;

use sinew_model::motion::WHOLE;
use sinew_model::reference::Fit;
use sinew_model::signal::{correlation, mean};
use sinew_model::{Arena, Body, BodySource, Reference, Result};

use crate::assert_refused;

fn body(name: &str) -> Body {
    BodySource::open(name.as_ref()).unwrap().1
}

fn at(name: &str) -> usize {
    body("human").coordinate(name).unwrap()
}

/// Fits a motion of the human's, written in degrees at 50 Hz from 14 s on, with each row changed and some columns left out.
fn fit(made: &Reference, change: impl Fn(&mut [f32]), without: &[&str], to: &str, arena: &Arena) -> Result<Fit> {
    let human = body("human");
    let kept = || human.coordinates.iter().enumerate().filter(|(_, it)| !without.contains(&&*it.name));
    let mut text = format!(",time,{}\n", kept().map(|(_, it)| &*it.name).collect::<Vec<_>>().join(","));
    for (index, row) in made.original().iter().step_by(2).enumerate() {
        let mut row = row.clone();
        change(&mut row);
        let cells = kept().map(|(at, it)| if it.is_angle { row[at].to_degrees() } else { row[at] }.to_string());
        writeln!(text, "{index},{},{}", 14.0 + 0.02 * index as f64, cells.collect::<Vec<_>>().join(",")).unwrap();
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    Fit::open(file.path(), WHOLE, &body(to), arena)
}

#[track_caller]
fn assert_is_alike(fitted: &Reference, made: &Reference, metres: f32) {
    let knee = at("knee_angle_l");
    let pairs: Vec<_> =
        fitted.rows.iter().zip(made.original()).map(|(a, b)| (a[knee].into(), b[knee].into())).collect();
    assert!(fitted.first_time == 14.0 && correlation(&pairs) > Some(0.95), "{:?}", correlation(&pairs));
    let [end, wanted] = [fitted, made].map(|it| it.original().last().unwrap());
    assert!(
        ["pelvis_tx", "pelvis_ty"].map(at).iter().all(|&it| (end[it] - wanted[it]).abs() < metres),
        "{end:?} {wanted:?}"
    );
}

#[test]
fn a_generated_climb_ends_on_top_and_is_fitted_back_from_any_heading_rate_and_unit() {
    let (human, stairs) = (body("human"), Arena::built_in("lab-stairs").unwrap());
    let made = Reference::generate(&human, &stairs).unwrap();
    let top = human.pose(made.rows.last().unwrap().iter().copied().map(f64::from).collect());
    assert!((top.lowest().unwrap() - 0.6).abs() < 0.03);

    let [x, y, z, yaw] = ["pelvis_tx", "pelvis_ty", "pelvis_tz", "pelvis_rotation"].map(at);
    // Along -x from another place, with a heading that wraps at every step.
    let turned = |row: &mut [f32]| {
        let heading = row[yaw] + 0.02 * (9.0 * row[x]).sin();
        (row[x], row[y], row[z], row[0]) = (7.0 - row[x], row[y] - 0.8, 2.0 - row[z], -row[0]);
        row[yaw] = heading - std::f32::consts::PI.copysign(heading);
    };
    for to in ["human", "human-planar"] {
        let fitted = fit(&made, turned, &[], to, &stairs).unwrap().reference;
        assert_is_alike(&fitted, &made, 0.1);
        assert!(fitted.rows.iter().all(|row| row[yaw].abs() < 0.2));
    }
    assert_refused(fit(&made, turned, &[], "human", &Arena::flat()), &["miss the ground"]);
}

#[test]
fn a_walk_on_a_treadmill_or_with_no_pelvis_travels_as_its_planted_foot_says() {
    let (flat, x) = (Arena::flat(), at("pelvis_tx"));
    let made = Reference::generate(&body("human"), &flat).unwrap();
    let on_belt = fit(&made, |row| row[x] *= 0.01, &[], "human", &flat);
    let others = [&["pelvis_tx"][..], &["pelvis_tx", "pelvis_ty", "pelvis_tz"]];
    for fitted in others.map(|without| fit(&made, |_| {}, without, "human", &flat)).into_iter().chain([on_belt]) {
        let Fit { reference, changes, .. } = fitted.unwrap();
        assert_is_alike(&reference, &made, 0.5);
        assert!(changes.concat().contains("from the planted foot"), "{changes:?}");
    }
}

#[test]
fn a_fit_says_how_much_it_changed_and_refuses_to_reshape_a_curve() {
    let (flat, [hip, knee, ankle]) = (Arena::flat(), ["hip_flexion_r", "knee_angle_r", "ankle_angle_r"].map(at));
    let made = Reference::generate(&body("human"), &flat).unwrap();
    let crouch =
        |row: &mut [f32]| (row[hip], row[knee], row[ankle]) = (row[hip] + 0.15, row[knee] - 0.3, row[ankle] + 0.15);
    let Fit { reference, changes, rms_changes } = fit(&made, crouch, &[], "human", &flat).unwrap();
    let squares = reference.rows.iter().zip(made.original()).map(|(a, b)| f64::from(a[knee] - b[knee] + 0.3).powi(2));
    let (_, said) = rms_changes.iter().find(|(name, _)| name == "knee_angle_r").unwrap();
    assert!(*said > 5.0 && (mean(squares).sqrt().to_degrees() - said).abs() < 1.0, "{said}");
    assert!(changes.concat().contains("Straightened a knee"));

    let adduction = at("hip_adduction_r");
    let flung = fit(&made, |row| row[adduction] = 4.0 * row[hip], &[], "human", &flat);
    assert_refused(flung, &["reshape hip_adduction_r", "limit on that joint"]);
}
