use glam::Vec3;

use crate::{Rig, creature};

/// Two pairs of legs in an A, which would do the splits at their hinge.
fn trestle(constraint: &str) -> Rig {
    let fields = format!(
        r#"bones: [
            (name: "left", from: (0, 0.3, 0), to: (-0.5, 0.03, 0), radius: 0.03),
            (name: "right", parent: "left", joint: Hinge(axis: (0, 0, 1), range: (-90, 90)), from: (0, 0.3, 0), to: (0.5, 0.03, 0), radius: 0.03),
            (name: "a", parent: "left", joint: Fixed, from: (-0.5, 0.03, -0.1), to: (-0.5, 0.03, 0.1), radius: 0.03),
            (name: "b", parent: "right", joint: Fixed, from: (0.5, 0.03, -0.1), to: (0.5, 0.03, 0.1), radius: 0.03),
        ], {constraint}"#
    );
    let mut rig = Rig::new(creature(&fields), vec![], |_| {});
    rig.worlds.inputs.pushes[1].set_lane(0, Vec3::NEG_Y * 100.0);
    rig.run(3.0);
    rig
}

const BRACE: &str = r#"(name: "brace", from: ("left", (-0.25, 0.165, 0)), to: ("right", (0.25, 0.165, 0)))"#;

#[test]
fn a_strut_holds_a_triangle_that_collapses_without_it() {
    assert!(trestle("").coordinate(6) > 0.8);
    assert!(trestle(&format!("struts: [{BRACE}]")).coordinate(6).abs() < 0.01);
}

#[test]
fn struts_that_say_the_same_thing_twice_are_as_stable_as_one() {
    let rig = trestle(&format!("struts: [{BRACE}, {}]", BRACE.replace("brace", "again")));
    assert!(rig.coordinate(6).abs() < 0.01 && rig.velocity().length() < 1e-3);
}

#[test]
fn a_ligament_gives_and_only_pulls() {
    let mut rig = trestle(&format!("ligaments: [{BRACE}]"));
    assert!(rig.coordinate(6) > 0.02);
    rig.worlds.inputs.pushes[1].set_lane(0, Vec3::ZERO);
    rig.worlds.inputs.torques[6][0] = -60.0;
    rig.run(0.3);
    assert!(rig.coordinate(6) < -1.0);
}
