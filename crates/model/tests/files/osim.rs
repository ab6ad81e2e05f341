use sinew_model::muscle::Law;
use sinew_model::{Body, BodySource, Result};

use crate::assert_refused;

const CONTRAPTION: &str = include_str!("../../../physics/tests/data/contraption.osim");

fn edited(old: &str, new: &str) -> Result<Body> {
    assert!(CONTRAPTION.contains(old));
    BodySource::OpenSim(CONTRAPTION.replace(old, new)).body()
}

#[test]
fn physics_that_is_not_supported_is_refused_by_name() {
    let wrap = "</PathPointSet><PathWrapSet><objects><PathWrap><wrap_object>knuckle</wrap_object></PathWrap></objects></PathWrapSet>";
    assert_refused(edited("</PathPointSet>", wrap), &["biceps", "knuckle", "wrapping"]);
    assert_refused(edited("SpringGeneralizedForce", "BushingForce"), &["BushingForce", "return"]);
    assert_refused(edited("SliderJoint", "EllipsoidJoint"), &["EllipsoidJoint", "rail"]);
    assert_refused(edited("ContactSphere", "ContactMesh"), &["ContactMesh", "hand"]);
    assert_refused(edited("SimmSpline", "GCVSpline"), &["GCVSpline"]);
    assert_refused(edited("<locked>true</locked>", "<prescribed>true</prescribed>"), &["held", "prescribed"]);
    assert_refused(
        edited("<Ground", r#"<components><PathSpring name="hidden"/></components><Ground"#),
        &["PathSpring", "hidden"],
    );
}

#[test]
fn what_changes_no_physics_is_let_through() {
    let disabled = r#"<BushingForce name="off"><appliesForce>false</appliesForce></BushingForce><CoordinateActuator "#;
    assert_eq!(edited("<CoordinateActuator ", disabled).unwrap().dofs(), 11);
    assert!(
        edited(
            "<mass>6</mass>",
            r#"<mass>6</mass><WrapObjectSet><objects><WrapCylinder name="idle"/></objects></WrapObjectSet>"#
        )
        .is_ok()
    );
}

#[test]
fn a_broken_model_is_refused_with_the_part_named() {
    assert_refused(edited("<mass>6</mass>", "<mass>NaN</mass>"), &["hull", "mass"]);
    assert_refused(edited("<mass>6</mass>", "<mass>-6</mass>"), &["hull", "mass"]);
    assert_refused(edited("<axis>0 0 1</axis>", "<axis>0 0 0</axis>"), &["rotation1", "elbow", "zero"]);
    assert_refused(edited("<socket_parent>/ground", "<socket_parent>/bodyset/arm"), &["float", "circular"]);
    assert_refused(edited("<socket_parent>/ground", "<socket_parent>/bodyset/keel"), &["keel"]);
    assert_refused(edited("40000", "50000"), &["newer"]);
    assert_refused(edited("</Model></OpenSimDocument>", ""), &["cut short"]);
    assert_refused(edited("<Ground", &"<a>".repeat(100_000)), &["deep"]);
}

#[test]
fn a_name_that_is_given_twice_gets_a_number_as_in_opensim() {
    let body = edited(r#"name="tether""#, r#"name="biceps""#).unwrap();
    assert_eq!(body.muscles.iter().map(|it| &it.name).collect::<Vec<_>>(), ["biceps", "triceps", "ram", "biceps_0"]);
    let twice = include_str!("../../../physics/tests/data/quirks/joint_named_twice.osim");
    assert_eq!(BodySource::OpenSim(twice.into()).body().unwrap().mass(), 4.0);
}

#[test]
fn a_default_speed_is_part_of_the_rest_frame() {
    let body =
        edited(r#"<Coordinate name="ry">"#, r#"<Coordinate name="ry"><default_speed_value>3</default_speed_value>"#)
            .unwrap();
    assert_eq!(body.rest_frame().speeds[..3], [0.0, 3.0, 0.0]);
}

#[test]
fn a_defaults_list_stands_in_for_what_a_muscle_leaves_out() {
    let body = edited(
        "<Ground",
        r#"<defaults><Thelen2003Muscle name="default"><Flen>1.8</Flen></Thelen2003Muscle></defaults><Ground"#,
    )
    .unwrap();
    assert!(
        matches!(body.muscles[0].law, Law::Thelen(law) if law.max_eccentric_force == 1.8 && law.speed_shape == 0.25)
    );
}
