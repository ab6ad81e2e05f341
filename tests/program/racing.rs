use std::fs;

use sinew_race::Replay;

use crate::Folder;

#[test]
fn a_race_is_the_same_file_on_any_threads_and_verifies_alone() {
    let folder = Folder::new();
    let results = folder.json("race hound crab hound --arena crates --threads 1 --out a.replay")["results"].clone();
    folder.json("race hound crab hound --arena crates --threads 3 --simd scalar --out b.replay");
    assert_eq!(fs::read(folder.path("a.replay")).unwrap(), fs::read(folder.path("b.replay")).unwrap());

    let mut names: Vec<_> = results.as_array().unwrap().iter().map(|result| result["name"].as_str().unwrap()).collect();
    names.sort_unstable();
    assert_eq!(names, ["Crab", "Hound", "Hound (2)"]);
    assert!(results[0]["finished"] == true && results[0]["distance"] == 25.0);
    assert_eq!(folder.json("verify a.replay")["verified"], true);
    assert_eq!(folder.json("inspect a.replay")["results"], results);
}

#[test]
fn a_failed_check_exits_with_1_and_still_answers_in_json() {
    let folder = Folder::new();
    folder.json("race hound worm --arena flat --seconds 1 --out a.replay");
    let mut replay = Replay::open(&folder.path("a.replay")).unwrap();
    replay.results.reverse();
    replay.save(&folder.path("a.replay")).unwrap();
    let output = folder.run("verify a.replay --json");
    let answer: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert!(output.status.code() == Some(1) && answer["verified"] == false);
    folder.refuses("verify a.replay", 1, &["a.replay", "results do not follow"]);
    folder.refuses(&format!("race {} --out b.replay", "worm ".repeat(9)), 1, &["1 to 8"]);
}

#[test]
fn a_beetle_learns_to_climb_stairs_and_to_weave_through_gates() {
    let folder = Folder::new();
    for arena in ["stairs", "slalom"] {
        let trained = folder.json(&format!("train beetle --arena {arena} --experience 90000 --out a.brain"));
        assert_eq!(folder.json("evaluate a.brain")["score"], trained["score"]);
        let evaluation = folder.json("evaluate a.brain --seed 1 --motions out");
        let finishes = evaluation["starts"].as_array().unwrap().iter().filter(|start| start["success"] == true);
        assert!(finishes.count() >= 24, "{arena}");
    }
    let motion = crate::table(&folder.path("out/00.sto"));
    let (x, z) = (crate::column(&motion, "com/x"), crate::column(&motion, "com/z"));
    for (gate, side) in [(7.0, 1.5), (14.0, -1.5), (21.0, 1.5), (28.0, -1.5)] {
        assert!((z[x.iter().position(|&x| x > gate).unwrap()] - side).abs() < 1.2);
    }
}
