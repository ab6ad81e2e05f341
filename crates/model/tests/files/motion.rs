//! A table means what its own model meant.

use sinew_model::motion::{Controls, Motion, Wanted};
use sinew_model::{Body, BodySource, Result, Table};

use crate::assert_refused;

const LEGS: &str = "hip_flexion_r,hip_flexion_l,knee_angle_r,knee_angle_l";

fn body(name: &str) -> Body {
    BodySource::open(name.as_ref()).unwrap().1
}

/// A second of strides, in degrees times `unit`. The knees bend by 5 to 55 degrees, in the way of `knee`.
fn strides(header: &str, titles: &str, unit: f64, knee: f64) -> String {
    let row = |row: u32| {
        let (sin, cos) = (f64::from(row) * 0.06).sin_cos();
        let angles = [20.0 * sin, -20.0 * sin, knee * (30.0 + 25.0 * cos), knee * (30.0 - 25.0 * cos)];
        format!("{},{}\n", f64::from(row) / 100.0, angles.map(|it| (it * unit).to_string()).join(","))
    };
    format!("{header}time,{titles}\n{}", (0..100).map(row).collect::<String>())
}

fn read(text: &str) -> Result<Motion> {
    Motion::new(&body("human"), &Table::parse(text)?, Wanted::States)
}

/// In degrees.
fn knee(motion: &Motion, row: usize) -> f64 {
    motion.frame(row).coordinates[body("human").coordinate("knee_angle_r").unwrap()].to_degrees()
}

#[test]
fn a_bent_knee_is_bent_whatever_its_model_calls_it() {
    let radian = 1_f64.to_radians();
    let paths = LEGS.split(',').map(|name| format!("/jointset/walker_knee/{name}/value")).collect::<Vec<_>>().join(",");
    for (header, titles, unit) in [("inDegrees=yes\nendheader\n", LEGS, 1.0), ("", LEGS, 1.0), ("", &paths, radian)] {
        for sign in [1.0, -1.0] {
            let motion = read(&strides(header, titles, unit, sign)).unwrap();
            assert!((knee(&motion, 0) + 55.0).abs() < 1e-9, "{titles}, {sign}");
            assert_eq!(motion.notes.concat().contains("Reversed the sign of knee_angle_r"), sign > 0.0);
        }
    }
}

#[test]
fn a_header_that_the_values_contradict_is_refused() {
    assert_refused(read(&strides("inDegrees=no\nendheader\n", LEGS, 1.0, -1.0)), &["radians", "inDegrees=yes"]);
    assert_refused(read(&strides("inDegrees=yes\nendheader\n", LEGS, 0.0175, -1.0)), &["degrees", "inDegrees=no"]);
}

#[test]
fn with_no_word_on_degrees_opensims_rules_count() {
    let folder = tempfile::tempdir().unwrap();
    for (name, header, angle) in [
        ("a.mot", "nRows=1", 2_f64.to_radians()),
        ("a.sto", "nRows=1", 2.0),
        ("a.mot", "version=1", 2.0),
        ("a.sto", "Angles are in degrees.", 2_f64.to_radians()),
    ] {
        let path = folder.path().join(name);
        std::fs::write(&path, format!("trial\n{header}\nendheader\ntime\tring1\n0\t2\n")).unwrap();
        assert_eq!(
            Motion::open(&body("worm"), &path, Wanted::States).unwrap().frame(0).coordinates[6],
            angle,
            "{name}, {header}"
        );
    }
}

#[test]
fn a_few_lost_frames_are_bridged_and_a_long_gap_is_refused() {
    let whole = strides("", LEGS, 1.0, -1.0);
    let without = |rows: std::ops::Range<usize>| {
        let lose = |(line, text): (usize, &str)| match text.split_once(',') {
            Some((time, _)) if rows.contains(&line) => format!("{time},NaN,NaN,,nan\n"),
            _ => format!("{text}\n"),
        };
        read(&whole.lines().enumerate().map(lose).collect::<String>())
    };
    let (bridged, whole) = (without(20..26).unwrap(), read(&whole).unwrap());
    assert!((knee(&bridged, 22) - knee(&whole, 22)).abs() < 0.1 && bridged.notes.concat().contains("6 of the rows"));
    assert_refused(without(20..50), &["line 21", "gap"]);
}

#[test]
fn columns_that_are_passed_over_are_named() {
    let motion = read(&strides("", &LEGS.replace("knee_angle_l", "knee_flexion_l"), 1.0, -1.0)).unwrap();
    assert!(motion.notes.concat().contains("knee_flexion_l"));
}

fn controls(text: &str) -> Result<Controls> {
    Controls::new(&body("worm"), &Table::parse(text)?)
}

fn first_excitation(controls: &Controls, time: f64) -> Option<f64> {
    controls.excitations(controls.place_at(time)?).reduce(f64::max)
}

#[test]
fn controls_are_read_as_cmc_moco_and_scone_write_them() {
    for titles in [
        "FX,ring1_flexor,ring1_reserve",
        "lambda_cid2_p0,/forceset/ring1_flexor,/forceset/reserve_jointset_ring1",
        "ring1_flexor.activation,ring1_flexor.excitation,ring1_flexor.mtu_force",
        "/forceset/ring1_flexor/activation,/forceset/ring1_flexor,/jointset/ring1/ring1/value",
    ] {
        let read = controls(&format!("time,{titles}\n0,0.9,0.25,40\n")).unwrap();
        assert_eq!(first_excitation(&read, 0.0), Some(0.25), "{titles}");
    }
    assert_refused(controls("time,ring1_flexor,ring1_extenser\n0,1,1"), &["ring1_extenser"]);
    assert_refused(controls("time,/forceset/ring1_flexor,/forceset/ring1_extenser\n0,1,1"), &["ring1_extenser"]);
}

#[test]
fn a_row_of_controls_holds_until_the_next_unless_they_are_interpolated() {
    let mut controls = controls("time,ring1_flexor\n1,0.25\n3,0.75").unwrap();
    let levels = |controls: &Controls| [0.0, 1.0, 2.0, 3.0, 9.0].map(|time| first_excitation(controls, time));
    assert_eq!(levels(&controls), [None, Some(0.25), Some(0.25), Some(0.75), Some(0.75)]);
    controls.is_interpolated = true;
    assert_eq!(levels(&controls), [0.25, 0.25, 0.5, 0.75, 0.75].map(Some));
}

#[test]
fn speeds_forces_and_markers_are_refused_as_what_they_are() {
    assert_refused(read(&strides("Speeds\ninDegrees=yes\nendheader\n", LEGS, 6.0, -1.0)), &["holds speeds"]);
    assert_refused(read(&strides("", LEGS, 6.0, -1.0)), &["speeds or forces"]);
    assert_refused(read("time,ground_force_vx,ground_force_vy,ground_force_vz\n0,0,700,0"), &["holds forces"]);
    assert_refused(read("time,A_x,A_y,A_z,B_x,B_y,B_z\n0,1,2,3,4,5,6"), &["markers", "inverse kinematics"]);
    assert_refused(controls("time,ring1_flexor\n0,450"), &["forces", "not excitations"]);
}
