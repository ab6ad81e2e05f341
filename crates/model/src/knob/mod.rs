//! Settings that have one description each, from which come the default, the check, the place in a RON file and the
//! control in the game.

mod reading;

use std::fmt;
use std::ops::RangeInclusive;

pub use reading::change;

pub struct Knob<'a> {
    /// With its name, this is its place in a file.
    pub section: &'static str,
    pub name: &'static str,
    pub help: &'static str,
    pub value: Value<'a>,
}

pub enum Value<'a> {
    Number(&'a mut f64, RangeInclusive<f64>),
    Count(&'a mut usize, RangeInclusive<usize>),
    Switch(&'a mut bool),
}

/// Makes a struct, from one or more `section { fields }`. Each field is a line of help, and then
/// `name: type = default, Kind(range);`.
#[macro_export]
macro_rules! settings {
    ($name:ident, $($section:ident {
        $(#[doc = $help:literal] $field:ident: $kind:ty = $default:expr, $value:ident$(($range:expr))?;)+
    })+) => {
        #[derive(Debug, Clone, PartialEq)]
        pub struct $name {
            $($(#[doc = $help] pub $field: $kind,)+)+
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($($field: $default,)+)+ }
            }
        }

        impl $name {
            pub fn knobs(&mut self) -> Vec<$crate::knob::Knob<'_>> {
                vec![$($($crate::knob::Knob {
                    section: stringify!($section),
                    name: stringify!($field),
                    help: $help.trim_ascii(),
                    value: $crate::knob::Value::$value(&mut self.$field $(, $range)?),
                },)+)+]
            }
        }
    };
}

impl fmt::Display for Value<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(value, _) => value.fmt(out),
            Self::Count(value, _) => value.fmt(out),
            Self::Switch(value) => value.fmt(out),
        }
    }
}

/// Each section's name and knobs, in the order in which they first come.
pub fn sections(knobs: Vec<Knob>) -> Vec<(&'static str, Vec<Knob>)> {
    let mut sections: Vec<(_, Vec<_>)> = Vec::new();
    for knob in knobs {
        match sections.iter_mut().find(|(name, _)| *name == knob.section) {
            Some((_, knobs)) => knobs.push(knob),
            None => sections.push((knob.section, vec![knob])),
        }
    }
    sections
}

/// As a file that [`change`] reads, with each one's meaning above it.
pub fn to_text(knobs: Vec<Knob>) -> String {
    let mut text = String::from("Settings(\n");
    for (section, knobs) in sections(knobs) {
        text += &format!("    {section}: (\n");
        for Knob { name, help, value, .. } in knobs {
            text += &format!("        // {help}\n        {name}: {value},\n");
        }
        text += "    ),\n";
    }
    text + ")"
}
