//! Spreads input over frames when they are slow.
//!
//! A screen sees only where the pointer is at the end of a frame, so a press, a move and a release that all
//! arrive in one would be no drag at all. Each of those gets a frame of its own, and keys keep their order with them.

use std::collections::VecDeque;

use bevy::input::keyboard::{KeyCode, KeyboardInput};
use bevy_egui::egui::Event;
use bevy_egui::helpers::bevy_to_egui_physical_key;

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

/// egui is told the modifiers as they are at the end of the frame, by when a quick Ctrl+Z is a plain Z.
/// This gives each key those that were let go after it. `keys` are the frame's own, in order.
pub fn restore_modifiers(events: &mut [Event], keys: &[&KeyboardInput]) {
    let (mut control, mut shift) = (false, false);
    let mut presses = events.iter_mut().rev();
    for key in keys.iter().rev() {
        match key.key_code {
            KeyCode::ControlLeft | KeyCode::ControlRight => control = !key.state.is_pressed(),
            KeyCode::ShiftLeft | KeyCode::ShiftRight => shift = !key.state.is_pressed(),
            code if key.state.is_pressed() => {
                let is_same = |event: &&mut Event| matches!(event, Event::Key { pressed: true, physical_key, .. } if *physical_key == bevy_to_egui_physical_key(&code));
                if let Some(Event::Key { modifiers, .. }) = presses.find(is_same) {
                    (modifiers.ctrl, modifiers.command, modifiers.shift) =
                        (modifiers.ctrl || control, modifiers.command || control, modifiers.shift || shift);
                }
            }
            _ => {}
        }
    }
}

/// How many of these events one frame can take.
fn one_frame(events: &[Event]) -> usize {
    let (mut has_acted, mut has_moved, mut has_typed) = (false, false, false);
    let must_wait = |event: &Event| match event {
        Event::PointerMoved(_) => (has_moved = true, has_acted).1,
        Event::PointerButton { pressed: false, .. } => (has_acted = true, has_moved).1,
        Event::PointerButton { .. } => std::mem::replace(&mut has_acted, true) || has_moved || has_typed,
        Event::Key { pressed: true, .. } => (has_typed = true, has_acted || has_moved).1,
        _ => false,
    };
    events.iter().position(must_wait).unwrap_or(events.len())
}

#[cfg(test)]
mod tests {
    use bevy_egui::egui::{Key, PointerButton, Pos2};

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

        let key =
            Event::Key { key: Key::A, physical_key: None, pressed: true, repeat: false, modifiers: Default::default() };
        assert_eq!(one_frame(&vec![key; 50]), 50, "a held key must build up no backlog");
    }
}
