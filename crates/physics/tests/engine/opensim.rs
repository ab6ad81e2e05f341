//! `data/answers.py` made the tables, with OpenSim 4.6.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use sinew_model::motion::{Controls, Motion, Wanted};
use sinew_model::{Arena, Body, BodySource, Table};
use sinew_physics::{Anatomy, InstructionSet, Model, Playback};

use crate::Rig;

fn data(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(name)
}

fn contraption() -> (Arc<Body>, Motion) {
    let body = BodySource::open(&data("contraption.osim")).unwrap().1;
    let motion = Motion::open(&body, &data("states.sto"), Wanted::States).unwrap();
    (Arc::new(body), motion)
}

#[test]
fn the_contraption_has_the_anatomy_that_opensim_gives_it() {
    let ((body, motion), table) = (contraption(), Table::open(&data("states.sto")).unwrap());
    let mut anatomy = Anatomy::new(body.clone(), InstructionSet::fastest());
    for row in 0..motion.times.len() {
        let check = |title: String, value: f32| {
            let expected = table.column(table.find(std::slice::from_ref(&title)).unwrap().unwrap()).unwrap()[row];
            assert!((f64::from(value) - expected).abs() < 1e-5, "{title} in row {row}: {value} against {expected}");
        };
        anatomy.set_pose(motion.frame(row).coordinates);
        for (index, bone) in body.bones.iter().enumerate() {
            "xyz"
                .chars()
                .zip(anatomy.origin(index).to_array())
                .for_each(|(axis, value)| check(format!("{}/{axis}", bone.name), value));
        }
        for (index, muscle) in body.muscles.iter().enumerate() {
            let (length, arms) = anatomy.muscle(index);
            check(format!("{}/length", muscle.name), length);
            for (coordinate, arm) in
                body.coordinates.iter().zip(arms).filter(|(c, _)| ["sx", "bend", "stroke"].contains(&c.name.as_str()))
            {
                check(format!("{}/moment_arm/{}", muscle.name, coordinate.name), arm);
            }
        }
    }
}

#[test]
fn a_moving_point_stops_at_the_end_of_its_coordinates_range() {
    let text = include_str!("../data/contraption.osim");
    let narrow = text.replace(r#"<Coordinate name="bend">"#, r#"<Coordinate name="bend"><range>0 1</range>"#);
    let body = Arc::new(BodySource::OpenSim(narrow).body().unwrap());
    let mut coordinates = body.rest_coordinates();
    coordinates[9] = 1.5;
    assert_eq!(body.muscles[1].path[1].local(&coordinates), Some(glam::dvec3(-0.05, 0.02, 0.01)));

    let mut anatomy = Anatomy::new(body.clone(), InstructionSet::fastest());
    anatomy.set_pose(coordinates.clone());
    assert!((f64::from(anatomy.muscle(1).0) - body.pose(coordinates).path_length(&body.muscles[1])).abs() < 1e-6);
}

#[test]
fn the_contraption_moves_as_it_does_in_opensim() {
    let (body, motion) = contraption();
    let controls = Controls::open(&body, &data("controls.sto")).unwrap();
    for (steps, tolerance) in [(10, 0.03), (100, 0.004)] {
        let model = Model::new(body.clone(), steps);
        let mut playback =
            Playback::new(model, &Arena::flat(), InstructionSet::fastest(), (0.0, &motion.frame(0)), Some(&controls));
        let mut has_landed = false;
        for (row, &time) in motion.times.iter().enumerate() {
            playback.advance_to(time);
            let readings = playback.worlds.readings();
            has_landed |= readings.links.iter().any(|link| link.ground_force.y[0] > 0.0);
            for ((ours, theirs), coordinate) in
                readings.frame(0).coordinates.iter().zip(motion.frame(row).coordinates).zip(&body.coordinates)
            {
                assert!(
                    (ours - theirs).abs() < tolerance,
                    "{} at {time} s, {steps} steps: {ours} against {theirs}",
                    coordinate.name
                );
            }
        }
        assert!(has_landed);
    }
}

/// Each is a small model that is easy to read otherwise than OpenSim does.
#[test]
fn quirks_of_the_format_mean_what_they_do_in_opensim() {
    let open = |name: &str| BodySource::open(&data(&format!("quirks/{name}.osim"))).unwrap().1;
    for (name, coordinate, seconds, theirs) in [
        ("ball_lock_speed", "rx", 0.5, -0.688),
        ("empty_function", "q", 0.5, -0.900),
        ("v3_no_inertia", "q", 0.5, 0.806),
        ("v3_defaults", "q", 0.5, -0.900),
        ("v4_isDisabled", "q", 0.5, 0.551),
        ("limit_spline2", "q", 0.5, -0.739),
        ("spheres_one_limb", "mtp_angle", 0.5, 0.103),
        ("small_sphere", "ty", 1.0, -0.031),
    ] {
        let mut rig = Rig::with_steps(100, open(name), vec![], |_| {});
        rig.run(seconds);
        let ours = rig.coordinate(rig.body.coordinate(coordinate).unwrap());
        assert!((ours - theirs).abs() < 0.005, "{name}: {ours} against {theirs}");
    }
    let mut anatomy = Anatomy::new(Arc::new(open("ball_lock_arm")), InstructionSet::fastest());
    anatomy.set_pose(vec![0.8, 0.0, 0.5]);
    assert!((anatomy.muscle(0).1[2] - 0.0596).abs() < 1e-4);
}
