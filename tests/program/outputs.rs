//! No command costs a user earlier work.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use crate::{Folder, column, number, table};

#[test]
fn an_output_replaces_no_input_and_no_file_of_another_kind() {
    let folder = Folder::new();
    folder.json("generate --seed 3 --out mine.creature.ron");
    folder.json("train worm --experience 1 --out a.brain");
    fs::write(folder.path("notes"), "A week's notes").unwrap();
    let contents =
        || folder.names("").into_iter().map(|name| fs::read(folder.path(&name)).unwrap()).collect::<Vec<_>>();
    let before = contents();
    for (command, cause) in [
        ("train mine.creature.ron --seconds 1 --out ./mine.creature.ron", "also an input"),
        ("train worm --from a.brain --seconds 1 --out a.brain", "also an input"),
        ("train hound --seconds 1 --out mine.creature.ron", "not a brain"),
        ("train hound --seconds 1 --curve a.brain --out b.brain", "not a table"),
        ("race hound --out a.brain", "not a replay"),
        ("simulate hound --to 1 --out notes", "not a table"),
        ("generate --out a.brain", "not a creature"),
    ] {
        folder.refuses(command, 1, &[cause]);
    }
    assert!(contents() == before);
}

#[test]
fn a_command_runs_twice_and_keeps_what_could_not_be_made_again() {
    let folder = Folder::new();
    folder.json("train hound --method ppo --from nothing --experience 1 --out a.brain");
    assert_eq!(folder.json("train worm --experience 1 --out a.brain")["kept"], "a.earlier-1.brain");
    assert!(
        folder.json("train hound --resume --experience 1 --out a.earlier-1.brain")["from"]
            .to_string()
            .contains("its checkpoint")
    );

    fs::write(folder.path("a.sto"), "time\tmeasured\n0\t1\n").unwrap();
    let kept = [(); 2].map(|()| folder.json("simulate worm --to 0.1 --out a.sto")["kept"].clone());
    assert!(kept[0] == "a.earlier-1.sto" && kept[1].is_null());
    assert_eq!(column(&table(&folder.path("a.earlier-1.sto")), "measured"), [1.0]);
}

#[test]
fn a_folder_never_mixes_two_runs() {
    let folder = Folder::new();
    folder.json("evaluate hound --starts 3 --motions runs");
    fs::write(folder.path("runs/mine.txt"), "").unwrap();
    assert_eq!(folder.json("evaluate worm --starts 1 --motions runs")["kept"], "runs.earlier-1");
    assert_eq!(folder.names("runs"), ["00.sto", "mine.txt"]);
    assert_eq!(folder.names("runs.earlier-1"), ["00.sto", "01.sto", "02.sto"]);
}

#[test]
#[cfg(unix)]
fn ctrl_c_keeps_the_best_so_far_of_a_therapist_and_of_a_study() {
    let folder = Folder::new();
    folder.json("therapist record --pairs 1 --seconds 12 --out .");
    for (command, saved) in [
        ("therapist train simulated-pair-00.csv --updates 1000000 --out a.therapist", ".therapist"),
        ("study creatures --seconds 1000 --out .", ".brain"),
    ] {
        let mut child = folder.command(command).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        // Each says what it is doing once it has begun.
        let mut said = BufReader::new(child.stderr.take().unwrap());
        said.read_line(&mut String::new()).unwrap();
        Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
        assert!(child.wait().unwrap().success(), "{command}");
        let file = folder.names("").into_iter().find(|name| name.ends_with(saved)).unwrap();
        folder.json(&format!("inspect {file}"));
    }
}

#[test]
fn names_come_back_from_a_table_and_are_never_a_formula() {
    let (folder, names) = (Folder::new(), [" kick", "kick", "\"tuck\"", "=2+2", "a,@b", "%41", "A/b"]);
    let muscle =
        |name| format!(r#"(name: {name:?}, strength: 80, path: [("a", (0.1, 0.5, 0)), ("b", (0.04, 0.2, 0))])"#);
    let creature = format!(
        r#"Creature(format: 1, name: "Hop", bones: [(name: "a", from: (-0.2, 0.5, 0), to: (0.2, 0.5, 0), radius: 0.1),
        (name: "b", parent: "a", joint: Hinge(axis: (0, 0, 1), range: (-45, 45)), from: (0, 0.5, 0), to: (0, 0, 0), radius: 0.04)],
        muscles: [{}])"#,
        names.map(muscle).join(",")
    );
    fs::write(folder.path("a.creature.ron"), creature).unwrap();
    folder.json("simulate a.creature.ron --to 0 --out a.sto");
    let titles = table(&folder.path("a.sto")).names;
    assert!(
        !titles
            .iter()
            .flat_map(|it| it.split([',', ';']))
            .any(|it| it.trim_start_matches([' ', '"']).starts_with(['=', '@']))
    );

    let titles: Vec<_> = titles.into_iter().filter(|title| title.ends_with("/excitation")).collect();
    let levels = [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7];
    fs::write(
        folder.path("u.sto"),
        format!("time\t{}\n0\t{}\n", titles.join("\t"), levels.map(|it| it.to_string()).join("\t")),
    )
    .unwrap();
    folder.json("simulate a.creature.ron --controls u.sto --to 0.1 --out a.sto");
    let replayed = table(&folder.path("a.sto"));
    assert_eq!(titles.iter().map(|title| column(&replayed, title)[5]).collect::<Vec<_>>(), levels);
}

#[test]
fn a_brains_record_holds_all_the_practice_that_it_inherited() {
    let folder = Folder::new();
    let recorded = |brain: &str| number(&folder.json(&format!("inspect {brain}"))["simulated_seconds"]);
    let own =
        number(&folder.json("train hound --arena ramp --from hound --experience 1 --out a.brain")["simulated_seconds"]);
    let more = number(&folder.json("train hound --from a.brain --experience 1 --out b.brain")["simulated_seconds"]);
    let inherited = sinew_env::Brain::open_for("hound".as_ref(), &sinew_model::Arena::built_in("ramp").unwrap());
    assert_eq!(recorded("b.brain"), inherited.unwrap().training.simulated_seconds + own + more);
}
