//! The synthetic therapist, and the study of babbling.

use std::fs::{self, File};
use std::sync::Arc;

use serde_json::{Value, json};
use sinew_clinic::{Assistance, Helper, INTERVAL, Patient, Relay, Session, Symmetry, Therapist};
use sinew_physics::InstructionSet;

use crate::{Folder, number};

#[test]
fn a_therapist_is_learned_from_recorded_pairs() {
    let folder = Folder::new();
    folder.json("therapist record --pairs 2 --seconds 12 --seed 5 --out .");
    let trained =
        folder.json("therapist train simulated-pair-00.csv simulated-pair-01.csv --updates 150 --out a.therapist");
    assert!(number(&trained["test_rmse"]) < number(&trained["copy_patient_rmse"]).min(0.1), "{trained}");
    assert_eq!(folder.json("inspect a.therapist")["kind"], "therapist");
    fs::write(folder.path("bad.csv"), "time,patient_hip_l\n0,0\n").unwrap();
    folder.refuses("therapist train bad.csv --out b.therapist", 1, &["bad.csv", "patient_knee_l"]);
    let bracketed = fs::read_to_string(folder.path("simulated-pair-00.csv")).unwrap().replace(",-", ",(");
    fs::write(folder.path("bad.csv"), bracketed).unwrap();
    folder.refuses("therapist train bad.csv --out b.therapist", 1, &["bad.csv", "line", "no finite number"]);
}

#[test]
fn the_built_in_model_evens_out_a_patient_that_it_never_saw() {
    let (simd, therapist) = (InstructionSet::fastest(), Arc::new(Therapist::built_in()));
    for is_left in [true, false] {
        let [unaided, helped] =
            [Helper::Nobody, Helper::Model(Box::new(Relay::new(therapist.clone(), simd)))].map(|helper| {
                let mut session = Session::new(
                    Patient { is_left, severity: 0.75, speed: 1.08 },
                    helper,
                    Assistance::default(),
                    3,
                    simd,
                );
                session.advance_to(9.0);
                assert!(!session.has_fallen());
                Symmetry::of(&session.moments[700..]).unwrap().asymmetry
            });
        assert!(unaided > 4.0 && helped < unaided * 2.0 / 3.0, "{unaided} and {helped}");
    }
}

#[test]
fn nothing_but_the_ground_carries_an_unaided_patient_along() {
    let (patient, simd) = (Patient { is_left: true, severity: 0.75, speed: 1.2 }, InstructionSet::fastest());
    let mut session = Session::new(patient, Helper::Nobody, Assistance::default(), 0, simd);
    for sample in 1..1000 {
        session.advance_to(f64::from(sample) * INTERVAL);
        assert!(session.worlds().all(|worlds| worlds.inputs.torques.iter().all(|torque| torque[0] == 0.0)));
    }
    assert!(!session.has_fallen() && session.moments[900].speed > 0.5);
}

#[test]
fn serving_answers_every_line_and_gives_no_torque_for_a_bad_or_stale_one() {
    let sample = |step: u32| {
        json!({"time": f64::from(step) * 0.003, "angles": [3.0, -0.3, 0.1, -0.2], "speeds": [0, 0, 0, 0]}).to_string()
    };
    let mut lines: Vec<_> = (0..50).map(sample).collect();
    lines.extend([
        r#"{"range_deg": 2}"#.into(),
        sample(50),
        r#"{"lookahead_ms": 6}"#.into(),
        sample(51).replace('}', r#","stiffness":0}"#),
    ]);
    let bad = [
        sample(51),
        sample(52).replace("3.0", "NaN"),
        sample(52).replace("3.0", "1e30"),
        "x".repeat(9000),
        sample(52).replace("0.156", "1e300"),
    ];
    lines.extend(bad.into_iter().chain([
        r#"{"stiffness": -1}"#.into(),
        r#"{"stifness": 1}"#.into(),
        sample(52),
        sample(200),
        sample(201),
    ]));
    let folder = Folder::new();
    fs::write(folder.path("in"), lines.join("\n")).unwrap();
    let output =
        folder.command("therapist serve built-in").stdin(File::open(folder.path("in")).unwrap()).output().unwrap();
    let answers: Vec<Value> =
        String::from_utf8(output.stdout).unwrap().lines().map(|it| serde_json::from_str(it).unwrap()).collect();

    let none = json!([0.0, 0.0, 0.0, 0.0]);
    assert!(
        output.status.success()
            && answers.len() == lines.len()
            && answers[..49].iter().all(|it| *it == json!({"ready": false}))
    );
    assert!(answers[49]["torques"][0] == -50.0 && answers[50]["range_deg"] == 2.0 && answers[53]["torques"] == none);
    assert!(answers[51]["angles"].as_array().unwrap().iter().all(|angle| number(angle).abs() < 2.001_f64.to_radians()));
    assert!(answers[54..61].iter().chain([&answers[62]]).all(|it| it["error"].is_string() && it["torques"] == none));
    assert!(answers[61]["ready"] == true && answers[63]["ready"] == false);
}

#[test]
fn the_nursery_study_writes_a_report_that_says_that_it_was_quick() {
    let folder = Folder::new();
    assert_eq!(folder.json("study nursery --quick --out a")["results"]["muscles"].as_array().unwrap().len(), 6);
    let report = fs::read_to_string(folder.path("a/report.html")).unwrap();
    assert!(report.contains("Quick run") && report.matches("<svg").count() == 9);
}
