use std::f64::consts::PI;

use sinew_model::creature::generate;
use sinew_model::{Body, BodySource, Creature, Result, file};

use crate::assert_refused;

const HOPPER: &str = r#"Creature(
    format: 1,
    name: "Hopper",
    bones: [
        (name: "trunk", from: (-0.2, 0.5, 0.0), to: (0.2, 0.5, 0.0), radius: 0.1),
        (name: "leg", parent: "trunk", joint: Hinge(axis: (0.0, 0.0, 1.0), range: (-45.0, 45.0)),
         from: (0.0, 0.5, 0.0), to: (0.0, 0.14, 0.0), radius: 0.04),
    ],
    muscles: [
        (name: "kick", strength: 800.0, path: [("trunk", (0.08, 0.5, 0.0)), ("leg", (0.04, 0.2, 0.0))]),
    ],
)"#;

fn body(text: &str) -> Result<Body> {
    Creature::parse(text)?.body()
}

#[test]
fn a_creature_is_set_down_on_the_ground_and_weighs_its_capsules_and_muscles() {
    let capsule = |radius: f64, length: f64| 1000.0 * PI * radius * radius * (length + 4.0 / 3.0 * radius);
    let (weak, strong) = (body(HOPPER).unwrap(), body(&HOPPER.replace("800.0", "1600.0")).unwrap());
    assert!(weak.rest_pose().lowest().unwrap().abs() < 1e-12);
    assert!(strong.mass() > weak.mass() + 0.1);
    assert!((2.0 * weak.mass() - strong.mass() - capsule(0.1, 0.4) - capsule(0.04, 0.36)).abs() < 1e-9);
    assert_eq!((weak.dofs(), weak.size()), (7, 0.6000000000000001));
}

#[test]
fn each_way_to_break_a_creature_is_refused_by_name() {
    let cases: &[(&str, &str, &[&str])] = &[
        ("radius: 0.04", "radius_m: 0.04", &["line 7", "radius_m"]),
        (r#"parent: "trunk""#, r#"parent: "torso""#, &["leg", "torso"]),
        (r#"parent: "trunk""#, r#"parent: "leg""#, &["leg", "circle"]),
        (r#"name: "leg""#, r#"name: "trunk""#, &["trunk", "twice"]),
        (r#"name: "leg""#, r#"name: "a\tb""#, &["tab"]),
        ("radius: 0.04", "radius: NaN", &["leg", "radius"]),
        ("(0.0, 0.14, 0.0)", "(0.0, inf, 0.0)", &["leg", "`to`"]),
        ("(0.0, 0.0, 1.0)", "(0, 0, 0)", &["leg", "axis"]),
        ("(-45.0, 45.0)", "(45, -45)", &["leg", "lower first"]),
        ("(0.0, 0.14, 0.0)", "(0, -50, 0)", &["leg", "10 m"]),
        ("800.0", "-1", &["kick", "strength"]),
        (r#"("leg", "#, r#"("shin", "#, &["kick", "shin"]),
        (r#", ("leg", (0.04, 0.2, 0.0))"#, "", &["kick", "1 points"]),
        ("format: 1,", "format: 2, wings: [Feathered(span: 2)],", &["format 2", "newer"]),
    ];
    for (good, bad, words) in cases {
        assert_refused(body(&HOPPER.replace(good, bad)), words);
    }
    assert_refused(body(&HOPPER[..300]), &["cut short"]);
    assert!((0..HOPPER.len()).all(|length| body(&HOPPER[..length]).is_err()));
    assert!(body(&format!("Creature(format: 1, more: {}", "[".repeat(100_000))).is_err());
}

#[test]
fn a_byte_order_mark_crlf_and_whole_numbers_make_no_difference() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("Hopper.Creature.RON");
    std::fs::write(&path, format!("\u{feff}{}", HOPPER.replace('\n', "\r\n").replace(".0,", ",").replace(".0)", ")")))
        .unwrap();
    assert_eq!(BodySource::open(&path).unwrap().0, BodySource::Creature(Creature::parse(HOPPER).unwrap()));

    std::fs::write(&path, " ".repeat(2 << 20)).unwrap();
    assert_refused(BodySource::open(&path), &["Hopper.Creature.RON", "limit of 1 MB"]);
}

#[test]
fn a_save_that_fails_leaves_the_old_file_and_no_other() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("kept");
    file::save(&path, |out| out.write_all(b"old")).unwrap();
    assert_refused(
        file::save(&path, |out| out.write_all(b"new").and(Err(std::io::ErrorKind::StorageFull.into()))),
        &["kept"],
    );
    assert_eq!((std::fs::read(&path).unwrap(), std::fs::read_dir(&folder).unwrap().count()), (b"old".to_vec(), 1));
}

#[test]
#[cfg(unix)]
fn a_save_keeps_a_link_a_link_and_a_private_file_private() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempfile::tempdir().unwrap();
    let (real, link) = (folder.path().join("real"), folder.path().join("link"));
    std::fs::write(&real, "old").and_then(|()| symlink(&real, &link)).unwrap();
    std::fs::set_permissions(&real, PermissionsExt::from_mode(0o600)).unwrap();
    file::save(&link, |out| out.write_all(b"new")).unwrap();
    assert_eq!(
        (std::fs::read(&real).unwrap(), real.metadata().unwrap().permissions().mode() & 0o777),
        (b"new".to_vec(), 0o600)
    );
}

#[test]
fn generated_creatures_are_valid_varied_and_read_back_exactly() {
    let creatures: Vec<_> = (0..210).map(generate).collect();
    for creature in &creatures {
        assert!((0.15..=4.0).contains(&creature.body().unwrap().size()), "{}", creature.name);
        assert_eq!(&Creature::parse(&creature.to_text()).unwrap(), creature);
    }
    let legs = |creature: &Creature| creature.bones.iter().filter(|bone| bone.name.ends_with("_upper")).count();
    assert!(
        [0, 2, 3, 4, 5, 6, 8, 10, 12].iter().all(|&count| creatures.iter().any(|creature| legs(creature) == count))
    );
    assert!(
        creatures.iter().any(|creature| creature.size() < 0.2)
            && creatures.iter().any(|creature| creature.size() > 3.5)
    );
}
