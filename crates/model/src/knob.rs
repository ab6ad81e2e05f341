//! Settings that have one description each, from which come the default, the check, the place in a RON file and the
//! control in the game.

use std::ops::RangeInclusive;

pub struct Knob<'a> {
    pub name: &'static str,
    pub help: &'static str,
    pub value: Value<'a>,
}

pub enum Value<'a> {
    Number(&'a mut f64, RangeInclusive<f64>),
    Count(&'a mut usize, RangeInclusive<usize>),
    Switch(&'a mut bool),
}

/// Makes a struct, and a `$changes` of it in which every field may be left out.
/// Each field is a line of help, and then `name: type = default, Kind(range);`.
#[macro_export]
macro_rules! settings {
    ($name:ident, $changes:ident { $(#[doc = $help:literal] $field:ident: $kind:ty = $default:expr, $value:ident$(($range:expr))?;)+ }) => {
        #[derive(Default, serde::Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub struct $changes {
            $($field: Option<$kind>,)+
        }

        #[derive(Debug, Clone, PartialEq, serde::Serialize)]
        pub struct $name {
            $(#[doc = $help] pub $field: $kind,)+
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)+ }
            }
        }

        impl $name {
            pub fn with(&self, changes: $changes) -> Self {
                Self { $($field: changes.$field.unwrap_or(self.$field),)+ }
            }

            pub fn knobs(&mut self) -> Vec<$crate::knob::Knob<'_>> {
                vec![$($crate::knob::Knob {
                    name: stringify!($field),
                    help: $help.trim_ascii(),
                    value: $crate::knob::Value::$value(&mut self.$field $(, $range)?),
                },)+]
            }
        }
    };
}
