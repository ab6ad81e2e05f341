//! The arena editor: place, drag and size the parts of a course. The rules are in [`sinew_model::arena`].

mod panels;

use bevy_egui::egui::util::undoer::{Settings, Undoer};
use bevy_egui::egui::{self, PointerButton, Pos2};
use bevy_rapier3d::geometry::Collider;
use glam::{DVec3, Vec3};
use sinew_library::ArenaId;
use sinew_model::arena::{Part, Stock};
use sinew_model::{Arena, Refusal};

use super::wish::Wish;
use crate::game::scene::Scene;
use crate::game::shared::Shared;
use crate::game::view::View;
use crate::game::{theme, track};

/// What is dragged moves by whole numbers of this, in metres.
const GRID: f64 = 0.1;
/// In points on the screen.
const HANDLE_REACH: f32 = 13.0;

pub struct Editor {
    /// `None` until it is changed.
    id: Option<ArenaId>,
    arena: Arena,
    history: Undoer<Arena>,
    /// What a click places. With none, it selects.
    stock: Option<Stock>,
    selected: Option<Part>,
    drag: Option<Drag>,
    /// As typed, which may be no valid name for the moment.
    name: String,
    refusal: Option<Refusal>,
    view: View,
}

/// Of the selected part.
struct Drag {
    grab: DVec3,
    /// The part's box when it was taken hold of.
    corners: [DVec3; 2],
    is_sizing: bool,
}

fn snapped(value: f64) -> f64 {
    (value / GRID).round() / GRID.recip()
}

impl Editor {
    pub fn new(mut arena: Arena, id: Option<ArenaId>) -> Self {
        arena.finish.get_or_insert(arena.start.0 + 20.0);
        let mut history = Undoer::with_settings(Settings { max_undos: 1000, ..Settings::default() });
        history.add_undo(&arena);
        let whole = track::overview(&arena);
        let view = View { yaw: -0.3, pitch: 0.7, distance: 1.25 * whole.distance, ..whole };
        Self {
            id,
            name: arena.name.clone(),
            arena,
            history,
            stock: None,
            selected: None,
            drag: None,
            refusal: None,
            view,
        }
    }

    pub fn title(&self) -> String {
        let Arena { name, terrain, props, gates, .. } = &self.arena;
        let tool = self.stock.map(|stock| format!(", placing: {stock:?}")).unwrap_or_default();
        format!("{name}, {} parts{tool}", terrain.len() + props.len() + gates.len())
    }

    fn corners(&self) -> Option<[DVec3; 2]> {
        self.arena.parts().into_iter().find(|(part, _)| Some(*part) == self.selected).map(|(_, corners)| corners)
    }

    /// An edit returns what is then selected. One that would break the arena is refused whole.
    fn apply(&mut self, edit: impl FnOnce(&mut Arena) -> Option<Part>) {
        let mut arena = self.arena.clone();
        let selected = edit(&mut arena);
        self.refusal = arena.check().err();
        if self.refusal.is_none() {
            (self.arena, self.selected) = (arena, selected);
        }
    }

    fn fit(&mut self, corners: [DVec3; 2]) {
        let selected = self.selected;
        self.apply(|arena| selected.map(|part| arena.fit(part, corners)));
    }

    pub fn show(&mut self, ui: &mut egui::Ui, scene: &mut Scene, shared: &mut Shared) -> Option<Wish> {
        let (before, is_typing) = (self.arena.clone(), ui.ctx().text_edit_focused());
        let is_idle = !is_typing && self.stock.is_none() && self.selected.is_none();
        let is_leaving = is_idle && ui.input(|input| input.key_pressed(egui::Key::Escape));
        theme::side(egui::Panel::left("stock"), 176.0).show(ui, |ui| self.toolbar(ui, is_typing));
        let is_done =
            theme::side(egui::Panel::right("part"), 270.0).show(ui, |ui| self.inspector(ui, is_typing, shared)).inner;
        let area = ui.allocate_rect(ui.available_rect_before_wrap(), egui::Sense::click_and_drag());
        self.take_pointer(ui, &area);
        self.view.steer(ui, &area, 6.0, self.drag.is_none());

        // A whole drag, or a whole name, is one step to undo.
        self.history.feed_state(0.0, &self.arena);
        if !is_typing && !ui.input(|input| input.pointer.any_down()) {
            self.history.add_undo(&self.arena);
        }
        if self.arena != before || is_done {
            self.id = Some(shared.library.arenas.store(self.id.take(), self.arena.clone()));
        }

        track::draw_at_rest(scene, &self.arena);
        (scene.view, scene.size) = (self.view, 2.0);
        self.outline(&ui.painter_at(area.rect));
        let hint = match (self.stock, self.selected) {
            (Some(_), _) => "Click the ground to place one. Steps on steps make stairs. Esc stops placing.",
            (None, Some(_)) => "Drag it to move it, or drag its dot to size it.",
            (None, None) => {
                "Choose a part on the left, or click one to change it. Arrows move the view, and Esc leaves."
            }
        };
        match &self.refusal {
            Some(refusal) => {
                let at = area.rect.center_bottom() - egui::vec2(0.0, 28.0);
                theme::tag(ui.painter(), at, format!("⚠ {refusal}"), theme::ACCENT);
            }
            None => theme::hint(ui, area.rect, hint, &mut shared.preferences.shows_hints),
        }
        (is_done || is_leaving).then(|| self.id.clone().map_or(Wish::Lobby, Wish::Chose))
    }

    /// The nearest part under the pointer, and the point on its box.
    fn part_at(&self, at: Pos2) -> Option<(Part, DVec3)> {
        let ray = self.view.ray(at);
        let hits = self.arena.parts().into_iter().filter_map(|(part, [low, high])| {
            let (half, origin) = (((high - low) / 2.0).as_vec3(), ray.origin - low.midpoint(high).as_vec3());
            let distance =
                Collider::cuboid(half.x, half.y, half.z).cast_local_ray(origin, ray.direction, f32::MAX, true)?;
            Some((part, distance))
        });
        // A hill's box is mostly air, and must not hide what stands in it.
        let is_terrain = |part: &Part| matches!(part, Part::Terrain(_));
        let (part, distance) = hits.min_by(|a, b| is_terrain(&a.0).cmp(&is_terrain(&b.0)).then(a.1.total_cmp(&b.1)))?;
        Some((part, (ray.origin + ray.direction * distance).as_dvec3()))
    }

    fn on_level(&self, at: Pos2, height: f64) -> Option<DVec3> {
        self.view.ray(at).meets_plane(Vec3::Y * height as f32, Vec3::Y).map(|point| point.as_dvec3())
    }

    /// The dot that sizes the selected part: the top corner of its box that is furthest ahead and to the right.
    fn handle(&self) -> Option<DVec3> {
        self.corners().filter(|_| !matches!(self.selected, Some(Part::Start | Part::Finish))).map(|[_, high]| high)
    }

    fn take_pointer(&mut self, ui: &egui::Ui, area: &egui::Response) {
        let (pressed_at, now) = ui.input(|input| (input.pointer.press_origin(), input.pointer.latest_pos()));
        if let Some(at) = now.filter(|_| area.clicked()) {
            let hit = self.part_at(at);
            match (self.stock, hit.map(|(_, point)| point).or(self.on_level(at, 0.0))) {
                (Some(stock), Some(point)) => {
                    self.apply(|it| Some(it.add(stock, (snapped(point.x), snapped(point.z)))))
                }
                _ => (self.selected, self.refusal) = (hit.map(|(part, _)| part), None),
            }
        }
        if let Some(at) = pressed_at.filter(|_| area.drag_started_by(PointerButton::Primary)) {
            let is_near =
                |dot: &DVec3| self.view.project(dot.as_vec3()).is_some_and(|it| it.distance(at) < HANDLE_REACH);
            let dot = self.handle().filter(is_near).zip(self.selected).map(|(dot, part)| (part, dot));
            let held = dot.or_else(|| self.part_at(at));
            self.selected = held.map(|(part, _)| part).or(self.selected);
            self.drag =
                (held.zip(self.corners())).map(|((_, grab), corners)| Drag { grab, corners, is_sizing: dot.is_some() });
        }
        let Some(drag) = self.drag.take() else { return };
        if let Some(point) = now.and_then(|at| self.on_level(at, drag.grab.y)) {
            let ([low, high], shift) = (drag.corners, (point - drag.grab).map(snapped).with_y(0.0));
            let sized = (high + shift).max((low + GRID).with_y(high.y));
            self.fit(if drag.is_sizing { [low, sized] } else { [low + shift, high + shift] });
        }
        self.drag = area.dragged().then_some(drag);
    }

    fn outline(&self, painter: &egui::Painter) {
        let Some([low, high]) = self.corners() else { return };
        let corner = |bits: usize| {
            let sides = glam::BVec3::from([1, 2, 4].map(|bit| bits & bit != 0));
            self.view.project(DVec3::select(sides, high, low).as_vec3())
        };
        let edges = (0..8).flat_map(|from| [1, 2, 4].map(|bit| (from, from | bit))).filter(|(from, to)| from != to);
        for ends in edges.filter_map(|(from, to)| corner(from).zip(corner(to))) {
            painter.line_segment(ends.into(), (2.0, theme::ACCENT));
        }
        if let Some(dot) = self.handle().and_then(|dot| self.view.project(dot.as_vec3())) {
            painter.circle(dot, 7.0, theme::ACCENT, (2.0, theme::INK));
        }
    }
}
