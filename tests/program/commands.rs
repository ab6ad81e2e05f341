use std::fs;

use serde_json::json;

use crate::{Folder, column, number, table};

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

/// A light weight on a stiff spring, which rings at 100 Hz.
const RINGING: &str = r#"<OpenSimDocument Version="40000"><Model name="bell"><gravity>0 0 0</gravity>
    <BodySet><objects><Body name="b"><mass>1</mass><inertia>0.001 0.001 0.001 0 0 0</inertia></Body></objects></BodySet>
    <JointSet><objects><PinJoint name="j"><socket_parent_frame>/ground</socket_parent_frame>
    <socket_child_frame>/bodyset/b</socket_child_frame>
    <coordinates><Coordinate name="q"><default_value>0.1</default_value></Coordinate></coordinates></PinJoint></objects></JointSet>
    <ForceSet><objects><SpringGeneralizedForce name="s"><coordinate>q</coordinate><stiffness>400</stiffness>
    </SpringGeneralizedForce></objects></ForceSet></Model></OpenSimDocument>"#;

#[test]
fn simulate_takes_the_step_that_a_motion_needs_and_names_what_it_cannot_follow() {
    let folder = Folder::new();
    fs::write(folder.path("a.osim"), RINGING).unwrap();
    let worst_error = |options: &str| {
        let report = folder.json(&format!("simulate a.osim --to 0.3 {options} --out a.sto"));
        let motion = table(&folder.path("a.sto"));
        let errors = motion.times.iter().zip(column(&motion, "/jointset/j/q/value"));
        (
            errors
                .map(|(time, angle)| (angle - 0.1 * (4e5_f64.sqrt() * time).cos()).abs().to_degrees())
                .fold(0.0, f64::max),
            report,
        )
    };
    let usual = number(&folder.json("inspect a.osim")["dt"]);
    let ((fixed, _), (refined, report)) = (worst_error(&format!("--dt {usual}")), worst_error(""));
    assert!(fixed > 5.0 && refined < 1.0 && number(&report["dt"]) < usual, "{fixed} and {refined} degrees");
    assert_eq!(report["not_followed"], json!([]));

    fs::write(folder.path("a.osim"), RINGING.replace(">400<", ">10000<").replace(">0.1<", ">1<")).unwrap();
    assert_eq!(folder.json("simulate a.osim --to 0.1 --out a.sto")["not_followed"], json!(["q"]));
}

#[test]
fn simulate_meets_an_arenas_props() {
    let folder = Folder::new();
    let arena = r#"Arena(format: 1, name: "Box", props: [(shape: Crate, at: (2, 0), size: 1, mass: 500)])"#;
    fs::write(folder.path("a.arena.ron"), arena).unwrap();
    fs::write(folder.path("s.csv"), "time,ring0_tx_u\n0,8\n").unwrap();
    let [free, stopped] = ["flat", "a.arena.ron"].map(|arena| {
        folder.json(&format!("simulate worm --initial s.csv --arena {arena} --to 1.5 --out a.sto"));
        *column(&table(&folder.path("a.sto")), "com/x").last().unwrap()
    });
    assert!(free > 2.0 && stopped < 1.5, "{free} and {stopped}");
}

#[test]
fn fit_and_train_say_what_they_changed_and_evaluate_what_it_correlates_with() {
    let folder = Folder::new();
    folder.json("evaluate human --starts 1 --motions m");
    let fit = folder.json("fit human m/00.sto --between 2 4 --out a.sto");
    let trained = folder.json("train human --reference m/00.sto --between 2 4 --experience 1 --out a.brain");
    assert!(fit["changes"].to_string().contains("standing") && trained["changes"] == fit["changes"]);
    assert!(number(&fit["rms_change"]["knee_angle_r"]) < 10.0 && table(&folder.path("a.sto")).times[0] == 2.0);
    assert_eq!(folder.json("evaluate a.brain --starts 1")["correlations_against"], "the unfitted recording");
}
