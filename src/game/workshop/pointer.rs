//! What clicks and drags in the scene do.

use bevy_egui::egui::{self, CursorIcon, PointerButton, Pos2};
use glam::{DVec3, Vec3};
use sinew_model::workshop::Edit;
use sinew_physics::InstructionSet;

use super::handles::Handle;
use super::picking::{Part, bone_at, clearance, part_at};
use super::twitch::Twitch;
use super::{Tool, Workshop};

/// In points on the screen.
const HANDLE_REACH: f32 = 12.0;

pub struct Drag {
    held: Held,
    /// Where it was taken hold of, and the normal of the plane through there that the drag stays in.
    grab: DVec3,
    normal: Vec3,
    pressed_at: Pos2,
}

enum Held {
    Handle(Handle),
    Bone(String),
}

impl Workshop {
    /// Returns the part that a click would take.
    pub(super) fn take_pointer(
        &mut self,
        ui: &egui::Ui,
        area: &egui::Response,
        instructions: InstructionSet,
    ) -> Option<Part> {
        let (pressed_at, now) = ui.input(|input| (input.pointer.press_origin(), input.pointer.latest_pos()));
        if area.drag_started_by(PointerButton::Primary) {
            self.drag = pressed_at.and_then(|at| self.take_hold(at));
        }
        if let Some(drag) = self.drag.take() {
            now.into_iter().for_each(|at| self.drag_to(&drag, at));
            self.drag = area.dragged().then_some(drag);
            return None;
        }
        // The tools that join two bones take a drag from one to the other, as well as a click on each.
        let joins = !matches!(self.tool, Tool::Pull | Tool::Move);
        if joins && area.drag_started_by(PointerButton::Primary) {
            self.first_end = pressed_at
                .and_then(|at| bone_at(self.creature(), self.view.ray(at)))
                .map(|(bone, point)| (bone.name.clone(), point));
        }
        let at = now.filter(|_| area.contains_pointer())?;
        if self.handle_at(at).is_some() && self.first_end.is_none() {
            ui.ctx().set_cursor_icon(CursorIcon::Grab);
            return None;
        }
        let ray = self.view.ray(at);
        if !joins {
            let part = part_at(self.creature(), ray);
            if area.clicked() {
                self.select(part.clone(), instructions);
            }
            return part;
        }
        let (bone, point) = bone_at(self.creature(), ray).map(|(bone, point)| (bone.name.clone(), point))?;
        if area.clicked() || (area.drag_stopped_by(PointerButton::Primary) && self.first_end.is_some()) {
            self.click_end((bone.clone(), point), instructions);
        }
        Some(Part::Bone(bone))
    }

    fn select(&mut self, part: Option<Part>, instructions: InstructionSet) {
        self.twitch = if let Some(Part::Muscle(name)) = &part {
            Twitch::new(self.draft.body(), name, instructions)
        } else {
            None
        };
        self.selected = part;
    }

    fn click_end(&mut self, end: (String, DVec3), instructions: InstructionSet) {
        let Some(first) = self.first_end.take() else { return self.first_end = Some(end) };
        let (ends, count) = ([first, end], self.creature().muscles.len());
        self.apply(&if self.tool == Tool::Muscle {
            Edit::AddMuscle { ends }
        } else {
            Edit::AddBrace { ends, is_elastic: self.tool == Tool::Ligament }
        });
        if let Some(muscle) = self.creature().muscles.get(count) {
            self.select(Some(Part::Muscle(muscle.name.clone())), instructions);
        }
    }

    /// Of two that overlap on the screen, the one nearer to the eye.
    fn handle_at(&self, at: Pos2) -> Option<(Handle, DVec3)> {
        let miss =
            |place: DVec3| Some(self.view.project(place.as_vec3())?.distance(at)).filter(|&miss| miss <= HANDLE_REACH);
        let cost =
            |place: DVec3| Some(miss(place)? + 100.0 * place.as_vec3().distance(self.view.eye()) / self.view.distance);
        self.handles()
            .into_iter()
            .filter_map(|(handle, place)| Some((cost(place)?, handle, place)))
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, handle, place)| (handle, place))
    }

    fn take_hold(&self, at: Pos2) -> Option<Drag> {
        let (held, grab) = match self.handle_at(at) {
            Some((handle, place)) => (Held::Handle(handle), place),
            None if self.tool == Tool::Pull => bone_at(self.creature(), self.view.ray(at))
                .map(|(bone, point)| (Held::Bone(bone.name.clone()), point))?,
            None => return None,
        };
        // A drag stays in the side, front or top plane: whichever faces the camera most.
        let sight = self.view.rotation() * Vec3::Z;
        let own = if let Held::Handle(handle) = &held { handle.plane(self.creature()) } else { None };
        let normal = own
            .map(|normal| normal.as_vec3())
            .filter(|normal| normal.dot(sight).abs() > 0.15)
            .unwrap_or(Vec3::AXES[sight.abs().max_position()]);
        Some(Drag { held, grab, normal, pressed_at: at })
    }

    fn drag_to(&mut self, Drag { held, grab, normal, pressed_at }: &Drag, at: Pos2) {
        let on_plane = |at| self.view.ray(at).meets_plane(grab.as_vec3(), *normal);
        let Some(moved) = on_plane(at)
            .zip(on_plane(*pressed_at))
            .map(|(now, before)| (now - before).reject_from_normalized(*normal).as_dvec3())
        else {
            return;
        };
        let before = self.draft.before(self.gesture);
        let edit = match held {
            Held::Handle(handle) => handle.edit(before, *grab, *grab + moved, self.grid()),
            // A bone that would lie hidden inside its parent is not meant yet.
            Held::Bone(name) => before
                .bone(name)
                .filter(|bone| clearance(bone, bone.nearest_on_axis(*grab) + moved) > 0.0)
                .and_then(|_| before.sprout(name, *grab, moved, self.grid()).ok()),
        };
        edit.iter().for_each(|edit| self.apply(edit));
    }
}
