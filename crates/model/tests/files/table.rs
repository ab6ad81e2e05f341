use sinew_model::motion::{Motion, Wanted};
use sinew_model::{Body, BodySource, Result, Table};

use crate::assert_refused;

fn worm() -> Body {
    BodySource::open("worm".as_ref()).unwrap().1
}

fn read(text: &str) -> Result<(Vec<f64>, Vec<f64>)> {
    let motion = Motion::new(&worm(), &Table::parse(text)?, Wanted::States)?;
    Ok((motion.times.clone(), motion.frame(1).coordinates))
}

#[test]
fn every_usual_way_to_save_a_motion_reads_the_same() {
    let clean = read("inDegrees=yes\nendheader\ntime\tring1\tring0_tx\n0\t0\t0\n0.5\t22.5\t1.5\n").unwrap();
    assert_eq!((clean.1[6], clean.1[3]), (std::f64::consts::FRAC_PI_8, 1.5));
    for text in [
        "time,ring1,ring0_tx\n0,0,0\n0.5,22.5,1.5",
        "My trial, over time\n\n,Time,RING1,ring0_tx,\r\n0,0,0,0,\r\n,,,,\r\n1,0.5,22.5,1.5,\r\n",
        "\"time\";\"ring1\";\"ring0_tx\"\n0;0;0\n0,5;22,5;1,5\n",
        "Time (ms),ring1 (deg),ring0_tx (m),note\r0,0,0,start\r500,22.5,1.5,\"a, b\"\r",
        "Ring0 Tx,time,ring1,\n0,0,0,0\n1.5,0.5,22.5,1\n",
        "time,/ring1/ring1/value,/ring0/ring0_tx/value\n0,0,0\n0.5,0.39269908169872414,1.5\n",
        "time,ring1,ring0_tx\ns,deg,m\n0,0,0\n0.5,22.5,1.5\n",
        "Time is in seconds\nnRows=7\nendheader\n  time   ring1  ring0_tx\n  0  0  0\n  0.5  22.5  1.5\n",
        "time\t/jointset/ring1/ring1/value\t/jointset/ring0/ring0_tx/value\n0\t0\t0\n0.5\t0.39269908169872414\t1.5\n",
    ] {
        assert_eq!(read(text), Ok(clean.clone()), "{text}");
    }
}

#[test]
fn a_table_that_cannot_be_trusted_is_refused_with_the_cause() {
    assert_refused(read("t,ring1\n0,0\n1,1"), &["`time`"]);
    assert_refused(read("time,ring1\n"), &["no rows"]);
    assert_refused(read("time,knee\n0,0\n1,1"), &["no column", "ring4"]);
    assert_refused(read("time,ring1,ring2\n0,0,0\n1,1"), &["line 3", "cut short"]);
    assert_refused(read("time,ring1\n0,0\n0,5,1,5"), &["line 3", "decimal commas"]);
    assert_refused(read("time,ring1\n0,0\n1,NaN"), &["line 3", "ring1"]);
    assert_refused(read("time,ring1\n0,0\n#DIV/0!,1"), &["line 3", "#DIV/0!"]);
    assert_refused(read("time,ring1\n1,0\n0,0"), &["line 3", "goes back"]);
    assert_refused(read("time,ring1,ring1\n0,0,0\n1,1,2"), &["2 columns", "ring1"]);
}

#[test]
fn what_is_no_table_gets_a_word_on_what_to_do_first() {
    for (name, advice) in [("a.trc", "inverse kinematics"), ("a.C3D", ".trc"), ("a.bvh", "markers"), ("a.xlsx", "CSV")]
    {
        assert_refused(Table::open(name.as_ref()), &[name, advice]);
    }
}
