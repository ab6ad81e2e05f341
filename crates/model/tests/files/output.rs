//! What is written costs no earlier work.

use std::fs;

use sinew_model::file;

#[test]
fn a_draft_that_a_kill_left_is_cleared_by_the_next_save_and_a_live_one_is_not() {
    let folder = tempfile::tempdir().unwrap();
    let [dead, live] = ["dead", "live"].map(|name| folder.path().join(format!(".sinew-draft-{name}")));
    fs::write(&dead, "half a brain").unwrap();
    let writer = fs::File::create(&live).unwrap();
    writer.lock().unwrap();
    file::save(&folder.path().join("a.brain"), |out| out.write_all(b"whole")).unwrap();
    assert!(!dead.exists() && live.exists() && fs::read_dir(&folder).unwrap().count() == 2);
}
