use std::fmt::Write;

use sinew_model::reference::WHOLE;
use sinew_model::signal::correlation;
use sinew_model::{Arena, BodySource, Reference};

use crate::assert_refused;

#[test]
fn a_generated_climb_ends_on_top_and_is_fitted_back_from_any_heading_rate_and_unit() {
    let (body, stairs) = (BodySource::open("human".as_ref()).unwrap().1, Arena::built_in("lab-stairs").unwrap());
    let made = Reference::generate(&body, &stairs).unwrap();
    let [x, z, yaw, knee] =
        ["pelvis_tx", "pelvis_tz", "pelvis_rotation", "knee_angle_l"].map(|it| body.coordinate(it).unwrap());
    let top = body.pose(made.rows.last().unwrap().iter().copied().map(f64::from).collect());
    assert!((top.lowest().unwrap() - 0.6).abs() < 0.03);

    // Along -x, from another place and time, in degrees at 50 Hz.
    let mut text =
        format!(",time,{}\n", body.coordinates.iter().map(|it| it.name.as_str()).collect::<Vec<_>>().join(","));
    for (index, row) in made.original().iter().step_by(2).enumerate() {
        let mut row = row.clone();
        (row[x], row[z], row[0], row[yaw]) = (7.0 - row[x], 2.0 - row[z], -row[0], row[yaw] + std::f32::consts::PI);
        row[body.coordinate("pelvis_ty").unwrap()] -= 0.8;
        let cells = row
            .iter()
            .zip(&body.coordinates)
            .map(|(&value, it)| if it.is_angle { value.to_degrees() } else { value }.to_string());
        writeln!(text, "{index},{},{}", 14.0 + 0.02 * index as f64, cells.collect::<Vec<_>>().join(",")).unwrap();
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    let fitted = Reference::open(file.path(), WHOLE, &body, &stairs).unwrap();
    let pairs: Vec<_> =
        fitted.rows.iter().zip(made.original()).map(|(a, b)| (a[knee].into(), b[knee].into())).collect();
    assert!(fitted.first_time == 14.0 && correlation(&pairs) > Some(0.98));
    let planar = BodySource::open("human-planar".as_ref()).unwrap().1;
    for fitted in [fitted, Reference::open(file.path(), WHOLE, &planar, &stairs).unwrap()] {
        let [end, wanted] = [&fitted, &made].map(|it| it.original().last().unwrap());
        assert!([x, x + 1].iter().all(|&it| (end[it] - wanted[it]).abs() < 0.1), "{end:?} {wanted:?}");
    }
    assert_refused(Reference::open(file.path(), WHOLE, &body, &Arena::flat()), &["miss the ground"]);
}
