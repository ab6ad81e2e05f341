use std::fs;

use crate::{Folder, column, table};

#[test]
fn inspect_counts_a_bodys_parts() {
    let raptor = Folder::new().json("inspect raptor");
    assert_eq!([&raptor["bones"], &raptor["muscles"], &raptor["dofs"]], [8, 18, 17]);
    assert_eq!([&raptor["kind"], &raptor["name"]], ["body", "Raptor"]);
}

#[test]
fn a_simulation_carries_on_from_its_own_output() {
    let folder = Folder::new();
    fs::write(folder.path("u.csv"), "time,ring1_flexor,ring3_extensor\n0,0.8,0\n0.25,0,0.7\n").unwrap();
    folder.json("simulate worm --controls u.csv --to 0.5 --out whole.sto");
    folder.json("simulate worm --controls whole.sto --initial whole.sto --from 0.2 --to 0.5 --out rest.sto");
    let (whole, rest) = (table(&folder.path("whole.sto")), table(&folder.path("rest.sto")));
    assert_eq!((whole.times.len(), &rest.times[..]), (51, &whole.times[20..]));
    assert_eq!(column(&whole, "ring1_flexor/excitation")[24..26], [0.8, 0.0]);

    let [a, b] = [&whole, &rest].map(|table| *column(table, "/jointset/ring3/ring3/value").last().unwrap());
    assert!(a.abs() > 0.3 && (a - b).abs() < 0.01, "{a} and {b}");
}

#[test]
fn analyze_follows_a_hinge_round() {
    let folder = Folder::new();
    fs::write(folder.path("poses.csv"), "time,ring1\n0,0\n1,30\n").unwrap();
    folder.json("analyze worm poses.csv --out a.sto");
    let analysis = table(&folder.path("a.sto"));
    assert!((column(&analysis, "ring2/y")[1] - (0.05 - 0.25 * 0.5)).abs() < 1e-6);
    assert!((column(&analysis, "ring1_flexor/moment_arm/ring1")[0] - 0.065).abs() < 1e-6);
}

#[test]
fn bench_counts_whole_windows_at_the_default_step() {
    let folder = Folder::new();
    let bench = folder.json("bench beetle --seconds 0.05 --threads 1 --simd scalar --arena lab-stairs");
    assert_eq!([&bench["simd"], &bench["dt"]], [&"scalar".into(), &folder.json("inspect beetle")["dt"]]);
    assert!(bench["simulated_seconds"].as_f64().unwrap() >= 4.8 && bench["failed_windows"] == 0);
}

#[test]
fn wrong_usage_exits_with_2_and_refused_input_with_1() {
    let folder = Folder::new();
    folder.refuses("trian", 2, &["trian"]);
    folder.refuses("train hound --out a.brain", 2, &["--seconds"]);
    folder.refuses("simulate hound --to NaN --out a.sto", 2, &["--to"]);
    folder.refuses("simulate hound --from 2 --to 1 --out a.sto", 2, &["--to"]);
    folder.refuses("inspect missing.osim --json", 1, &["missing.osim"]);
    folder.refuses("inspect dragon", 1, &["dragon", "hound"]);
    folder.refuses("simulate hound --to 1 --arena moon --out a.sto", 1, &["moon", "hills"]);
    folder.refuses("train hound --seconds 1000 --out nowhere/a.brain", 1, &["nowhere/a.brain"]);
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 0);
}

#[test]
fn no_command_writes_over_its_own_input() {
    let folder = Folder::new();
    folder.json("generate --seed 3 --out mine.creature.ron");
    folder.refuses("train mine.creature.ron --seconds 1 --out ./mine.creature.ron", 1, &["also an input"]);
    assert_eq!(folder.json("inspect mine.creature.ron")["name"], "Legless 3");
}
