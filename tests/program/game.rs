//! The game, played under Xvfb with real mouse and key events.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::Folder;

/// Killed, as by a power cut, when dropped.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

struct Desk {
    folder: Folder,
    display: String,
    _server: Running,
}

impl Desk {
    fn new() -> Self {
        let folder = Folder::new();
        let mut server = Command::new("Xvfb");
        server
            .args(["-displayfd", "1", "-screen", "0", "1280x720x24", "-noreset", "-fbdir"])
            .arg(folder.path(""))
            .stdout(Stdio::piped());
        let mut server = Running(server.spawn().unwrap());
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { folder, display: format!(":{number}"), _server: server }
    }

    fn xdotool(&self, words: &str) -> String {
        let output = Command::new("xdotool").args(words.split(' ')).env("DISPLAY", &self.display).output().unwrap();
        String::from_utf8_lossy(&output.stdout).into()
    }

    fn launch(&self, title: &str) -> Running {
        self.launch_with("--saves saves", title)
    }

    fn launch_with(&self, arguments: &str, title: &str) -> Running {
        let game = Running(self.folder.command(arguments).env("DISPLAY", &self.display).spawn().unwrap());
        self.wait_for(title);
        self.xdotool("search --name Sinew$ windowfocus");
        game
    }

    fn title(&self) -> String {
        self.xdotool("search --name Sinew$ getwindowname")
    }

    #[track_caller]
    fn wait_until(&self, what: &str, is_so: impl Fn() -> bool) {
        let began = Instant::now();
        while !is_so() {
            assert!(began.elapsed() < Duration::from_secs(120), "no {what}: the title is {:?}", self.title());
            std::thread::sleep(Duration::from_millis(250));
        }
    }

    #[track_caller]
    fn wait_for(&self, title: &str) {
        self.wait_until(title, || self.title().contains(title));
    }

    fn file(&self, folder: &str, ending: &str) -> Option<String> {
        let entries = std::fs::read_dir(self.folder.path(folder)).ok()?;
        entries.map(|entry| entry.unwrap().path().display().to_string()).find(|path| path.ends_with(ending))
    }

    /// The left end of some rows of the screen.
    fn pixels(&self, rows: std::ops::Range<usize>) -> Vec<u8> {
        let screen = std::fs::read(self.folder.path("Xvfb_screen0")).unwrap();
        rows.flat_map(|row| &screen[screen.len() - 4 * 1280 * (720 - row)..][..4 * 200]).copied().collect()
    }

    /// A row that crosses nothing but the ground in the Gym.
    fn ground(&self) -> Vec<u8> {
        self.pixels(560..561)
    }
}

#[test]
#[ignore = "needs Xvfb"]
fn a_quadruped_is_drawn_in_ten_gestures_learns_to_run_is_there_after_a_kill_and_races() {
    let desk = Desk::new();
    let game = desk.launch("Home: Hound");
    desk.xdotool("mousemove 125 75 click 1");
    desk.wait_for("Workshop: Creature 1, 1 bone");
    let drags = [[685, 305, 660, 410], [660, 405, 690, 540], [470, 298, 495, 395], [495, 392, 460, 520]];
    for ([x, y, to_x, to_y], bones) in drags.into_iter().zip([3, 5, 7, 9]) {
        desk.xdotool(&format!("mousemove {x} {y} mousedown 1 mousemove {to_x} {to_y} mouseup 1"));
        desk.wait_for(&format!("{bones} bones"));
    }
    for (keys, bones) in [("ctrl+z", 7), ("ctrl+shift+z", 9)] {
        desk.xdotool(&format!("key {keys}"));
        desk.wait_for(&format!("{bones} bones"));
    }
    desk.xdotool("mousemove 1135 689 click 1");
    let metres = || desk.title().split(' ').nth(3).and_then(|word| word.parse::<f64>().ok());
    desk.wait_until("run of 8 m", || metres() > Some(8.0));
    // The camera follows the creature, so the ground goes by.
    for _ in 0..3 {
        let before = desk.ground();
        desk.wait_until("travel", || desk.ground() != before);
    }
    desk.xdotool("key ctrl+s");
    desk.xdotool("mousemove 118 22 click 1");
    desk.wait_for("Home: Creature 1");
    drop(game);

    let game = desk.launch("Home: Creature 1");
    let saved = |ending| desk.file("saves", ending).unwrap();
    assert_eq!(desk.folder.json(&format!("inspect {}", saved(".creature.ron")))["bones"], 9);
    assert!(desk.folder.json(&format!("evaluate {}", saved(".run.brain")))["median_distance"].as_f64() > Some(5.0));

    for (gesture, title) in [
        ("mousemove 335 22 click 1", "Races: Creature 1 on sprint"),
        ("key Return", "Race: Creature 1 on sprint"),
        ("key End", "decided"),
        ("key s", "saved"),
    ] {
        desk.xdotool(gesture);
        desk.wait_for(title);
    }
    drop(game);
    let replay = desk.file("saves/replays", ".replay").unwrap();
    let results = desk.folder.json(&format!("verify {replay}"))["results"].to_string();
    assert!(results.contains("Creature 1") && desk.file("saves/records", ".replay").is_some());

    let _game = desk.launch_with(&format!("--saves empty {replay}"), "on sprint, checked");
    assert_eq!(desk.file("empty", ""), None);
}

#[test]
#[ignore = "needs Xvfb"]
fn an_arena_is_built_undone_redone_and_saved() {
    let desk = Desk::new();
    let _game = desk.launch_with("--saves saves sprint", "Races: Hound on sprint");
    for (gesture, title) in [
        ("mousemove 35 365 click 1", "Arena 1, 0 parts"),
        ("key 1", "Step"),
        ("mousemove 520 380 click 1", "1 parts"),
        ("key 4", "Crate"),
        ("mousemove 640 380 click 1", "2 parts"),
        ("key 6", "Gate"),
        ("mousemove 720 340 click 1", "3 parts"),
        ("key ctrl+z", "2 parts"),
        ("key ctrl+shift+z", "3 parts"),
        ("key Return", "Races: Hound on Arena 1"),
    ] {
        desk.xdotool(gesture);
        desk.wait_for(title);
    }
    let about = || desk.file("saves/arenas", ".arena.ron").map(|path| desk.folder.json(&format!("inspect {path}")));
    desk.wait_until("saved arena", || {
        about().is_some_and(|it| ["terrain", "props", "gates"].iter().all(|key| it[key] == 1))
    });
}

#[test]
#[ignore = "needs Xvfb"]
fn drags_that_follow_a_renaming_keep_the_name_and_each_other() {
    let desk = Desk::new();
    let _game = desk.launch("Home: Hound");
    for (gesture, title) in [
        ("mousemove 125 75 click 1", "Creature 1, 1 bone"),
        ("mousemove 1180 70 click 1 sleep 2 type X", "Creature 1X, 1 bone"),
        ("mousemove 685 305 mousedown 1 mousemove 660 410 mouseup 1", "Creature 1X, 3 bones"),
        ("mousemove 470 298 mousedown 1 mousemove 495 395 mouseup 1", "Creature 1X, 5 bones"),
        ("key ctrl+z", "Creature 1X, 3 bones"),
    ] {
        desk.xdotool(gesture);
        desk.wait_for(title);
    }
}

#[test]
#[ignore = "needs a graphics driver"]
fn render_draws_the_creature_and_a_gif_of_it_moves() {
    use image::AnimationDecoder;
    let folder = Folder::new();
    folder.json("render hound --width 320 --out a.png");
    let picture = image::open(folder.path("a.png")).unwrap().into_rgb8();
    let is_orange = |[r, g, b]: [u8; 3]| r > 150 && g < r - 40 && b < r - 100;
    assert!(picture.pixels().filter(|pixel| is_orange(pixel.0)).count() > 1000);

    folder.json("render hound --time 1.3 --width 320 --out b.png");
    assert!(image::open(folder.path("b.png")).unwrap().into_rgb8() != picture);

    folder.json(concat!(
        "render ",
        env!("CARGO_MANIFEST_DIR"),
        "/saves/raptor.brain --time 2 --seconds 0.2 --width 160 --out a.gif"
    ));
    let gif = image::codecs::gif::GifDecoder::new(BufReader::new(std::fs::File::open(folder.path("a.gif")).unwrap()))
        .unwrap();
    let frames = gif.into_frames().collect_frames().unwrap();
    assert!(frames.len() == 5 && frames.array_windows().all(|[a, b]| a.buffer() != b.buffer()));
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_the_game_says_so_and_points_to_the_commands() {
    Folder::new().refuses("--saves saves", 1, &["no display", "sinew --help"]);
}

#[test]
#[ignore = "needs Xvfb"]
fn the_lab_shows_a_walker_at_once_and_the_clinic_and_the_nursery_run() {
    let desk = Desk::new();
    let _game = desk.launch("Home: Hound");
    for (gesture, title) in [
        ("mousemove 383 22 click 1", "Lab: Walking, 1."),
        ("mousemove 118 68 click 1", "Clinic: asymmetry"),
        ("mousemove 270 22 click 1", "Gym: Hound"),
        ("mousemove 1235 68 click 1", "Nursery, 8 levels"),
    ] {
        desk.xdotool(gesture);
        desk.wait_for(title);
    }
}

#[test]
#[ignore = "needs Xvfb"]
fn a_creature_is_exported_and_opened_with_no_desktop_at_all() {
    let desk = Desk::new();
    let _game = desk.launch("Home: Hound");
    for (gesture, title) in [
        ("mousemove 370 660 click 1", "Home: Worm"),
        ("mousemove 50 376 click 1", "Choose a file"),
        ("sleep 2 key Return", "Home: Worm"),
    ] {
        desk.xdotool(gesture);
        desk.wait_for(title);
    }
    desk.wait_until("export", || desk.file("", "Worm.creature.ron").is_some());
    let text = std::fs::read_to_string(desk.folder.path("Worm.creature.ron")).unwrap();
    std::fs::write(desk.folder.path("nessie.creature.ron"), text.replace("Worm", "Nessie")).unwrap();
    // The N must go to the dialog's search, and not draw a new creature.
    for (gesture, title) in [
        ("key ctrl+o", "Choose a file"),
        ("sleep 2 key n sleep 2 type essie", "Choose a file"),
        ("sleep 2 key Return sleep 2 key Return", "Gym: Nessie"),
    ] {
        desk.xdotool(gesture);
        desk.wait_for(title);
    }
}

#[test]
#[ignore = "needs Xvfb"]
fn the_gym_tab_opens_the_creature_that_was_last_used() {
    let desk = Desk::new();
    desk.folder.json("generate --seed 3 --out a.creature.ron");
    let _game = desk.launch_with("--saves saves a.creature.ron", "Gym: Legless 3");
    for (gesture, title) in [
        ("mousemove 383 22 click 1", "Lab: "),
        ("mousemove 270 22 click 1", "Gym: Legless 3"),
        ("mousemove 383 22 click 1", "Lab: "),
        ("mousemove 335 22 click 1", "Races: Legless 3"),
    ] {
        desk.xdotool(gesture);
        desk.wait_for(title);
    }
}

#[test]
#[ignore = "needs Xvfb"]
fn after_a_restart_the_cups_points_are_never_too_few_and_a_new_screen_has_all_its_letters() {
    let desk = Desk::new();
    for course in ["stairs", "hills", "crates"] {
        let _game = desk.launch_with(&format!("--saves saves {course}"), "Races: Hound");
        desk.xdotool("key Return");
        desk.wait_for("Race: Hound");
    }
    let _game = desk.launch("Home: Hound");
    // The cup's heading, which is the button for a new creature at Home.
    let heading = || desk.pixels(55..80);
    desk.wait_until("picture", || heading().iter().any(|&it| it > 200));
    std::thread::sleep(Duration::from_secs(5));
    let (mut headings, mut titles) = (vec![heading()], Vec::new());
    desk.xdotool("mousemove 335 22 click 1");
    let began = Instant::now();
    while began.elapsed() < Duration::from_secs(15) {
        // One that is being drawn differs between two looks.
        headings
            .extend(Some(heading()).filter(|it| (std::thread::sleep(Duration::from_millis(10)), *it == heading()).1));
        titles.extend(Some(desk.title()).filter(|title| title.contains("points")));
    }
    headings.dedup();
    titles.dedup();
    assert!(
        headings.len() == 2 && titles.len() == 1 && !titles[0].contains(" 0 points"),
        "{} {titles:?}",
        headings.len()
    );
}
