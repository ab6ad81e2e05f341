//! The rules of the arena editor. Every part has a box around it, and is moved or sized by changing that box.

use glam::{DVec3, dvec3};

use super::{Arena, Gate, Prop, PropShape, Terrain};

/// The box around a line across the course is this long, and as wide as this if it has no width of its own.
const LINE_LENGTH: f64 = 0.5;
const LINE_WIDTH: f64 = 14.0;
const RISER: f64 = 0.06;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Terrain(usize),
    Prop(usize),
    Gate(usize),
    Start,
    Finish,
}

/// What can be added.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stock {
    Step,
    Slope,
    Hill,
    Crate,
    Ball,
    Gate,
}

impl Arena {
    /// An empty course to build on.
    pub fn blank(name: String) -> Self {
        Self { name, finish: Some(20.0), ..Self::flat() }
    }

    /// Every part, with the low and high corners of its box.
    pub fn parts(&self) -> Vec<(Part, [DVec3; 2])> {
        let line = |(x, z): (f64, f64), width: f64| {
            let (middle, half) = (dvec3(x, self.ground_at((x, z)), z), dvec3(LINE_LENGTH, 0.1, width) / 2.0);
            [middle - half, middle + half]
        };
        let terrain = self.terrain.iter().enumerate().map(|(index, piece)| (Part::Terrain(index), piece.bounds()));
        let props = (self.props.iter().zip(self.prop_centres()).enumerate())
            .map(|(index, (prop, centre))| (Part::Prop(index), [-0.5, 0.5].map(|side| centre + side * prop.size)));
        let gates = self.gates.iter().enumerate().map(|(index, gate)| (Part::Gate(index), line(gate.at, gate.width)));
        let finish = self.finish.map(|x| (Part::Finish, line((x, self.start.1), LINE_WIDTH)));
        terrain.chain(props).chain(gates).chain(finish).chain([(Part::Start, line(self.start, LINE_WIDTH))]).collect()
    }

    /// Terrain begins at `at` and rises from the ground there, so one step after another makes stairs.
    pub fn add(&mut self, stock: Stock, at: (f64, f64)) -> Part {
        let ((x, z), ground) = (at, self.ground_at(at));
        let (near, far) = (dvec3(x, 0.0, z - 5.0), |length, height| dvec3(x + length, ground + height, z + 5.0));
        let prop = |shape, size, mass| Prop { shape, at, size, mass };
        match stock {
            Stock::Step => self.terrain.push(Terrain::Box { from: near, to: far(3.0, RISER) }),
            Stock::Slope => self.terrain.push(Terrain::Slope { from: near.with_y(ground), to: far(3.0, 0.4) }),
            Stock::Hill => self.terrain.push(Terrain::hills([near, far(6.0, 0.4)], 1)),
            Stock::Crate => self.props.push(prop(PropShape::Crate, 0.4, 1.0)),
            Stock::Ball => self.props.push(prop(PropShape::Ball, 0.5, 0.5)),
            Stock::Gate => return self.insert_gate(Gate { at, width: 3.0 }),
        }
        match stock {
            Stock::Crate | Stock::Ball => Part::Prop(self.props.len() - 1),
            _ => Part::Terrain(self.terrain.len() - 1),
        }
    }

    fn insert_gate(&mut self, gate: Gate) -> Part {
        let index = self.gates.partition_point(|other| other.at.0 < gate.at.0);
        self.gates.insert(index, gate);
        Part::Gate(index)
    }

    /// Fits a part to a new box, as far as its kind allows. A gate that overtakes another is then another part.
    pub fn fit(&mut self, part: Part, [low, high]: [DVec3; 2]) -> Part {
        let round = |value: f64| (value * 1e4).round() / 1e4;
        let (middle, span) = (low.midpoint(high).map(round), (high - low).map(round));
        let at = (middle.x, middle.z);
        match part {
            Part::Terrain(index) => self.terrain[index].fit([low.map(round), high.map(round)]),
            Part::Prop(index) => (self.props[index].at, self.props[index].size) = (at, span.z),
            Part::Gate(index) => {
                self.gates.remove(index);
                return self.insert_gate(Gate { at, width: span.z });
            }
            Part::Start => self.start = at,
            Part::Finish => self.finish = Some(middle.x),
        }
        part
    }

    /// The start and the finish stay.
    pub fn remove(&mut self, part: Part) {
        match part {
            Part::Terrain(index) => _ = self.terrain.remove(index),
            Part::Prop(index) => _ = self.props.remove(index),
            Part::Gate(index) => _ = self.gates.remove(index),
            Part::Start | Part::Finish => {}
        }
    }
}

impl Terrain {
    fn fit(&mut self, [low, high]: [DVec3; 2]) {
        let old_top = self.bounds()[1].y;
        match self {
            Self::Box { from, to } | Self::Slope { from, to } => {
                let is_rising = from.cmplt(*to);
                (*from, *to) = (DVec3::select(is_rising, low, high), DVec3::select(is_rising, high, low));
            }
            Self::Heights { from, spacing, rows } => {
                *from = (low.x, low.z);
                *spacing = ((high.x - low.x) / (rows.len() - 1) as f64, (high.z - low.z) / (rows[0].len() - 1) as f64);
                rows.iter_mut().flatten().filter(|_| old_top > 0.0).for_each(|height| *height *= high.y / old_top);
            }
        }
    }

    /// Makes a slope that rose fall, and the other way round.
    pub fn turn_round(&mut self) {
        if let Self::Slope { from, to } = self {
            std::mem::swap(&mut from.x, &mut to.x);
        }
    }
}
