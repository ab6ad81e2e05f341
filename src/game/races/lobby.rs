//! Before a race: the cup and the arenas on the left, the entries on the right, and the course between them.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use bevy_egui::egui::{self, Key, RichText};
use sinew_library::{ArenaId, Entries, Id, Lineup, PLAYER, Rival};
use sinew_model::{Arena, Result, STARTERS};
use sinew_race::cup::{self, MedalTimes};
use sinew_race::{Class, Entrant, MAX_ENTRANTS, Race, Replay, Rules};

use super::standings::{MEDAL_COLOURS, medal_table};
use super::wish::{Occasion, Stakes, Wish};
use crate::game::job::Job;
use crate::game::navigation::Go;
use crate::game::scene::Scene;
use crate::game::shared::Shared;
use crate::game::theme::{self, title_case};
use crate::game::track;
use crate::game::view::View;

pub struct Lobby {
    pub entries: Entries,
    lineup: Lineup,
    /// For each arena, the player's best time in the class.
    bests: HashMap<ArenaId, f64>,
    /// For the built-in courses. Each is there once the rivals' time trial has been run, on a thread of its own.
    medals: HashMap<(ArenaId, Class), Arc<OnceLock<MedalTimes>>>,
    /// Each with what it shows, once it has been in sight.
    replays: Vec<(PathBuf, Option<String>)>,
    race: Job<Result<Option<Replay>>>,
    /// The race that is being run counts for no medal and no record.
    is_friendly: bool,
    view: View,
}

impl Lobby {
    pub fn new(shared: &mut Shared) -> Self {
        let racer = shared.library.items.iter().find(|item| !item.is_deleted).expect("there are starters").id.clone();
        let (arena, course) = &shared.library.arenas.items[1];
        let entries = Entries { racer, arena: arena.clone(), class: Class::Light, rivals: None, has_lanes: false };
        let mut lobby = Self {
            lineup: entries.lineup(&shared.library, &shared.coach),
            view: track::overview(course),
            entries,
            bests: HashMap::new(),
            medals: HashMap::new(),
            replays: Vec::new(),
            race: Job::default(),
            is_friendly: false,
        };
        lobby.enter(None, None, shared);
        lobby
    }

    pub fn choose(&mut self, racer: Id) {
        if racer != self.entries.racer {
            (self.entries.racer, self.entries.class) = (racer, Class::Light);
        }
    }

    /// Also reads again all that may have changed meanwhile.
    pub fn enter(&mut self, racer: Option<Id>, arena: Option<ArenaId>, shared: &mut Shared) {
        racer.into_iter().for_each(|racer| self.choose(racer));
        if let Some(arena) = arena.filter(|arena| *arena != ArenaId::flat()) {
            (self.view, self.entries.arena) = (track::overview(shared.library.arenas.get(&arena)), arena);
        }
        (self.lineup, self.race) = (self.entries.lineup(&shared.library, &shared.coach), Job::default());
        let (library, class) = (&mut shared.library, self.lineup.class);
        let best =
            |(id, arena): &(ArenaId, Arena)| Some((id.clone(), library.replays.record(arena, class)?.time_of(PLAYER)?));
        self.bests = library.arenas.items.iter().filter_map(best).collect();
        self.replays = library.replays.kept().into_iter().map(|path| (path, None)).collect();
        self.time_rivals(shared);
    }

    /// The whole race is run at once, and then shown.
    pub fn start(&mut self, shared: &mut Shared) {
        self.lineup = self.entries.lineup(&shared.library, &shared.coach);
        let Some((racer, _)) = self.lineup.racer.clone() else { return };
        let entrants =
            std::iter::once(racer).chain(self.lineup.rivals.iter().map(|(_, rival)| rival.clone())).collect();
        self.run(entrants, false, shared);
    }

    pub fn run(&mut self, entrants: Vec<Entrant>, is_friendly: bool, shared: &mut Shared) {
        let (arena, instructions) = (shared.library.arenas.get(&self.entries.arena).clone(), shared.coach.instructions);
        let rules = Rules { has_lanes: self.entries.has_lanes, ..Rules::usual(&arena, shared.coach.next_seed()) };
        self.is_friendly = is_friendly;
        self.race = Job::start(move |interest| {
            Race::new(arena, entrants, rules, instructions).map(|race| race.finish_while(|| interest.remains()))
        });
    }

    pub fn show(&mut self, ui: &mut egui::Ui, scene: &mut Scene, shared: &mut Shared) -> Option<Wish> {
        let left = theme::side(egui::Panel::left("arenas"), 250.0)
            .show(ui, |ui| egui::ScrollArea::vertical().show(ui, |ui| self.arenas(ui, shared)).inner);
        let right = theme::side(egui::Panel::right("entries"), 300.0).show(ui, |ui| {
            let start = egui::Panel::bottom("start").frame(egui::Frame::NONE).show_separator_line(false);
            let wish = start.show(ui, |ui| self.start_button(ui, shared)).inner;
            wish.or(egui::ScrollArea::vertical().show(ui, |ui| self.entrants(ui, shared)).inner)
        });
        let area = ui.allocate_rect(ui.available_rect_before_wrap(), egui::Sense::drag());
        self.view.steer(ui, &area, 6.0, true);
        track::draw_at_rest(scene, shared.library.arenas.get(&self.entries.arena));
        (scene.view, scene.size) = (self.view, 2.0);

        let is_timed = self.is_timed(&self.entries.arena);
        let replay = is_timed.then(|| self.race.take()).flatten().and_then(|result| shared.notices.report(result)?);
        replay.map(|replay| self.watch(Arc::new(replay), shared)).or(left.inner).or(right.inner)
    }

    /// Starts the rivals' time trials in this arena, and wherever the player has a time.
    fn time_rivals(&mut self, shared: &Shared) {
        let (class, instructions) = (self.lineup.class, shared.coach.instructions);
        for id in self.bests.keys().chain([&self.entries.arena]).filter(|id| !id.is_own()) {
            self.medals.entry((id.clone(), class)).or_insert_with(|| {
                let (times, arena) = (Arc::new(OnceLock::new()), shared.library.arenas.get(id).clone());
                let awaited = times.clone();
                std::thread::spawn(move || times.set(cup::medal_times(class, &arena, instructions)));
                awaited
            });
        }
    }

    fn is_timed(&self, arena: &ArenaId) -> bool {
        self.medals.get(&(arena.clone(), self.lineup.class)).is_none_or(|times| times.get().is_some())
    }

    fn medal_times(&self, arena: &ArenaId) -> &[(String, f64)] {
        self.medals.get(&(arena.clone(), self.lineup.class)).and_then(|times| times.get()).map_or(&[], Vec::as_slice)
    }

    /// In the cup, once all of them are known.
    pub fn points(&self) -> Option<usize> {
        let points = |(id, &time)| cup::medal(self.medal_times(id), time).map_or(0, |medal| cup::MEDALS.len() - medal);
        self.bests.keys().all(|id| self.is_timed(id)).then(|| self.bests.iter().map(points).sum())
    }

    fn watch(&self, replay: Arc<Replay>, shared: &mut Shared) -> Wish {
        if self.is_friendly {
            return Wish::Watch(replay, Occasion::Friendly);
        }
        let (replays, class) = (&mut shared.library.replays, self.lineup.class);
        let ghost = replays.record(&replay.arena, class);
        let is_best = shared.notices.report(replays.offer_record(&replay, class)).unwrap_or(true);
        let later = shared.library.arenas.items.iter().map(|(id, _)| id).skip_while(|id| **id != self.entries.arena);
        let next = later.skip(1).find(|id| !id.is_own()).cloned();
        let stakes = Stakes { medals: self.medal_times(&self.entries.arena).into(), is_best, next };
        Wish::Watch(replay, Occasion::Race(stakes, ghost))
    }

    fn arenas(&mut self, ui: &mut egui::Ui, shared: &mut Shared) -> Option<Wish> {
        let (arenas, mut wish) = (&shared.library.arenas, None);
        let points = self.points();
        let medal = |id: &ArenaId| points.and(cup::medal(self.medal_times(id), *self.bests.get(id)?));
        let (own, courses): (Vec<_>, Vec<_>) = arenas.items[1..].iter().partition(|(id, _)| id.is_own());
        ui.heading(format!("{} cup", self.lineup.class.name()));
        let most = cup::MEDALS.len() * courses.len();
        ui.weak(points.map_or("Counting your medals…".into(), |points| format!("{points} of {most} points")))
            .on_hover_text("Three for each gold, two for silver and one for bronze");
        let mut list = |ui: &mut egui::Ui, items: Vec<&(ArenaId, Arena)>| {
            for (id, arena) in items {
                let time = self.bests.get(id).map_or(String::new(), |time| format!("{time:.2} s"));
                let row =
                    egui::Button::selectable(*id == self.entries.arena, format!("      {}", title_case(&arena.name)));
                let row = row.right_text(time).frame_when_inactive(true).truncate();
                let row = ui.add(row.min_size(egui::vec2(ui.available_width(), 28.0)));
                let fill = medal(id).map_or(theme::INK, |medal| MEDAL_COLOURS[medal]);
                ui.painter().circle(row.rect.left_center() + egui::vec2(17.0, 0.0), 7.0, fill, (1.5, theme::INK));
                wish = wish.take().or(row.clicked().then(|| Wish::Chose(id.clone())));
            }
        };
        list(ui, courses);
        theme::section(ui, "Your arenas");
        list(ui, own);
        let mut deletes = false;
        ui.horizontal(|ui| {
            let (id, arena) = (&self.entries.arena, arenas.get(&self.entries.arena));
            if ui.button("New").on_hover_text("Build a course of your own").clicked() {
                let number = arenas.items.iter().filter(|(id, _)| id.is_own()).count() + 1;
                wish = Some(Wish::Edit(Arena::blank(format!("Arena {number}")), None));
            }
            if ui.button(if id.is_own() { "Edit" } else { "Edit a copy" }).clicked() {
                let name = if id.is_own() { arena.name.clone() } else { format!("My {}", arena.name) };
                wish = Some(Wish::Edit(Arena { name, ..arena.clone() }, id.is_own().then(|| id.clone())));
            }
            deletes = id.is_own() && ui.button("Delete").clicked();
        });
        if deletes && let Some(path) = shared.notices.report(shared.library.arenas.delete(&self.entries.arena)) {
            shared.notices.say(format_args!("Deleted. To bring it back, open {}", path.display()));
            return Some(Wish::Chose(shared.library.arenas.items[1].0.clone()));
        }
        wish.or(self.replays(ui, shared))
    }

    fn replays(&mut self, ui: &mut egui::Ui, shared: &mut Shared) -> Option<Wish> {
        theme::section(ui, "Replays");
        let (mut chosen, mut may_read) = (None, true);
        let arena = shared.library.arenas.get(&self.entries.arena);
        if self.bests.contains_key(&self.entries.arena) && ui.button("Your best here").clicked() {
            chosen = shared.library.replays.record(arena, self.lineup.class);
        }
        for (path, title) in &mut self.replays {
            let row = ui.add(egui::Button::new(title.as_deref().unwrap_or("…")).truncate());
            if title.is_none() && ui.is_rect_visible(row.rect) && std::mem::take(&mut may_read) {
                *title = Some(Replay::open(path).map_or("One that cannot be read".into(), |replay| {
                    let first = replay.results[0];
                    format!("{}: {}, {first}", title_case(&replay.arena.name), replay.names()[first.entrant])
                }));
            }
            if row.clicked() {
                chosen = shared.notices.report(Replay::open(path)).map(Arc::new);
            }
        }
        if self.replays.is_empty() {
            ui.weak("Save one after a race, or drop a friend's on this window.");
        }
        chosen.map(|replay| Wish::Watch(replay, Occasion::Kept))
    }

    fn entrants(&mut self, ui: &mut egui::Ui, shared: &mut Shared) -> Option<Wish> {
        let (library, mut racer, mut wish) = (&shared.library, self.entries.racer.clone(), None);
        theme::section(ui, "Your racer");
        let weighed = |body: &sinew_model::Body| format!("{}, {:.1} kg", body.name, body.mass());
        let choice = egui::ComboBox::from_id_salt("racer").width(ui.available_width()).height(420.0).truncate();
        choice.selected_text(weighed(&library.item(&racer).body)).show_ui(ui, |ui| {
            for item in library.items.iter().filter(|item| !item.is_deleted) {
                ui.selectable_value(&mut racer, item.id.clone(), weighed(&item.body));
            }
        });
        if let Some((_, knows_course)) = self.lineup.racer {
            ui.horizontal(|ui| {
                if ui.button("Train it here").on_hover_text("Learn this course in the Gym").clicked() {
                    wish = Some(Wish::Leave(Go::Train(self.entries.slot(&racer))));
                }
                ui.weak(if knows_course { "It knows this course" } else { "It is new to this course" });
            });
        }

        let (mut class, own_class) = (self.lineup.class, Class::of(library.item(&racer).body.mass()));
        ui.horizontal(|ui| {
            ui.label("Class");
            for choice in Class::ALL {
                let tip =
                    if choice == Class::Open { "Any weight".into() } else { format!("Up to {} kg", choice.limit()) };
                ui.add_enabled_ui(choice >= own_class, |ui| {
                    ui.selectable_value(&mut class, choice, choice.name())
                        .on_hover_text(&tip)
                        .on_disabled_hover_text(&tip)
                });
            }
        });
        medal_table(ui, self.medal_times(&self.entries.arena));
        let has_new_rivals = self.rivals(ui, shared);
        if class != self.lineup.class {
            (self.entries.class, self.entries.rivals) = (class, None);
        }
        if has_new_rivals || class != self.lineup.class || racer != self.entries.racer {
            self.enter(Some(racer), None, shared);
        }
        wish
    }

    /// Returns whether they were changed.
    fn rivals(&mut self, ui: &mut egui::Ui, shared: &mut Shared) -> bool {
        theme::section(ui, "Rivals");
        let mut rivals: Vec<_> = self.lineup.rivals.iter().map(|(rival, _)| rival.clone()).collect();
        ui.horizontal_wrapped(|ui| {
            for (index, (_, entrant)) in self.lineup.rivals.iter().enumerate() {
                let chip = egui::Button::new(&entrant.body.name).right_text("×").truncate();
                if ui.add(chip).on_hover_text(format!("{:.1} kg. Click to leave it out", entrant.body.mass())).clicked()
                {
                    rivals.remove(index);
                }
            }
        });
        ui.add_enabled_ui(rivals.len() + 1 < MAX_ENTRANTS, |ui| {
            ui.menu_button("Add a rival", |ui| {
                egui::ScrollArea::vertical().max_height(380.0).show(ui, |ui| {
                    for item in shared.library.items.iter().filter(|item| !item.is_deleted) {
                        let class = Class::of(item.body.mass()).name();
                        if !ui.add(egui::Button::new(&item.body.name).right_text(class)).clicked() {
                            continue;
                        }
                        let starter = STARTERS.iter().find(|(name, _)| item.id == Id::of_starter(name));
                        match (starter, self.entries.entrant(&item.id, &shared.library, &shared.coach)) {
                            (Some((name, _)), _) => rivals.push(Rival::Starter(name)),
                            (None, Some(_)) => rivals.push(Rival::Own(item.id.clone())),
                            (None, None) => shared.notices.say("That one has to learn to run first, in the Gym."),
                        }
                    }
                });
            });
        });
        if self.entries.rivals.is_some() && ui.button("Back to the cup's rivals").clicked() {
            self.entries.rivals = None;
            return true;
        }
        ui.checkbox(&mut self.entries.has_lanes, "Lanes: a time trial")
            .on_hover_text("Nobody touches anybody. All start from one place, each with props of its own");
        let is_changed = rivals.len() != self.lineup.rivals.len();
        if is_changed {
            self.entries.rivals = Some(rivals);
        }
        is_changed
    }

    fn start_button(&mut self, ui: &mut egui::Ui, shared: &mut Shared) -> Option<Wish> {
        if self.race.is_running() {
            ui.add_sized([ui.available_width(), 38.0], egui::Label::new(RichText::new("To the line…").size(16.0)));
            return None;
        }
        let label = if self.lineup.racer.is_some() { "Race (Enter)" } else { "Teach it to run first (Enter)" };
        if theme::main_button(ui, label).clicked() || ui.input(|input| input.key_pressed(Key::Enter)) {
            self.start(shared);
            return self.lineup.racer.is_none().then(|| Wish::Leave(Go::Train(self.entries.slot(&self.entries.racer))));
        }
        None
    }
}
