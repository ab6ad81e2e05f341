//! Files as people really write them, and as they really break.

mod arena;
mod creature;
mod exports;
mod imu;
mod motion;
mod osim;
mod output;
mod reference;
mod table;

use sinew_model::Result;

#[track_caller]
fn assert_refused<T>(result: Result<T>, words: &[&str]) {
    let Err(refusal) = result else { panic!("accepted, and should have said {words:?}") };
    assert!(words.iter().all(|word| refusal.0.contains(word)), "{refusal} should say {words:?}");
}
