use std::fs;

use serde_json::Value;
use sinew_env::Brain;
use sinew_model::{BodySource, STARTERS};
use sinew_physics::InstructionSet;

use crate::{Folder, column, table};

fn upright(evaluation: &Value) -> usize {
    evaluation["starts"].as_array().unwrap().iter().filter(|start| start["fell"] == false).count()
}

#[test]
fn the_starters_learn_to_run_steadily_and_still_do_at_half_the_step() {
    let folder = Folder::new();
    for (name, metres) in [("hound", 15.0), ("beetle", 20.0), ("worm", 8.0), ("raptor", 10.0)] {
        let trained = folder.json(&format!("train {name} --experience 200000 --out a.brain"));
        assert_eq!(folder.json("evaluate a.brain")["score"], trained["score"]);

        let usual = folder.json("evaluate a.brain --seed 7");
        let half = folder.json(&format!("evaluate a.brain --seed 7 --dt {}", usual["dt"].as_f64().unwrap() / 2.0));
        let [far, half_far] = [&usual, &half].map(|evaluation| evaluation["median_distance"].as_f64().unwrap());
        assert!(
            far >= metres && upright(&usual) >= 29 && half_far >= 0.8 * far,
            "{name}: {far} m, {half_far} m, {} up",
            upright(&usual)
        );
    }
}

#[test]
fn a_biped_learns_to_stand() {
    let folder = Folder::new();
    folder.json("train raptor --task stand --experience 60000 --out a.brain");
    let evaluation = folder.json("evaluate a.brain --seed 7");
    assert!(upright(&evaluation) >= 31 && evaluation["median_distance"].as_f64().unwrap().abs() < 0.1, "{evaluation}");
}

#[test]
fn a_hound_learns_to_jump_and_to_turn_both_ways() {
    let folder = Folder::new();
    assert!(folder.json("train hound --task jump --experience 40000 --out a.brain")["score"].as_f64() > Some(0.1));

    folder.json("train hound --task steer --experience 100000 --out a.brain");
    folder.json("evaluate a.brain --starts 1 --motions out");
    // It is sent right from 2.1 s to 4.2 s, and left from 6.3 s to 8.4 s.
    let z = column(&table(&folder.path("out/00.sto")), "com/z");
    assert!(z[500] - z[210] > 1.0 && z[920] - z[630] < -1.0, "{:?}", [z[210], z[500], z[630], z[920]]);
}

#[test]
fn tuned_muscles_move_in_mirror_pairs_and_travel_with_the_brain() {
    let folder = Folder::new();
    let trained = folder.json("train hound --tune-muscles --experience 70000 --out a.brain");
    assert_eq!(folder.json("evaluate a.brain")["score"], trained["score"]);
    let (tuned, drawn) =
        (Brain::open(&folder.path("a.brain")).unwrap().scenario.source, BodySource::open("hound".as_ref()).unwrap().0);
    assert!(tuned.has_bones_of(&drawn) && !tuned.moves_like(&drawn));
    assert!(
        matches!(&tuned, BodySource::Creature(hound) if hound.muscles.iter().all(|muscle| hound.twin_muscle(muscle).is_some()))
    );
    assert!(
        folder.json("train hound --tune-muscles --experience 1 --resume --out a.brain")["score"].as_f64()
            >= trained["score"].as_f64()
    );
}

#[test]
fn every_starters_brain_fits_its_body_and_scores_what_it_says() {
    let folder = Folder::new();
    for (name, _) in STARTERS {
        let (brain, evaluation) = (Brain::open(name.as_ref()).unwrap(), folder.json(&format!("evaluate {name}")));
        assert_eq!(brain.scenario.source, BodySource::open(name.as_ref()).unwrap().0);
        assert!(
            evaluation["score"] == brain.training.score && brain.training.score > 8.0 && upright(&evaluation) == 32,
            "{name}"
        );
    }
}

#[test]
fn a_seed_and_an_experience_give_the_same_brain_on_any_threads_and_instructions() {
    let folder = Folder::new();
    let brain = |options: &str| {
        folder.json(&format!("train worm --experience 5500 --out a.brain {options}"));
        fs::read_to_string(folder.path("a.brain")).unwrap()
    };
    let first = brain("--seed 4 --threads 1");
    assert_ne!(first, brain("--seed 5"));
    for instructions in InstructionSet::available() {
        assert_eq!(first, brain(&format!("--seed 4 --threads 3 --simd {instructions}")), "with {instructions}");
    }
}

#[test]
fn resuming_never_lowers_the_score_and_keeps_to_the_same_lesson() {
    let folder = Folder::new();
    let mut best = folder.json("train hound --experience 20000 --out a.brain")["score"].as_f64();
    for experience in [1, 3000, 20000] {
        let score =
            folder.json(&format!("train hound --experience {experience} --resume --out a.brain"))["score"].as_f64();
        assert!(score >= best);
        best = score;
    }
    assert!(folder.json("inspect a.brain")["simulated_seconds"].as_f64() > Some(43000.0));
    folder.refuses("train beetle --seconds 1 --resume --out a.brain", 1, &["another body"]);
    assert_eq!(folder.json("train hound --experience 1 --from a.brain --out b.brain")["score"].as_f64(), best);
}

#[test]
fn recorded_motions_are_the_ones_that_were_scored() {
    let folder = Folder::new();
    folder.json("train hound --experience 20000 --out a.brain");
    let evaluation = folder.json("evaluate a.brain --starts 3 --arena sprint --motions out");
    for (index, start) in evaluation["starts"].as_array().unwrap().iter().enumerate() {
        let motion = table(&folder.path(&format!("out/0{index}.sto")));
        let x = column(&motion, "com/x");
        assert!((x[x.len() - 1] - x[0] - start["distance"].as_f64().unwrap()).abs() < 1e-5);
        assert_eq!(
            (motion.times.last().copied(), start["success"] == true),
            (start["seconds"].as_f64(), x[x.len() - 1] >= 30.0)
        );
    }
}

#[test]
fn a_damaged_brain_is_refused() {
    let folder = Folder::new();
    folder.json("train worm --experience 1 --out a.brain");
    let text = fs::read_to_string(folder.path("a.brain")).unwrap();
    for (damaged, word) in [
        (text.replacen("format: 1", "format: 9", 1), "newer"),
        (text.replace("coordinate: 6", "coordinate: 99"), "reflex 0"),
        (text[..900].into(), "cut short"),
    ] {
        fs::write(folder.path("b.brain"), damaged).unwrap();
        folder.refuses("evaluate b.brain", 1, &["b.brain", word]);
    }
}
