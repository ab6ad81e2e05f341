//! Watches a race or a replay: a countdown, the standings, the cameras, and what can be done with it afterwards.

use std::path::Path;
use std::process::Command;
use std::sync::Arc;

use bevy_egui::egui::{self, Key, RichText};
use glam::Vec3;
use sinew_library::PLAYER;
use sinew_model::{Refusal, Result, require};
use sinew_race::cup::{self, MEDALS};
use sinew_race::{FRAME_SECONDS, Replay, State};

use super::broadcast::{Broadcast, Camera, Sighting};
use super::standings::{self, MEDAL_COLOURS};
use super::wish::{Stakes, Wish};
use crate::game::job::Job;
use crate::game::scene::Scene;
use crate::game::shared::Shared;
use crate::game::sounds::Sound;
use crate::game::theme::{self, title_case};
use crate::game::view::View;

const COUNTDOWN: f64 = 3.0;
const GIF_SECONDS: f64 = 6.0;

pub struct Viewer {
    show: Broadcast,
    stakes: Option<Stakes>,
    /// The player's best race before this one.
    ghost: Option<Broadcast>,
    /// Negative during the countdown.
    time: f64,
    speed: f64,
    is_paused: bool,
    /// The racer that is followed, heard, and acted on.
    star: usize,
    is_overview: bool,
    view: View,
    /// The size of what the camera showed in the last frame.
    framing: f32,
    checking: Job<Result<()>>,
    verdict: Option<Result<()>>,
    is_kept: bool,
}

impl Viewer {
    fn new(replay: Arc<Replay>, star: usize, time: f64) -> Self {
        let mut viewer = Self {
            show: Broadcast::new(replay),
            stakes: None,
            ghost: None,
            time,
            speed: 1.0,
            is_paused: false,
            star,
            is_overview: false,
            view: View::of(Vec3::ZERO, 1.0),
            framing: 1.0,
            checking: Job::default(),
            verdict: None,
            is_kept: false,
        };
        viewer.cut();
        viewer
    }

    pub fn of_race(replay: Arc<Replay>, stakes: Stakes, ghost: Option<Arc<Replay>>) -> Self {
        Self { stakes: Some(stakes), ghost: ghost.map(Broadcast::new), ..Self::new(replay, PLAYER, -COUNTDOWN) }
    }

    /// It follows the winner, and is checked while it plays.
    pub fn of_replay(replay: Arc<Replay>, is_kept: bool, shared: &Shared) -> Self {
        let (viewer, instructions) =
            (Self::new(replay.clone(), replay.results[0].entrant, 0.0), shared.coach.instructions);
        Self {
            checking: Job::start(move |interest| replay.verify_while(instructions, || interest.remains())),
            is_kept,
            ..viewer
        }
    }

    /// A race for nothing but to see who wins.
    pub fn of_friendly(replay: Arc<Replay>) -> Self {
        let mut viewer = Self { is_overview: true, ..Self::new(replay, 0, 0.0) };
        viewer.cut();
        viewer
    }

    pub fn title(&self) -> String {
        let kind = if self.stakes.is_some() { "Race" } else { "Replay" };
        let marks =
            [(self.is_decided(), ", decided"), (self.is_kept, ", saved"), (self.verdict == Some(Ok(())), ", checked")];
        let marks: String = marks.into_iter().filter_map(|(is_so, mark)| is_so.then_some(mark)).collect();
        format!("{kind}: {} on {}{marks}", self.show.names[self.star], self.show.replay.arena.name)
    }

    pub fn is_only_here(&self) -> bool {
        !self.is_kept && (self.checking.is_running() || self.verdict.is_some())
    }

    /// Whether the player's result has been seen.
    fn is_decided(&self) -> bool {
        let replay = &self.show.replay;
        self.stakes.is_some() && self.time >= replay.time_of(PLAYER).unwrap_or(replay.film.seconds())
    }

    fn camera(&self) -> Camera {
        if self.is_overview { Camera::Overview } else { Camera::Follow(self.star) }
    }

    fn sightings(&self) -> Vec<Sighting> {
        (0..self.show.names.len()).map(|racer| self.show.sight(racer, self.time)).collect()
    }

    /// Puts the camera straight where it belongs.
    fn cut(&mut self) {
        let (camera, sightings) = (self.camera(), self.sightings());
        (self.view, self.framing) = (self.show.view(camera, &sightings), self.show.subject(camera, &sightings).1);
    }

    pub fn show(&mut self, ui: &mut egui::Ui, scene: &mut Scene, shared: &mut Shared) -> Option<Wish> {
        self.verdict = self.checking.take().or(self.verdict.take());
        self.advance(shared);
        let sightings = self.show.draw(scene, self.time, self.star);
        let camera = self.camera();
        let side = theme::side(egui::Panel::right("standings"), 280.0);
        let wish = side.show(ui, |ui| egui::ScrollArea::vertical().show(ui, |ui| self.panel(ui, &sightings, shared)));
        egui::Panel::bottom("transport").frame(theme::panel()).show(ui, |ui| self.transport(ui, shared));
        if camera != self.camera() {
            self.cut();
        }

        let area = ui.allocate_rect(ui.available_rect_before_wrap(), egui::Sense::drag());
        let (focus, size) = self.show.subject(self.camera(), &sightings);
        let framing = self.framing + (size - self.framing) * (3.0 * shared.seconds as f32).min(1.0);
        self.view.distance *= framing / std::mem::replace(&mut self.framing, framing);
        self.view.steer(ui, &area, framing, true);
        self.view.follow(focus, shared.seconds);
        (scene.view, scene.size) = (self.view, self.show.figures[self.star].size);

        let painter = ui.painter_at(area.rect);
        let over = |centre: Vec3, size: f32| centre + Vec3::Y * 0.5 * size;
        let racers = std::iter::once(self.star).chain((0..sightings.len()).filter(|&racer| racer != self.star));
        let tags = racers.map(|racer| {
            let colour = if racer == self.star { theme::ACCENT } else { theme::PAPER };
            (self.show.names[racer].clone(), over(sightings[racer].centre, self.show.figures[racer].size), colour)
        });
        let ghost = self.ghost.as_ref().map(|ghost| {
            (
                "Your best".into(),
                over(ghost.draw_ghost(scene, PLAYER, self.time), ghost.figures[PLAYER].size),
                theme::MUTED,
            )
        });
        standings::tags(&painter, &self.view, tags.chain(ghost));
        self.banner(&painter, area.rect);
        wish.inner.inner
    }

    fn advance(&mut self, shared: &mut Shared) {
        if self.is_paused {
            return;
        }
        let (before, film) = (self.time, &self.show.replay.film);
        self.time = (before + shared.seconds * if before < 0.0 { 1.0 } else { self.speed }).min(film.seconds());
        let [was, is] = [before, self.time].map(|time| film.racer((time / FRAME_SECONDS) as usize, self.star));
        let sound = if before == -COUNTDOWN || (before < 0.0 && before.floor() != self.time.floor()) {
            if self.time < 0.0 { Sound::Count } else { Sound::Go }
        } else if is.state == State::Finished && was.state != State::Finished {
            Sound::Finish
        } else if is.footfalls != was.footfalls {
            Sound::Footfall(self.show.figures[self.star].body.mass() as f32)
        } else {
            return;
        };
        if !shared.preferences.is_muted {
            shared.sounds.play(sound);
        }
    }

    /// The countdown, and then the player's result.
    fn banner(&self, painter: &egui::Painter, area: egui::Rect) {
        let Some(stakes) = &self.stakes else { return };
        let (replay, at) = (&self.show.replay, area.center_top() + egui::vec2(0.0, 70.0));
        if self.time < 0.7 {
            let text = if self.time < 0.0 { (-self.time).ceil().to_string() } else { "Go!".into() };
            theme::sized_tag(painter, at, text, theme::ACCENT, 72.0);
        } else if self.is_decided() {
            let (place, time) = (replay.results.iter().position(|it| it.entrant == PLAYER), replay.time_of(PLAYER));
            let place = ["1st", "2nd", "3rd", "4th", "5th", "6th", "7th", "8th"][place.unwrap_or(0)];
            let text = time.map_or("Did not finish".into(), |time| format!("{place} in {time:.3} s"));
            theme::sized_tag(painter, at, text, theme::PAPER, 38.0);
            let medal = time.and_then(|time| cup::medal(&stakes.medals, time));
            let honours = medal.map(|medal| (format!("{} medal", MEDALS[medal]), MEDAL_COLOURS[medal])).into_iter();
            let honours = honours.chain(stakes.is_best.then(|| ("Personal best".into(), theme::ACCENT)));
            for ((text, colour), drop) in honours.zip([54.0, 94.0]) {
                theme::sized_tag(painter, at + egui::vec2(0.0, drop), text, colour, 22.0);
            }
        }
    }

    fn transport(&mut self, ui: &mut egui::Ui, shared: &mut Shared) {
        let (end, presses) = (self.show.replay.film.seconds(), |ui: &egui::Ui, key| ui.input(|it| it.num_presses(key)));
        ui.horizontal(|ui| {
            ui.add_sized([64.0, 26.0], egui::Label::new(format!("{:.2} s", self.time.max(0.0))));
            ui.spacing_mut().slider_width = ui.available_width();
            let mut time = self.time.max(0.0);
            let scrubber = ui.add(egui::Slider::new(&mut time, 0.0..=end).show_value(false).smart_aim(false));
            if scrubber.is_pointer_button_down_on() || scrubber.changed() {
                self.time = time;
            }
        });
        ui.horizontal_wrapped(|ui| {
            let is_playing = !self.is_paused && self.time < end;
            let toggle = egui::Button::new(if is_playing { "Pause" } else { "Play" }).min_size(egui::vec2(64.0, 0.0));
            if ui.add(toggle).on_hover_text("Space").clicked() || presses(ui, Key::Space) > 0 {
                (self.is_paused, self.time) = (is_playing, if self.time < end { self.time } else { 0.0 });
            }
            for (label, key, tip, way) in
                [("‹", Key::ArrowLeft, "A frame back (Left)", -1.0), ("›", Key::ArrowRight, "A frame on (Right)", 1.0)]
            {
                let steps = usize::from(ui.button(label).on_hover_text(tip).clicked()) + presses(ui, key);
                if steps > 0 {
                    let frame = (self.time.max(0.0) / FRAME_SECONDS).round() + way * steps as f64;
                    (self.is_paused, self.time) = (true, (frame * FRAME_SECONDS).clamp(0.0, end));
                }
            }
            if ui.button("To the end").on_hover_text("End").clicked() || presses(ui, Key::End) > 0 {
                self.time = end;
            }
            ui.separator();
            theme::speeds(ui, &mut self.speed);
            ui.separator();
            for (is_overview, name) in [(false, "Follow"), (true, "Overview")] {
                ui.selectable_value(&mut self.is_overview, is_overview, name).on_hover_text("C switches camera");
            }
            self.is_overview ^= presses(ui, Key::C) % 2 == 1;
            ui.separator();
            ui.checkbox(&mut shared.preferences.is_muted, "Mute");
        });
    }

    fn panel(&mut self, ui: &mut egui::Ui, sightings: &[Sighting], shared: &mut Shared) -> Option<Wish> {
        let (replay, mut wish) = (self.show.replay.clone(), None);
        ui.add(egui::Label::new(RichText::new(title_case(&replay.arena.name)).heading()).truncate());
        ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            self.star = standings::table(ui, &self.show, sightings, self.time, self.star).unwrap_or(self.star);
        });
        if let Some(stakes) = &self.stakes {
            standings::medal_table(ui, &stakes.medals);
            ui.horizontal(|ui| {
                if ui.button("Race again").on_hover_text("From other starting places").clicked() {
                    wish = Some(Wish::Race(None));
                }
                if stakes.next.is_some() && ui.button("Next course").clicked() {
                    wish = stakes.next.clone().map(Wish::Chose);
                }
            });
        } else if self.checking.is_running() || self.verdict.is_some() {
            match &self.verdict {
                None => ui.weak("Checking it, by running it again…"),
                Some(Ok(())) => ui.weak("Checked: it comes out the same when it is run again."),
                Some(Err(refusal)) => ui.colored_label(theme::ACCENT, format!("⚠ This replay: {refusal}.")),
            };
            wish = self.meet(ui, shared);
        }
        self.share(ui, shared);
        ui.add_space(4.0);
        let is_leaving =
            theme::main_button(ui, "To the races (Esc)").clicked() || ui.input(|it| it.key_pressed(Key::Escape));
        wish.or(is_leaving.then_some(Wish::Lobby))
    }

    /// What can be done with a racer from someone's replay.
    fn meet(&self, ui: &mut egui::Ui, shared: &mut Shared) -> Option<Wish> {
        let (entrant, name) = (&self.show.replay.entrants[self.star], &self.show.names[self.star]);
        theme::section(ui, name);
        let (takes, races) = ui.horizontal(|ui| (ui.button("Take it home"), ui.button("Race against it"))).inner;
        if takes.on_hover_text("Copy it into your library, with its brain").clicked()
            && let Some(brain) = shared.notices.report(entrant.brain())
        {
            shared.library.adopt_brain(brain);
            shared.notices.say(format_args!("{name} is in your library."));
        }
        let is_challenged = races.clicked() && shared.notices.report(entrant.brain()).is_some();
        is_challenged.then(|| Wish::Challenge(entrant.clone(), self.show.replay.clone()))
    }

    fn share(&mut self, ui: &mut egui::Ui, shared: &mut Shared) {
        let (replay, star, time) = (self.show.replay.clone(), self.star, self.time.max(0.0));
        theme::section(ui, "Replay");
        ui.horizontal(|ui| {
            let save = ui.add_enabled(!self.is_kept, egui::Button::new(if self.is_kept { "Saved" } else { "Save" }));
            let is_asked =
                save.on_hover_text("Keep it in your library (S)").clicked() || ui.input(|it| it.key_pressed(Key::S));
            if is_asked
                && !self.is_kept
                && let Some(path) = shared.notices.report(shared.library.replays.keep(&replay))
            {
                shared.notices.say(format_args!("Saved {}", path.display()));
                self.is_kept = true;
            }
            let name = replay.arena.name.clone();
            if ui.button("Export…").on_hover_text("One file to send to a friend, who can watch and check it").clicked()
            {
                shared.dialogs.export(&name, "replay", move |path| replay.save(path));
            } else if ui
                .button("GIF…")
                .on_hover_text(format!("{GIF_SECONDS} s from this moment, with this camera"))
                .clicked()
            {
                let (follow, time) =
                    ((!self.is_overview).then_some(star), time.min(replay.film.seconds() - GIF_SECONDS));
                shared.dialogs.export(&name, "gif", move |path| export_gif(&replay, follow, time.max(0.0), path));
            }
            if shared.dialogs.is_writing() {
                ui.spinner();
            }
        });
    }
}

/// A process has one renderer, and the window has this one's. So `sinew render` draws it.
fn export_gif(replay: &Replay, follow: Option<usize>, time: f64, out: &Path) -> Result<()> {
    let failed = |error: std::io::Error| Refusal(format!("{}: cannot be drawn: {error}", out.display()));
    let folder = tempfile::tempdir().map_err(failed)?;
    let copy = folder.path().join("race.replay");
    replay.save(&copy)?;
    let mut command = Command::new(std::env::current_exe().map_err(failed)?);
    command.arg("render").arg(copy).arg("--out").arg(out);
    command.args([format!("--time={time}"), format!("--seconds={GIF_SECONDS}")]);
    command.args(follow.map(|racer| format!("--follow={}", racer + 1)));
    let output = command.output().map_err(failed)?;
    require!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr).trim());
    Ok(())
}
