//! A replay on stage: the racers at any moment, and the cameras that follow them.

use std::sync::Arc;

use glam::Vec3;
use sinew_race::{FRAME_SECONDS, RacerFrame, Replay, State};

use crate::game::figure::{Figure, Stance};
use crate::game::scene::{Paint, Scene};
use crate::game::track;
use crate::game::view::View;

#[derive(Clone, Copy, PartialEq)]
pub enum Camera {
    Follow(usize),
    /// Keeps the whole field in sight.
    Overview,
}

pub struct Broadcast {
    pub replay: Arc<Replay>,
    pub names: Vec<String>,
    pub figures: Vec<Figure>,
}

/// One racer at the moment on show.
pub struct Sighting {
    pub frame: RacerFrame,
    pub centre: Vec3,
    stance: Stance,
}

impl Broadcast {
    pub fn new(replay: Arc<Replay>) -> Self {
        let figures = replay.entrants.iter().map(|entrant| Figure::new(&entrant.source, entrant.body.clone()));
        Self { names: replay.names(), figures: figures.collect(), replay }
    }

    pub fn sight(&self, racer: usize, time: f64) -> Sighting {
        let (place, body) = (time.max(0.0) / FRAME_SECONDS, &self.figures[racer].body);
        let [frame, next] = [0, 1].map(|later| self.replay.film.racer(place as usize + later, racer));
        // A racer that is set on its feet does not travel there.
        let share = if frame.state == next.state { place.fract() as f32 } else { 0.0 };
        let [now, then] = [&frame, &next].map(|frame| Stance::posed(body, frame.coordinates.clone()));
        let stance = Stance { activations: frame.activations.clone(), ..now }.towards(&then, share);
        let bones = body.bones.iter().zip(&stance.bones);
        let moment: Vec3 =
            bones.map(|(bone, at)| at.transform_point3(bone.inertia.centre.as_vec3()) * bone.inertia.mass as f32).sum();
        Sighting { frame, centre: moment / body.mass() as f32, stance }
    }

    /// In a time trial the racers pass through each other, so all but the `star` are ghosts.
    pub fn draw(&self, scene: &mut Scene, time: f64, star: usize) -> Vec<Sighting> {
        let place = time.max(0.0) / FRAME_SECONDS;
        let [now, next] = [0, 1].map(|later| self.replay.film.props(place as usize + later, star));
        let share = place.fract() as f32;
        let props = now.zip(next).map(|(a, b)| (a.0.lerp(b.0, share), a.1.lerp(b.1, share)));
        track::draw(scene, &self.replay.arena, props);

        let sightings: Vec<_> = (0..self.figures.len()).map(|racer| self.sight(racer, time)).collect();
        for (racer, (figure, Sighting { stance, .. })) in self.figures.iter().zip(&sightings).enumerate() {
            if self.replay.rules.has_lanes && racer != star {
                figure.draw_bones(scene, stance, |bone| Paint::Ghost(figure.colours[bone]));
            } else {
                figure.draw(scene, stance);
            }
        }
        sightings
    }

    pub fn draw_ghost(&self, scene: &mut Scene, racer: usize, time: f64) -> Vec3 {
        let sighting = self.sight(racer, time);
        self.figures[racer].draw_bones(scene, &sighting.stance, |_| Paint::Ghost([255; 3]));
        sighting.centre
    }

    /// The racers from first to last. Those that have finished keep their places.
    pub fn standings(&self, sightings: &[Sighting], time: f64) -> Vec<usize> {
        let mut order: Vec<_> = self.replay.results.iter().map(|placing| placing.entrant).collect();
        let lead = |&racer: &usize| match sightings[racer].frame.state {
            State::Finished => f64::MAX,
            _ => sightings[racer].frame.progress,
        };
        if time < self.replay.film.seconds() {
            // At the start, the order must not give the result away.
            order.sort_by_key(|&racer| if lead(&racer) == f64::MAX { 0 } else { racer + 1 });
            order.sort_by(|a, b| lead(b).total_cmp(&lead(a)));
        }
        order
    }

    /// Where a camera looks, and the size of what it must show.
    pub fn subject(&self, camera: Camera, sightings: &[Sighting]) -> (Vec3, f32) {
        let over_ground = |at: Vec3, height: f32| {
            at.with_y(self.replay.arena.ground_under((at + Vec3::Y * height).as_dvec3()) as f32 + height)
        };
        match camera {
            Camera::Follow(racer) => {
                let size = self.figures[racer].size;
                (over_ground(sightings[racer].centre, 0.45 * size), 1.9 * size)
            }
            Camera::Overview => {
                let [low, high] = (sightings.iter().map(|sighting| sighting.centre))
                    .fold([Vec3::MAX, Vec3::MIN], |[low, high], at| [low.min(at), high.max(at)]);
                let size = self.figures.iter().map(|figure| figure.size).fold(0.0, f32::max);
                (over_ground(low.midpoint(high), 0.45 * size), 0.5 * low.distance(high) + 2.2 * size)
            }
        }
    }

    pub fn view(&self, camera: Camera, sightings: &[Sighting]) -> View {
        let (focus, size) = self.subject(camera, sightings);
        let (yaw, pitch) = if camera == Camera::Overview { (-0.35, 0.42) } else { (-0.55, 0.26) };
        View { yaw, pitch, ..View::of(focus, size) }
    }
}
