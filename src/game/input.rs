//! Spreads input over frames when they are slow.
//!
//! A screen sees only where the pointer is at the end of a frame, so a press, a move and a release that all
//! arrive in one would be no drag at all. Each of those, and each key, gets a frame of its own.

use std::collections::VecDeque;

use bevy_egui::egui::Event;

#[derive(Default)]
pub struct Backlog(VecDeque<Event>);

impl Backlog {
    /// Takes the new events, and gives back those whose turn it is.
    pub fn pace(&mut self, events: &mut Vec<Event>) {
        self.0.extend(events.drain(..));
        let count = one_frame(self.0.make_contiguous());
        events.extend(self.0.drain(..count));
    }
}

/// How many of these events one frame can take.
fn one_frame(events: &[Event]) -> usize {
    let (mut has_acted, mut has_moved) = (false, false);
    let must_wait = |event: &Event| match event {
        Event::PointerMoved(_) => (has_moved = true, has_acted).1,
        Event::PointerButton { pressed: false, .. } => (has_acted = true, has_moved).1,
        Event::PointerButton { .. } | Event::Key { pressed: true, repeat: false, .. } => {
            std::mem::replace(&mut has_acted, true) || has_moved
        }
        _ => false,
    };
    events.iter().position(must_wait).unwrap_or(events.len())
}

#[cfg(test)]
mod tests {
    use bevy_egui::egui::{PointerButton, Pos2};

    use super::*;

    #[test]
    fn a_drag_is_spread_out_and_a_click_is_not() {
        let button = |pressed| Event::PointerButton {
            pos: Pos2::ZERO,
            button: PointerButton::Primary,
            pressed,
            modifiers: Default::default(),
        };
        let moved = || Event::PointerMoved(Pos2::ZERO);
        let drag = [button(true), moved(), moved(), button(false), moved()];
        assert_eq!([0, 1, 3].map(|done| one_frame(&drag[done..])), [1, 2, 1]);
        assert_eq!(one_frame(&[button(true), button(false), button(true)]), 2);
    }
}
