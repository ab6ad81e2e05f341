use std::collections::BTreeSet;
use std::fs;
use std::process::{Command, Stdio};
use std::time::Duration;

use serde_json::Value;
use sinew_env::task::imitate::Imitate;
use sinew_env::{Brain, TaskKind};
use sinew_learn::{Method, Settings};

use crate::{Folder, first_and_last_scores, number};

fn metres_and_upright(folder: &Folder, brain: &str) -> (f64, usize) {
    let evaluation = folder.json(&format!("evaluate {brain} --seed 7"));
    let upright = evaluation["starts"].as_array().unwrap().iter().filter(|start| start["fell"] == false).count();
    (evaluation["median_distance"].as_f64().unwrap(), upright)
}

#[test]
fn each_method_teaches_the_hound_to_run_from_nothing_and_its_brain_races() {
    let folder = Folder::new();
    for (method, experience) in [("ppo", 50_000), ("sac", 55_000), ("ddpg", 90_000)] {
        let trained = folder.json(&format!(
            "train hound --method {method} --from nothing --experience {experience} --threads 2 --out {method}.brain"
        ));
        assert_eq!(folder.json(&format!("evaluate {method}.brain"))["score"], trained["score"]);
        let (metres, upright) = metres_and_upright(&folder, &format!("{method}.brain"));
        assert!(metres > 10.0 && upright >= 29, "{method}: {metres} m, {upright} up");
    }
    let results = folder.json("race ppo.brain sac.brain ddpg.brain hound --out a.replay")["results"].to_string();
    assert!(results.contains("Hound (sac)") && !results.contains("\"finished\":false"), "{results}");
    assert_eq!(folder.json("verify a.replay --simd scalar")["verified"], true);
}

#[test]
fn a_gait_is_copied_into_a_network() {
    let folder = Folder::new();
    let copied = folder.json("train beetle --method ppo --from beetle --experience 9000 --out a.brain")["score"]
        .as_f64()
        .unwrap();
    assert!(Brain::open(&folder.path("a.brain")).unwrap().controller.network().is_some());
    assert!(copied > 0.85 * folder.json("evaluate beetle")["score"].as_f64().unwrap(), "{copied}");
    folder.refuses("train hound --method sac --from a.brain --seconds 1 --out c.brain", 1, &["other joints"]);
}

#[test]
fn any_method_improves_on_a_network_that_it_is_given() {
    let folder = Folder::new();
    folder.json("train beetle --experience 700 --out gait.brain");
    let given =
        number(&folder.json("train beetle --method ppo --from gait.brain --experience 3000 --out a.brain")["score"]);
    fs::write(folder.path("s.ron"), "(sac: (warm_up: 300, gentleness: 1), ddpg: (warm_up: 300, gentleness: 1))")
        .unwrap();
    for method in ["ppo", "sac", "ddpg", "cma"] {
        let options = "--from a.brain --settings s.ron --experience 25000 --threads 2 --curve a.csv --out b.brain";
        folder.json(&format!("train beetle --method {method} {options}"));
        let [first, last] = first_and_last_scores(&folder.path("a.csv"));
        assert!(first == given && last > 1.15 * given, "{method}: from {first} to {last}");
        assert!(Brain::open(&folder.path("b.brain")).unwrap().controller.network().is_some());
    }
}

#[test]
fn a_seed_repeats_and_resuming_goes_on_with_the_optimiser() {
    let folder = Folder::new();
    for method in ["ppo", "sac", "ddpg"] {
        let train = |seed| {
            let trained = folder.json(&format!("train worm --method {method} --from nothing --experience 2200 --seed {seed} --threads 2 --curve a.csv --out a.brain"));
            (trained, fs::read(folder.path("a.brain.checkpoint")).unwrap())
        };
        let [(_, other), (_, first), (trained, again)] = [2, 1, 1].map(train);
        assert!(first == again && first != other, "{method}");
        let curve = fs::read_to_string(folder.path("a.csv")).unwrap();
        assert!(curve.starts_with("wall_seconds,simulated_seconds,score,best_score,actor_loss,critic_loss,value"));
        let last = curve.lines().last().unwrap();
        assert!(last.split(',').all(|figure| figure.parse::<f64>().unwrap().is_finite()), "{method}: {last}");

        // It is too short to make as many updates again by itself.
        let resumed = folder.json("train worm --resume --experience 1200 --out a.brain");
        assert!(resumed["method"] == method && resumed["score"].as_f64() >= trained["score"].as_f64());
        assert!(
            trained["updates"].as_u64() > Some(50) && resumed["updates"].as_u64() > trained["updates"].as_u64(),
            "{trained} {resumed}"
        );
    }
    fs::write(folder.path("a.brain.checkpoint"), &fs::read(folder.path("a.brain.checkpoint")).unwrap()[..5000])
        .unwrap();
    folder.refuses("train worm --resume --experience 1 --out a.brain", 1, &["a.brain.checkpoint", "damaged"]);
}

#[test]
#[cfg(unix)]
fn ctrl_c_and_a_kill_each_leave_a_brain_that_resumes() {
    for signal in ["-INT", "-KILL"] {
        let folder = Folder::new();
        let mut command = folder.command("train hound --method ppo --from nothing --seconds 600 --out a.brain");
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        while !folder.path("a.brain.checkpoint").exists() {
            std::thread::sleep(Duration::from_millis(50));
        }
        Command::new("sh").args(["-c", &format!("kill {signal} {}", child.id())]).status().unwrap();
        assert_eq!(child.wait().unwrap().success(), signal == "-INT");
        assert!(
            folder.json("train hound --resume --experience 1 --out a.brain")["from"]
                .to_string()
                .contains("and its checkpoint")
        );
    }
}

#[test]
fn a_run_that_diverges_says_so_and_keeps_its_last_good_brain() {
    let folder = Folder::new();
    fs::write(folder.path("wild.ron"), "(ddpg: (critic_rate: 900, actor_rate: 900))").unwrap();
    let trained =
        folder.json("train beetle --method ddpg --from beetle --settings wild.ron --experience 100000 --out a.brain");
    assert!(trained["diverged"] == true && metres_and_upright(&folder, "a.brain").0 > 20.0, "{trained}");
}

#[test]
fn the_printed_settings_are_a_settings_file_and_a_wrong_one_is_named() {
    let folder = Folder::new();
    let text = String::from_utf8(folder.run("settings").stdout).unwrap();
    assert_eq!(Settings::for_task(&Imitate::KIND.usual()).changed_by(&text), Ok(Settings::default()));
    let train = "train hound --method ppo --from nothing --settings a.ron --experience 1 --out a.brain";
    fs::write(folder.path("a.ron"), "(network: (width: 24, depth: 3), ppo: (on_off: true))").unwrap();
    folder.json(train);
    let brain = Brain::open(&folder.path("a.brain")).unwrap();
    let widths: Vec<_> = brain.controller.network().unwrap().layers.iter().map(|layer| layer.biases.len()).collect();
    assert_eq!(widths, [24, 24, 24, 16]);
    for (text, words) in [
        ("ppo: (epochs: 0)", "`epochs` is 0"),
        ("ppo: (epoch: 3)", "ppo has no `epoch`"),
        ("ppo: (clip: NaN)", "`clip` is NaN"),
        ("rewards: (gait: 101)", "`gait` is 101"),
        ("rewards: (leash: 1)", "rewards has no `leash`"),
        ("trials: (turns: 0, turns: 1)", "duplicate field"),
    ] {
        fs::write(folder.path("a.ron"), format!("(\n{text},\n)")).unwrap();
        folder.refuses(train, 1, &["a.ron", "line 2", words]);
    }
}

#[test]
fn a_task_is_offered_the_shared_settings_and_its_own_and_no_two_have_one_name() {
    let names = |tasks: &[TaskKind]| {
        Vec::from_iter(Settings::default().knobs(&Method::ALL, tasks).iter().map(|knob| (knob.section, knob.name)))
    };
    let (imitating, all) = (names(&[Imitate::KIND]), names(TaskKind::ALL));
    assert!(imitating.contains(&("trials", "span")) && imitating.contains(&("trials", "leash")));
    assert!(all.contains(&("trials", "turns")) && !imitating.contains(&("trials", "turns")));
    assert_eq!(BTreeSet::from_iter(&all).len(), all.len());
}

#[test]
fn a_study_writes_a_report_that_stands_alone_and_brains_that_score_what_it_says() {
    let folder = Folder::new();
    let results = folder.json("study creatures --seconds 0.05 --out out");
    assert_eq!(results, serde_json::from_slice::<Value>(&fs::read(folder.path("out/results.json")).unwrap()).unwrap());
    let page = fs::read_to_string(folder.path("out/report.html")).unwrap();
    assert!(page.matches("<svg").count() == 2 && !page.contains("src=") && !page.contains("href="));
    for runs in ["stand", "run"].iter().flat_map(|task| results["results"][task].as_array().unwrap()) {
        let run = &runs["runs"][2];
        assert_eq!(
            folder.json(&format!("evaluate out/{} --seed 1", run["brain"].as_str().unwrap()))["score"],
            run["score"]
        );
    }
}
