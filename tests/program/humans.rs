//! Walking, climbing and following a sensor.

use std::fs;

use sinew_env::Brain;

use crate::{Folder, first_and_last_scores, number, successes};

#[test]
fn the_built_in_humans_walk_climb_and_race() {
    let folder = Folder::new();
    for brain in ["human", "human-planar"] {
        let walk = folder.json(&format!("evaluate {brain} --seed 3"));
        assert!(successes(&walk) >= 29 && (number(&walk["starts"][0]["speed"]) - 1.3).abs() < 0.1, "{brain}");
    }
    for arena in ["lab-stairs", "lab-ramp"] {
        let climb = folder.json(&format!("evaluate human --arena {arena} --seed 3"));
        assert!(successes(&climb) >= 29 && number(&climb["correlations"]["knee_angle_r"]) > 0.8, "{arena}: {climb}");
    }
    let race = folder.json("race human human-target worm --seconds 8 --out a.replay");
    assert!(race["results"].as_array().unwrap().iter().all(|it| number(&it["distance"]) > 6.0), "{race}");
    assert_eq!(folder.json("verify a.replay")["verified"], true);
}

#[test]
fn a_walk_is_retuned_for_another_speed() {
    let folder = Folder::new();
    folder.json("train human-planar --task walk --speed 1.05 --experience 25000 --out a.brain");
    let walk = folder.json("evaluate a.brain --seed 3");
    assert!(successes(&walk) >= 29 && (number(&walk["starts"][0]["speed"]) - 1.05).abs() < 0.1, "{walk}");
    folder.refuses("train hound --task imitate --seconds 1 --out b.brain", 1, &["creature", "human"]);
}

#[test]
fn the_built_in_walkers_stand_at_the_target_and_one_sways_as_its_sensor_did() {
    let folder = Folder::new();
    let [free, constrained] =
        ["human-target --imu human", "human-imu"].map(|brain| folder.json(&format!("evaluate {brain} --seed 3")));
    for walk in [&free, &constrained] {
        assert!(successes(walk) >= 29 && number(&walk["score"]) > 185.0, "{walk}");
    }
    assert!(number(&constrained["imu_rmse"]) < 0.67 * number(&free["imu_rmse"]));
}

#[test]
fn a_virtual_sensors_file_gives_back_the_pelvis_and_each_sensor_adds_its_terms() {
    let folder = Folder::new();
    folder.json("evaluate human --starts 1 --motions m --wear pelvis");
    let found = folder.json("imu m/00.pelvis.csv --out a.csv");
    assert!(number(&found["forward"][0]) > 0.98 && number(&found["walking"][0][1]) > 9.0, "{found}");
    let (angles, states) = (crate::table(&folder.path("a.csv")), crate::table(&folder.path("m/00.sto")));
    let tilts = crate::column(&states, "/jointset/ground_pelvis/pelvis_tilt/value");
    let pairs: Vec<_> = crate::column(&angles, "pitch").into_iter().zip(tilts[1..].iter().map(|it| -it)).collect();
    assert!(sinew_model::signal::correlation(&pairs) > Some(0.95));

    folder.json("evaluate human-target --starts 1 --motions m --wear pelvis");
    fs::write(
        folder.path("bare.csv"),
        fs::read_to_string(folder.path("m/00.pelvis.csv")).unwrap().replace(" forward", ""),
    )
    .unwrap();
    assert!(number(&folder.json("imu bare.csv --out a.csv")["forward"][0]) > 0.9);
    folder.json("train human --imu m/00.pelvis.csv --imu torso=human --method sac --experience 100 --out a.brain");
    let names = Brain::open(&folder.path("a.brain")).unwrap().scenario.task.term_names();
    assert_eq!(names[7..], ["pelvis roll", "pelvis pitch", "pelvis yaw", "torso roll", "torso pitch", "torso yaw"]);
    fs::write(folder.path("s.ron"), "(rewards: (arrival: 0, speed: 0.1))").unwrap();
    folder.json("train human --resume --settings s.ron --experience 100 --out a.brain");
    folder.refuses("train human --imu tail=human --seconds 1 --out b.brain", 1, &["no bone", "pelvis"]);
}

#[test]
fn a_distilled_policy_keeps_its_teachers_reward() {
    use sinew_learn::{Lesson, Method, Origin, Training};
    let brain = Brain::open("human-target".as_ref()).unwrap();
    let mut lesson = Lesson { method: Method::Sac, ..Lesson::of(&brain) };
    let changes = "(sac: (batch: 8, gentleness: 0.15, warm_up: 1000000, distils_after: 700,
        distil_width: 128, distil_updates: 10000, distil_rate: 0.004))";
    lesson.settings = lesson.settings.changed_by(changes).unwrap();
    let mut training =
        Training::new(lesson, &Origin::Borrowed(brain.clone()), 0, sinew_physics::InstructionSet::fastest()).unwrap();
    // No critic is updated while it is distilled, and the first test after that is the student's.
    while training.updates() < 700 {
        training.round();
    }
    let student = std::iter::repeat_with(|| training.round()).flatten().next().unwrap();
    assert!(training.updates() == 0 && student.score > 0.95 * brain.training.score, "{}", student.score);
}

/// Their own networks and rates take hours, so these are smaller and faster.
#[test]
fn the_papers_presets_learn_from_nothing() {
    let folder = Folder::new();
    let ppo = "(network: (width: 48), ppo: (worlds: 64, batch: 256))";
    let sac = "(network: (width: 32, depth: 2),
        sac: (worlds: 128, batch: 240, actor_rate: 0.0003, critic_rate: 0.002, tau: 0.04, distils_after: 0))";
    for (options, settings, gain) in [
        ("human-18 --task imitate --arena lab-stairs --experience 6000", ppo, 3.0),
        ("human --imu human --experience 12000", sac, 1.25),
    ] {
        fs::write(folder.path("s.ron"), settings).unwrap();
        let trained = folder
            .json(&format!("train {options} --preset paper --settings s.ron --threads 2 --curve a.csv --out a.brain"));
        let [first, last] = first_and_last_scores(&folder.path("a.csv"));
        assert!(first > 0.0 && last > gain * first, "{options}: from {first} to {last}");
        assert_eq!(folder.json("evaluate a.brain")["score"], trained["score"]);
    }
}
