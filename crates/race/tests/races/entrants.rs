//! An entrant brings a body and a controller, and nothing else.

use sinew_env::Brain;
use sinew_env::task::imitate::Imitate;
use sinew_env::task::walk::Walk;
use sinew_model::Reference;
use sinew_model::{Arena, Result};
use sinew_physics::InstructionSet;
use sinew_race::{Entrant, FRAME_SECONDS, Race, Replay, Rules};

use crate::racing::centre;
use crate::{arena, starters};

/// A brain that does nothing, in this body.
fn limp(body: &str) -> Entrant {
    let text = format!(
        r#"Brain(format: 1, task: Run, training: (method: "cma", seed: 0, simulated_seconds: 0, score: 0),
        controller: Rhythm((period: 1, tempo: 0, first_phase: 0, tone: 0, limbs: [], reflexes: [])),
        arena: (format: 1, name: "flat"), body: {body})"#
    );
    Brain::parse(&text).map(|brain| Entrant::new(&brain)).unwrap()
}

/// An OpenSim ball in a plane, with these extra elements in its model, its forces and its coordinate `x`.
fn ball(joint: &str, [model, forces, x]: [&str; 3]) -> Entrant {
    let others = if joint == "PlanarJoint" {
        [r#"<Coordinate name="rz"/>"#, r#"<Coordinate name="y"><default_value>0.1</default_value></Coordinate>"#]
    } else {
        [""; 2]
    };
    limp(&format!(
        r##"OpenSim(r#"<OpenSimDocument Version="40000"><Model name="Ball">{model}
        <BodySet><objects><Body name="b"><mass>1</mass><inertia>0.01 0.01 0.01 0 0 0</inertia></Body></objects></BodySet>
        <JointSet><objects><{joint} name="j"><socket_parent_frame>/ground</socket_parent_frame>
        <socket_child_frame>/bodyset/b</socket_child_frame>
        <coordinates>{}<Coordinate name="x">{x}</Coordinate>{}</coordinates></{joint}></objects></JointSet>
        <ContactGeometrySet><objects>
        <ContactHalfSpace name="floor"><socket_frame>/ground</socket_frame><orientation>0 0 -1.6707963</orientation></ContactHalfSpace>
        <ContactSphere name="ball"><socket_frame>/bodyset/b</socket_frame><radius>0.1</radius></ContactSphere>
        </objects></ContactGeometrySet>
        <ForceSet><objects>{forces}<HuntCrossleyForce name="contact"><HuntCrossleyForce::ContactParametersSet name="contact_parameters">
        <objects><HuntCrossleyForce::ContactParameters><geometry>floor ball</geometry><stiffness>1e6</stiffness>
        <dissipation>1</dissipation></HuntCrossleyForce::ContactParameters></objects></HuntCrossleyForce::ContactParametersSet>
        </HuntCrossleyForce></objects></ForceSet></Model></OpenSimDocument>"#)"##,
        others[0], others[1]
    ))
}

fn race(entrants: Vec<Entrant>, arena: Arena, seed: u64, seconds: f64) -> Result<Replay> {
    let rules = Rules { seconds, ..Rules::usual(&arena, seed) };
    Ok(Race::new(arena, entrants, rules, InstructionSet::fastest())?.finish())
}

#[test]
fn a_models_own_gravity_floor_speed_place_and_springs_get_it_nowhere() {
    let spring = "<SpringGeneralizedForce name=\"s\"><coordinate>x</coordinate><stiffness>50</stiffness>\
        <rest_length>40</rest_length></SpringGeneralizedForce>";
    for extras in [
        ["", "", ""],
        ["<gravity>1000 0 0</gravity>", "", ""],
        ["", spring, ""],
        ["", "", "<default_speed_value>200</default_speed_value>"],
        ["", "", "<default_value>29</default_value><range>-99 99</range>"],
    ] {
        let placing = race(vec![ball("PlanarJoint", extras)], arena("sprint"), 0, 2.0).unwrap().results[0];
        assert!(!placing.finished && placing.distance.abs() < 0.3, "{extras:?}: {placing:?}");
    }
    let refusal = race(vec![ball("SliderJoint", [""; 3])], arena("sprint"), 0, 2.0).err().unwrap();
    assert!(refusal.0.contains("entrant 1") && refusal.0.contains("guides it"), "{refusal}");
}

#[test]
fn a_human_starts_at_a_walk_whatever_its_brain_asks_for() {
    let mut runner = Brain::open("human".as_ref()).unwrap();
    runner.scenario.task = Walk { speed: 3.0 }.into();
    let mut flyer = Brain::open_for("human".as_ref(), &arena("lab-ramp")).unwrap();
    let x = flyer.scenario.body.coordinate("pelvis_tx").unwrap();
    let mut reference = Reference::clone(&flyer.scenario.guidance().reference.unwrap());
    (0_u16..).zip(&mut reference.rows).for_each(|(row, it)| it[x] = f32::from(row.min(9)));
    flyer.scenario.task = Imitate { reference: Some(reference.into()) }.into();
    for brain in [runner, flyer] {
        let replay = race(vec![Entrant::new(&brain)], arena("sprint"), 0, 0.2).unwrap();
        let speed = (centre(&replay, 1, 0) - centre(&replay, 0, 0)).x / FRAME_SECONDS;
        assert!((0.5..1.6).contains(&speed), "{speed} m/s");
    }
}

#[test]
fn all_start_equally_far_from_the_finish_however_wide_a_rival_is() {
    let wide = limp(
        r#"Creature((format: 1, name: "Wide", bones: [(name: "a", from: (0, 0, -4.9), to: (0, 0, 4.9), radius: 0.05)]))"#,
    );
    for seed in 0..4 {
        let replay =
            race([starters("crab hound giraffe"), vec![wide.clone(); 2]].concat(), arena("sprint"), seed, 0.1).unwrap();
        assert!(
            (0..5).all(|racer| centre(&replay, 0, racer).x.abs() < 0.01 && centre(&replay, 0, racer).z.abs() < 5.0)
        );

        // The way to the slalom's first gate is by its nearer post.
        let replay = race(starters("crab hound giraffe worm seal beetle"), arena("slalom"), seed, 0.1).unwrap();
        let way = |racer| {
            let start = centre(&replay, 0, racer);
            (7.0 - start.x).hypot(start.z - start.z.clamp(0.3, 2.7))
        };
        assert!((1..6).all(|racer| (way(racer) - way(0)).abs() < 0.01));
    }
}
