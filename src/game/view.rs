//! The camera: an orbit around a point, and the way between the screen and the world.

use bevy_egui::egui::{self, Pos2, Rect};
use glam::{Quat, Vec2, Vec3};

pub const FIELD_OF_VIEW: f32 = 0.55;

#[derive(Debug, Clone, Copy)]
pub struct View {
    pub focus: Vec3,
    /// At 0 it looks at the creature's right side, and at a quarter turn at its face.
    pub yaw: f32,
    pub pitch: f32,
    pub distance: f32,
    pub window: Rect,
    /// Where on the screen the focus appears: the middle of what the panels leave free.
    pub centre: Pos2,
}

#[derive(Debug, Clone, Copy)]
pub struct Ray {
    pub origin: Vec3,
    pub direction: Vec3,
}

impl View {
    /// From the side and a little ahead, with room around something of this size.
    pub fn of(focus: Vec3, size: f32) -> Self {
        let window = Rect::from_min_size(Pos2::ZERO, egui::vec2(1280.0, 720.0));
        Self { focus, yaw: 0.45, pitch: 0.17, distance: 3.8 * size, window, centre: window.center() }
    }

    pub fn rotation(&self) -> Quat {
        Quat::from_rotation_y(self.yaw) * Quat::from_rotation_x(-self.pitch)
    }

    /// Points on the screen for a metre, at a depth of one metre.
    fn zoom(&self) -> f32 {
        self.window.height() / 2.0 / (FIELD_OF_VIEW / 2.0).tan()
    }

    /// Towards a point on the screen, at a depth of one metre.
    fn heading(&self, at: Pos2) -> Vec3 {
        let offset = (at - self.window.center()) / self.zoom();
        self.rotation() * Vec3::new(offset.x, -offset.y, -1.0)
    }

    pub fn eye(&self) -> Vec3 {
        self.focus - self.heading(self.centre) * self.distance
    }

    pub fn ray(&self, at: Pos2) -> Ray {
        Ray { origin: self.eye(), direction: self.heading(at).normalize() }
    }

    /// `None` behind the camera.
    pub fn project(&self, point: Vec3) -> Option<Pos2> {
        let local = self.rotation().inverse() * (point - self.eye());
        (local.z < -1e-3).then(|| self.window.center() + egui::vec2(local.x, -local.y) * (self.zoom() / -local.z))
    }

    /// Fits the view to the free part of the window, and lets the wheel and drags move it.
    pub fn steer(&mut self, ui: &egui::Ui, area: &egui::Response, size: f32, is_primary_free: bool) {
        (self.window, self.centre) = (ui.ctx().viewport_rect(), area.rect.center());
        let drag = area.drag_delta();
        if area.dragged_by(egui::PointerButton::Middle) {
            self.focus += self.rotation() * Vec2::new(-drag.x, drag.y).extend(0.0) * (self.distance / self.zoom());
        } else if area.dragged_by(egui::PointerButton::Secondary) || (is_primary_free && !area.drag_started()) {
            self.yaw -= 0.008 * drag.x;
            self.pitch = (self.pitch + 0.008 * drag.y).clamp(0.02, std::f32::consts::FRAC_PI_2);
        }
        if area.hovered() {
            let scroll = ui.input(|input| input.smooth_scroll_delta.y);
            self.distance = (self.distance * (-0.003 * scroll).exp()).clamp(0.7 * size, 20.0 * size);
        }
    }

    /// Smooths out the bob of each stride, but never lets the subject get far, and cuts when it jumps.
    pub fn follow(&mut self, target: Vec3, seconds: f64) {
        let lag = (self.focus - target) * (-8.0 * seconds as f32).exp();
        self.focus = if lag.length() > 0.3 * self.distance {
            target
        } else {
            target + lag.clamp_length_max(0.05 * self.distance)
        };
    }
}

impl Ray {
    pub fn meets_plane(&self, point: Vec3, normal: Vec3) -> Option<Vec3> {
        let distance = (point - self.origin).dot(normal) / self.direction.dot(normal);
        (distance > 0.0 && distance.is_finite()).then(|| self.origin + self.direction * distance)
    }
}
