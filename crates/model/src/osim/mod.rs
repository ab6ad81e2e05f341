//! OpenSim's `.osim` models, in the XML of versions 3 and 4.
//!
//! A property that a file leaves out takes OpenSim's default. A part that would change the physics
//! and is not understood here is refused by name.

mod contact;
mod element;
mod force;
mod function;
mod millard;
mod muscle;
mod skeleton;

use std::collections::{HashMap, HashSet};

use glam::DVec3;

use crate::body::{Body, Kind};
use crate::file::require_names;
use crate::{GRAVITY, Refusal, Result, refuse, require};
use element::{Document, Element};

const MAX_FORCES: usize = 1024;

/// Parts that only show or measure things.
const HARMLESS: [&str; 8] =
    ["Marker", "Station", "IMU", "Mesh", "FrameGeometry", "PhysicalOffsetFrame", "Reporter", "Probe"];

/// A model on its way to being a body.
struct Reader<'a> {
    body: Body,
    /// Bodies and offset frames by name. Offset frames of different owners may share one.
    frames: HashMap<&'a str, Vec<Element<'a>>>,
    bones: HashMap<&'a str, usize>,
    coordinates: HashMap<&'a str, usize>,
    geometry: HashMap<&'a str, Element<'a>>,
}

pub fn parse(text: &str) -> Result<Body> {
    // OpenSim writes C++ names such as `HuntCrossleyForce::ContactParameters` as tags, which XML forbids.
    let text = text.trim_start().replace("::", "__");
    let tree = element::parse_xml(&text)?;
    let document = Document::new(&tree);
    let root = document.root();
    let (Some(model), "OpenSimDocument") = (root.child("Model"), root.tag()) else {
        refuse!("is not an OpenSim model: it has no <Model> inside an <OpenSimDocument>");
    };
    match document.version {
        30000..30500 | 30516..50000 => {}
        version @ 50000.. => {
            refuse!("has Version {version}, from a newer OpenSim; this Sinew reads versions 3 and 4")
        }
        _ => refuse!("has a Version other than OpenSim's 3 or 4; open and save it in OpenSim 4 first"),
    }

    let parts = parts(model);
    let of_kind = |wanted: fn(&str) -> bool| parts.iter().copied().filter(move |part| wanted(part.tag()));
    let name = if model.name().is_empty() { "model" } else { model.name() };
    let mut reader = Reader {
        body: Body::empty(name.to_owned(), Kind::OpenSim, model.vector("gravity", DVec3::NEG_Y * GRAVITY)?),
        frames: HashMap::new(),
        bones: HashMap::new(),
        coordinates: HashMap::new(),
        geometry: of_kind(|tag| tag.starts_with("Contact")).map(|shape| (shape.name(), shape)).collect(),
    };
    reader.read_skeleton(
        model,
        of_kind(|tag| tag == "Body").collect(),
        of_kind(|tag| tag.ends_with("Joint")).collect(),
    )?;

    let is_force = |tag: &str| {
        !(tag == "Body"
            || tag.ends_with("Joint")
            || tag.starts_with("Contact")
            || HARMLESS.iter().any(|end| tag.ends_with(end)))
    };
    let forces: Vec<_> = of_kind(is_force).collect();
    require!(
        forces.len() <= MAX_FORCES,
        "has {} muscles, forces and constraints; the limit is {MAX_FORCES}",
        forces.len()
    );
    forces.into_iter().try_for_each(|force| reader.read_force(force))?;
    reader.settle_couplers()?;

    let mut body = reader.body;
    number_twins(body.bones.iter_mut().map(|bone| &mut bone.joint.name).collect());
    number_twins(body.muscles.iter_mut().map(|muscle| &mut muscle.name).collect());
    require_names("model", [&body.name])?;
    require_names("body", body.bones.iter().map(|bone| &bone.name))?;
    require_names("joint", body.bones.iter().map(|bone| &bone.joint.name))?;
    require_names("coordinate", body.coordinates.iter().map(|coordinate| &coordinate.name))?;
    require_names("muscle", body.muscles.iter().map(|muscle| &muscle.name))?;
    require!(body.mass() > 0.0, "has no mass; give at least one Body a <mass>");
    Ok(body)
}

/// As OpenSim does, this calls a second `back` `back_0`, and a third `back_1`.
fn number_twins(names: Vec<&mut String>) {
    let mut taken = HashSet::new();
    for name in names {
        let mut choices = std::iter::once(name.clone()).chain((0..).map(|number| format!("{name}_{number}")));
        *name = choices.find(|choice| !taken.contains(choice)).expect("there is no end of numbers");
        taken.insert(name.clone());
    }
}

/// Everything in the model's sets, and in any `<components>` list at any depth.
fn parts(model: Element<'_>) -> Vec<Element<'_>> {
    let sets =
        ["BodySet", "JointSet", "ContactGeometrySet", "ForceSet", "ConstraintSet", "ControllerSet", "ComponentSet"];
    let loose = model.descendants().filter(|element| element.tag() == "components").flat_map(Element::children);
    sets.into_iter().flat_map(|set| model.objects(set)).chain(loose).collect()
}

impl Reader<'_> {
    /// The coordinate that `path` names, on behalf of `user`.
    fn coordinate(&self, user: Element, path: &str) -> Result<usize> {
        let name = path.rsplit('/').next().unwrap_or_default();
        self.coordinates
            .get(name)
            .copied()
            .ok_or_else(|| user.refusal(format!("its coordinate {name:?} is not in the model")))
    }
}

fn unsupported(part: Element) -> Refusal {
    part.refusal(format!(
        "Sinew does not support {}, and the physics would differ without it; remove or disable it",
        part.tag()
    ))
}
