//! Where spheres and shafts touch boxes and slopes.
//!
//! Each world may be on another step of a staircase. So the work goes not by prism but by turn: in the first, every lane
//! meets the first prism that is near it, in the second its second, and so on.

use fearless_simd::Simd;
use glam::Vec3;

use super::contact::{Touch, press};
use super::proxy::{Proxy, between};
use super::state::Batch;
use crate::Model;
use crate::ground::{Ground, Prism};
use crate::vector::{Bounds, Operand, Real, Vector};

/// So many turns keep their prisms from step to step. Later ones share the last's room.
const KEPT_TURNS: usize = 12;
const MOST_EDGES: usize = 12;
const NOWHERE: [Vec3; 2] = [Vec3::MAX, Vec3::MIN];
const NONE: f32 = f32::MAX;

#[derive(Clone)]
pub struct Surroundings<S: Simd> {
    /// Of each sphere, then each shaft: where it is, and where it was last clear.
    reaches: Vec<Bounds<S>>,
    /// For each prism that is near in any lane: its index in those lanes, and [`NONE`] in the others.
    near: Vec<Real<S>>,
    turns: Vec<Prisms<S>>,
}

/// A [`Prism`] in each lane.
#[derive(Clone, Copy)]
struct Prisms<S: Simd> {
    indices: Real<S>,
    bounds: Bounds<S>,
    sides: [Line<S>; 4],
    edges: [(Bounds<S>, Line<S>); MOST_EDGES],
    edge_count: usize,
}

/// A side of an outline, or an edge.
#[derive(Clone, Copy)]
struct Line<S: Simd> {
    start: Vector<S>,
    direction: Vector<S>,
    length: Real<S>,
    outward: Vector<S>,
}

impl<S: Simd> Surroundings<S> {
    /// For so many spheres and shafts.
    pub fn new(simd: S, touchers: usize, ground: &Ground) -> Self {
        let (vector, bounds) = (Vector::splat(simd, Vec3::ZERO), Bounds::splat(simd, NOWHERE));
        let (line, indices) =
            (Line { start: vector, direction: vector, length: vector.x, outward: vector }, NONE.spread(simd));
        let prisms = Prisms { indices, bounds, sides: [line; 4], edges: [(bounds, line); MOST_EDGES], edge_count: 0 };
        Self {
            reaches: vec![bounds; touchers],
            near: Vec::with_capacity(ground.prisms.len()),
            turns: vec![prisms; ground.prisms.len().min(KEPT_TURNS)],
        }
    }

    /// For a turn: in each lane, the first prism that is near and comes after `last`.
    #[inline(always)]
    fn after(&self, last: Real<S>) -> Real<S> {
        let mut next = last.all(NONE);
        for &index in self.near.iter().rev() {
            next = (index.above(last) & index.below(NONE)).select(index, next);
        }
        next
    }
}

#[inline(always)]
pub fn find_near<S: Simd>(batch: &mut Batch<S>, model: &Model, ground: &Ground) {
    let (contacts, origin, Surroundings { reaches, near, .. }) =
        (&model.contacts, batch.origin, &mut batch.surroundings);
    let mut whole = Bounds::around(origin, 0.0);
    let (sphere_reaches, shaft_reaches) = reaches.split_at_mut(contacts.spheres.len());
    let (spheres, shafts) = batch.proxies.split_at(contacts.spheres.len());
    for ((sphere, proxy), reach) in contacts.spheres.iter().zip(spheres).zip(&mut *sphere_reaches) {
        let last = proxy.last_clear();
        *reach = Bounds::around(proxy.centre, sphere.surface.radius).join(&Bounds { low: last, high: last });
        whole = whole.join(reach);
    }
    for ((shaft, proxy), reach) in contacts.shafts.iter().zip(shafts).zip(shaft_reaches) {
        let ends = sphere_reaches[shaft.spheres[0]].join(&sphere_reaches[shaft.spheres[1]]);
        *reach = ends.join(&Bounds { low: ends.low + proxy.last_lift, high: ends.high + proxy.last_lift });
        whole = whole.join(reach);
    }
    near.clear();
    for (index, prism) in ground.prisms.iter().enumerate() {
        let is_near = whole.meets(&Bounds::splat(batch.simd, prism.bounds));
        if is_near.any() {
            near.push(is_near.select(index as f32, NONE));
        }
    }
}

#[inline(always)]
pub fn press_on_prisms<S: Simd>(batch: &mut Batch<S>, model: &Model, ground: &Ground) {
    let (contacts, origin, surroundings) = (&model.contacts, batch.origin, &mut batch.surroundings);
    let (sphere_grips, shaft_grips) = batch.grips.split_at_mut(contacts.spheres.len());
    let (spheres, shafts) = batch.proxies.split_at_mut(contacts.spheres.len());
    let mut indices = origin.x.all(-1.0);
    for turn in 0.. {
        indices = surroundings.after(indices);
        let has_one = indices.below(NONE);
        if !has_one.any() {
            return;
        }
        let prisms = &mut surroundings.turns[turn.min(KEPT_TURNS - 1)];
        if (has_one & (indices.above(prisms.indices) | indices.below(prisms.indices))).any() {
            prisms.load(indices, &ground.prisms);
        }
        let (sphere_reaches, shaft_reaches) = surroundings.reaches.split_at(contacts.spheres.len());
        for (index, (sphere, reach)) in contacts.spheres.iter().zip(sphere_reaches).enumerate() {
            let is_near = has_one & reach.meets(&prisms.bounds);
            if is_near.any() {
                let (link, proxy) = (&mut batch.links[sphere.surface.link], &mut spheres[index]);
                let (distance, normal) = prisms.way_out(proxy);
                let depth = is_near.select(-distance + sphere.surface.radius, 0.0);
                let touch = Touch { centre: link.place(sphere.centre), normal, depth };
                let answered = proxy.lift_sphere(&touch);
                press(link, &mut sphere_grips[index], &sphere.surface, touch, Some(answered), model.dt);
            }
        }
        for (index, (shaft, reach)) in contacts.shafts.iter().zip(shaft_reaches).enumerate() {
            if !(has_one & reach.meets(&prisms.bounds)).any() {
                continue;
            }
            let (link, proxy) = (&mut batch.links[shaft.surface.link], &mut shafts[index]);
            let ends = [link.place(shaft.ends[0]), link.place(shaft.ends[1])];
            let (first, second) = (&spheres[shaft.spheres[0]], &spheres[shaft.spheres[1]]);
            let ways_back = [
                first.last_clear() + proxy.last_lift - first.centre,
                second.last_clear() + proxy.last_lift - second.centre,
            ];
            for (bounds, edge) in &prisms.edges[..prisms.edge_count] {
                let is_near = has_one & reach.meets(bounds);
                if is_near.any() {
                    let (touch, share) = edge.touch(ends, ways_back, shaft.surface.radius, origin);
                    let touch = Touch { depth: is_near.select(touch.depth, 0.0), ..touch };
                    let answered = proxy.lift_shaft(shaft, [first.lift, second.lift], share, &touch);
                    press(link, &mut shaft_grips[index], &shaft.surface, touch, Some(answered), model.dt);
                }
            }
        }
    }
}

impl<S: Simd> Prisms<S> {
    /// A lane that has none in this turn keeps its last.
    #[inline(never)]
    fn load(&mut self, mut indices: Real<S>, prisms: &[Prism]) {
        for (lane, &index) in indices.lanes().iter().enumerate() {
            if index == NONE || std::mem::replace(&mut self.indices.lanes()[lane], index) == index {
                continue;
            }
            let Prism { sides, bounds, edges } = &prisms[index as usize];
            self.bounds.set_lane(lane, *bounds);
            self.sides.iter_mut().zip(sides).for_each(|(own, side)| own.set_lane(lane, side));
            self.edges.iter_mut().for_each(|(bounds, _)| bounds.set_lane(lane, NOWHERE));
            for ((own_bounds, own), (bounds, edge)) in self.edges.iter_mut().zip(edges) {
                own_bounds.set_lane(lane, *bounds);
                own.set_lane(lane, edge);
            }
            self.edge_count = self.edge_count.max(edges.len());
        }
    }

    /// As [`distance`](Self::distance) for a sphere's centre. But if the line from where it was last clear runs into
    /// the prism, it is that far behind a face that it came through, however thin the prism is.
    #[inline(always)]
    fn way_out(&self, proxy: &Proxy<S>) -> (Real<S>, Vector<S>) {
        let ((distance, normal), way_back) = (self.distance(proxy.centre), proxy.last_clear() - proxy.centre);
        let could_cross = way_back.length().above(distance);
        if !could_cross.any() {
            return (distance, normal);
        }
        let ([a, b, c, d], right) = (&self.sides, Vector::splat(distance.simd(), Vec3::Z));
        let planes = [(a.start, a.outward), (b.start, b.outward), (c.start, c.outward), (d.start, d.outward)];
        // The shares of that line at which it is behind all the faces, and out again.
        let (mut enters, mut leaves) = (distance.all(-1.0), distance.all(1.0));
        let (mut behind, mut face, mut least) = (distance, normal, distance.all(f32::MAX));
        for (start, outward) in planes.into_iter().chain([(self.bounds.low, -right), (self.bounds.high, right)]) {
            let now = (proxy.centre - start).dot(outward);
            let before = now + way_back.dot(outward);
            let (share, was_outside) = (before / (before - now), before.above(0.0));
            enters = was_outside.select(now.above(0.0).select(2.0, share).max(enters), enters);
            leaves = was_outside.select(leaves, now.above(0.0).select(share.min(leaves), leaves));
            // Of two faces, the one that it was already pressing on. So a seam between two blocks catches nothing.
            let lack = -(now + proxy.last_lift.dot(outward));
            let is_nearer = was_outside & lack.below(least);
            (behind, face) = (is_nearer.select(now, behind), Vector::select(is_nearer, outward, face));
            least = is_nearer.select(lack, least);
        }
        let has_crossed = could_cross & enters.above(0.0) & enters.below(leaves);
        (has_crossed.select(behind, distance), Vector::select(has_crossed, face, normal))
    }

    /// The distance from the surface, negative inside, and the way out.
    #[inline(always)]
    fn distance(&self, point: Vector<S>) -> (Real<S>, Vector<S>) {
        let (simd, zero) = (point.x.simd(), point.x.all(0.0));
        // From inside, the way out is through the nearest face. From outside, away from the nearest point.
        let (left, right) = (-point.z + self.bounds.low.z, point.z - self.bounds.high.z);
        let (beside, sideways) = (left.max(right), left.above(right).select(-1.0, 1.0));
        let (mut over_outline, mut face) = (zero.all(f32::MIN), Vector::splat(simd, Vec3::Y));
        let (mut nearest, mut away) = (zero.all(f32::MAX), face);
        for &Line { start, direction, length, outward } in &self.sides {
            let offset = Vector::new(point.x - start.x, point.y - start.y, zero);
            let (over, along) = (offset.dot(outward), offset.dot(direction));
            (face, over_outline) = (Vector::select(over.above(over_outline), outward, face), over.max(over_outline));
            let gap = direction.mul_add(along - along.clamp(0.0, length), outward * over);
            let squared = gap.dot(gap);
            (away, nearest) = (Vector::select(squared.below(nearest), gap, away), squared.min(nearest));
        }
        let is_off_outline = over_outline.above(0.0);
        let gap = Vector::new(
            is_off_outline.select(away.x, 0.0),
            is_off_outline.select(away.y, 0.0),
            beside.max(0.0) * sideways,
        );
        let outside = gap.length();
        let face = Vector::select(beside.above(over_outline), Vector::new(zero, zero, sideways), face);
        let is_outside = outside.above(1e-9);
        (is_outside.select(outside, over_outline.max(beside)), Vector::select(is_outside, gap * outside.recip(), face))
    }
}

impl<S: Simd> Line<S> {
    fn set_lane(&mut self, lane: usize, line: &crate::ground::Line) {
        self.start.set_lane(lane, line.start);
        self.direction.set_lane(lane, line.direction);
        self.length.lanes()[lane] = line.length;
        self.outward.set_lane(lane, line.outward);
    }

    /// At the nearest points of the edge and a shaft's axis, and how far along the shaft that is. Its ends are left to
    /// their spheres. Each has a way back to where it was last clear.
    #[inline(always)]
    fn touch(
        &self,
        [from, to]: [Vector<S>; 2],
        ways_back: [Vector<S>; 2],
        radius: f32,
        origin: Vector<S>,
    ) -> (Touch<S>, Real<S>) {
        let shaft = to - from;
        let (direction, offset) = (self.direction, from + origin - self.start);
        let across = shaft.across(direction);
        let on_line = -offset.dot(across) / across.dot(across).max(1e-12);
        let on_edge = shaft.mul_add(on_line.clamp(0.0, 1.0), offset).dot(direction).clamp(0.0, self.length);
        let offset = direction.mul_add(-on_edge, offset);
        let on_shaft = -offset.dot(shaft) / shaft.dot(shaft);
        let gap = shaft.mul_add(on_shaft, offset);
        let distance = gap.length().max(1e-9);
        let (is_outside, is_inside) = (gap.dot(self.outward).above(0.0), gap.dot(self.outward).below(0.0));
        let is_across = on_edge.above(0.0) & on_edge.below(self.length);
        let has_crossed = is_inside & is_across & gap.dot(gap + between(ways_back, on_shaft)).below(0.0);
        let is_valid = on_shaft.above(0.0) & on_shaft.below(1.0) & (is_outside | has_crossed);
        let distance = has_crossed.select(-distance, distance);
        let (normal, depth) = (gap * distance.recip(), is_valid.select(-distance + radius, 0.0));
        (Touch { centre: shaft.mul_add(on_shaft, from), normal, depth }, on_shaft)
    }
}
