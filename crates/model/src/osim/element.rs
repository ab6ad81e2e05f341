//! An XML element, read as OpenSim reads its objects' properties.

use std::collections::HashMap;
use std::fmt::Display;
use std::ops::RangeInclusive;

use glam::{DAffine3, DVec3};
use roxmltree::{Node, ParsingOptions};
use xmlparser::{ElementEnd, Token, Tokenizer};

use crate::{Refusal, Result, require, rotation};

const MAX_DEPTH: usize = 64;
const MAX_ATTRIBUTES: usize = 16;
const MAX_NUMBER: f64 = 1e12;

pub fn parse_xml(text: &str) -> Result<roxmltree::Document<'_>> {
    // The tree parser recurses and compares attributes in pairs, so both are bounded first.
    let (mut depth, mut attributes) = (0_usize, 0);
    for token in Tokenizer::from(text).map_while(|token| token.ok()) {
        match token {
            Token::ElementStart { .. } => (depth, attributes) = (depth + 1, 0),
            Token::Attribute { .. } => attributes += 1,
            Token::ElementEnd { end: ElementEnd::Close(..) | ElementEnd::Empty, .. } => depth = depth.saturating_sub(1),
            _ => {}
        }
        require!(depth <= MAX_DEPTH, "nests its elements over {MAX_DEPTH} deep, which no OpenSim model does");
        require!(
            attributes <= MAX_ATTRIBUTES,
            "has an element with over {MAX_ATTRIBUTES} attributes, which no OpenSim model does"
        );
    }
    let options = ParsingOptions { nodes_limit: 1_000_000, ..Default::default() };
    roxmltree::Document::parse_with_options(text, options).map_err(|error| {
        let hint = if text.trim_end().ends_with("</OpenSimDocument>") { "" } else { "; is the file cut short?" };
        Refusal(format!("is not well-formed XML: {error}{hint}"))
    })
}

pub struct Document<'a> {
    root: Node<'a, 'a>,
    pub version: u32,
    /// The model's `<defaults>` list replaces OpenSim's own defaults, class by class. One in a set does nothing.
    defaults: HashMap<&'a str, Node<'a, 'a>>,
}

#[derive(Clone, Copy)]
pub struct Element<'a> {
    node: Node<'a, 'a>,
    document: &'a Document<'a>,
}

impl<'a> Document<'a> {
    pub fn new(tree: &'a roxmltree::Document<'a>) -> Self {
        let root = tree.root_element();
        let lists = root.children().filter(|node| node.has_tag_name("Model")).flat_map(|model| model.children());
        let listed = lists.filter(|node| node.has_tag_name("defaults")).flat_map(|node| node.children());
        Self {
            root,
            version: root.attribute("Version").and_then(|version| version.parse().ok()).unwrap_or(0),
            defaults: listed.map(|node| (node.tag_name().name(), node)).collect(),
        }
    }

    pub fn root(&'a self) -> Element<'a> {
        Element { node: self.root, document: self }
    }
}

impl PartialEq for Element<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.node == other.node
    }
}

impl<'a> Element<'a> {
    pub fn tag(self) -> &'a str {
        self.node.tag_name().name()
    }

    pub fn name(self) -> &'a str {
        self.node.attribute("name").unwrap_or_default().trim()
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        self.node.children().filter(Node::is_element).map(move |node| Self { node, ..self })
    }

    pub fn descendants(self) -> impl Iterator<Item = Self> {
        self.node.descendants().filter(Node::is_element).map(move |node| Self { node, ..self })
    }

    /// The nearest enclosing element that has a name.
    pub fn owner(self) -> Option<Self> {
        self.node.ancestors().skip(1).map(|node| Self { node, ..self }).find(|element| !element.name().is_empty())
    }

    pub fn child(self, tag: &str) -> Option<Self> {
        let fallback = || {
            Self { node: *self.document.defaults.get(self.tag())?, ..self }.children().find(|child| child.tag() == tag)
        };
        self.children().find(|child| child.tag() == tag).or_else(fallback)
    }

    /// The members of one of OpenSim's sets.
    pub fn objects(self, set: &str) -> impl Iterator<Item = Self> + use<'a> {
        self.child(set).and_then(|set| set.child("objects")).into_iter().flat_map(Self::children)
    }

    /// The text of the first of these properties that has any. Versions 3 and 4 name many differently.
    pub fn text(self, tags: &[&str]) -> Option<&'a str> {
        let texts =
            tags.iter().filter_map(|tag| self.child(tag)).flat_map(|child| child.node.children().filter(Node::is_text));
        texts.filter_map(|node| node.text()).map(str::trim).find(|text| !text.is_empty())
    }

    pub fn required(self, tags: &[&str]) -> Result<&'a str> {
        self.text(tags).ok_or_else(|| self.refusal(format!("<{}> is missing", tags[0])))
    }

    pub fn flag(self, tag: &str, default: bool) -> Result<bool> {
        match self.text(&[tag]).map(str::to_ascii_lowercase).as_deref() {
            None => Ok(default),
            Some("true" | "1") => Ok(true),
            Some("false" | "0") => Ok(false),
            Some(_) => Err(self.refusal(format!("<{tag}> must be true or false"))),
        }
    }

    /// Whether the file is OpenSim 3's, some of whose properties OpenSim 4 passes over in a file of its own.
    pub fn is_version_3(self) -> bool {
        self.document.version < 30500
    }

    pub fn is_enabled(self) -> Result<bool> {
        let switch = match self.tag() {
            tag if tag.ends_with("Constraint") => "isEnforced",
            tag if tag.ends_with("Controller") => "enabled",
            _ => "appliesForce",
        };
        Ok(self.flag(switch, true)? && !(self.is_version_3() && self.flag("isDisabled", false)?))
    }

    /// Infinities pass as the largest number allowed: files use them for "no bound".
    pub fn list(self, tag: &str) -> Result<Vec<f64>> {
        let words = self.text(&[tag]).unwrap_or_default().split(|c: char| c.is_whitespace() || "(),".contains(c));
        let number = |word: &str| match word.parse::<f64>() {
            Ok(value) if value.abs() <= MAX_NUMBER => Ok(value),
            Ok(value) if tag == "range" && !value.is_nan() => Ok(MAX_NUMBER.copysign(value)),
            _ => Err(self.refusal(format!("<{tag}> holds `{word:.30}`; give a finite number of a sensible size"))),
        };
        words.filter(|word| !word.is_empty()).map(number).collect()
    }

    pub fn numbers<const N: usize>(self, tag: &str, default: [f64; N]) -> Result<[f64; N]> {
        match self.list(tag)? {
            list if list.is_empty() => Ok(default),
            list => list
                .try_into()
                .map_err(|list: Vec<_>| self.refusal(format!("<{tag}> holds {} numbers; give {N}", list.len()))),
        }
    }

    pub fn number(self, tag: &str, default: f64) -> Result<f64> {
        Ok(self.numbers(tag, [default])?[0])
    }

    pub fn bounded(self, tag: &str, default: f64, range: RangeInclusive<f64>) -> Result<f64> {
        let value = self.number(tag, default)?;
        self.demand(
            range.contains(&value),
            format_args!("<{tag}> is {value}; give {} to {}", range.start(), range.end()),
        )?;
        Ok(value)
    }

    pub fn vector(self, tag: &str, default: DVec3) -> Result<DVec3> {
        let vector = DVec3::from_array(self.numbers(tag, default.to_array())?);
        self.demand(
            vector.abs().max_element() <= 1000.0,
            format_args!("<{tag}> is {vector}; keep each number within 1000 of zero"),
        )?;
        Ok(vector)
    }

    /// A frame from a position and body-fixed x, y and z angles.
    pub fn frame(self, position: &str, orientation: &str) -> Result<DAffine3> {
        let angles = self.vector(orientation, DVec3::ZERO)?;
        let turn = (0..3).map(|i| rotation(DVec3::AXES[i], angles[i])).product();
        Ok(DAffine3::from_mat3_translation(turn, self.vector(position, DVec3::ZERO)?))
    }

    pub fn demand(self, condition: bool, otherwise: impl Display) -> Result<()> {
        if condition { Ok(()) } else { Err(self.refusal(otherwise)) }
    }

    pub fn refusal(self, message: impl Display) -> Refusal {
        let line = self.node.document().text_pos_at(self.node.range().start).row;
        let named = |element: Self| format!("{} {:?}", element.tag(), element.name());
        let part = match self.owner().filter(|owner| owner.tag() != "Model" && !owner.tag().ends_with("Set")) {
            Some(owner) if self.name().is_empty() => format!("{} in {}", self.tag(), named(owner)),
            Some(owner) => format!("{} in {}", named(self), named(owner)),
            None => named(self),
        };
        Refusal(format!("line {line}, {part}: {message}"))
    }
}
