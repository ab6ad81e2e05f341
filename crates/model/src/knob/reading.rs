//! A file of settings, read straight into their knobs, so that a refusal can name its line.

use std::fmt::{self, Display};
use std::ops::RangeInclusive;

use serde::Deserialize;
use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, Visitor};

use super::{Knob, Value, sections};
use crate::file;

/// Whatever the text leaves out stays as it is.
pub fn change(knobs: Vec<Knob>, text: &str) -> crate::Result<()> {
    let section = |(name, knobs): (_, Vec<_>)| {
        (name, Fields { name, each: knobs.into_iter().map(|knob: Knob| (knob.name, knob)).collect() })
    };
    file::parse_ron_with(text, Fields { name: "Settings", each: sections(knobs).into_iter().map(section).collect() })
}

/// A RON struct, each of whose fields may be given once.
struct Fields<T> {
    name: &'static str,
    each: Vec<(&'static str, T)>,
}

#[derive(Deserialize)]
#[serde(field_identifier)]
enum Field {
    Named(String),
}

impl<'de, T: DeserializeSeed<'de>> DeserializeSeed<'de> for Fields<T> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_struct(self.name, &[], self)
    }
}

impl<'de, T: DeserializeSeed<'de>> Visitor<'de> for Fields<T> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("settings in brackets")
    }

    fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<(), M::Error> {
        let (names, mut unread): (Vec<_>, Vec<_>) = self.each.into_iter().map(|(name, it)| (name, Some(it))).unzip();
        while let Some(Field::Named(field)) = map.next_key()? {
            let Some(place) = names.iter().position(|name| *name == field) else {
                return Err(Error::custom(format!("{} has no `{field:.60}`; it has {}", self.name, names.join(", "))));
            };
            map.next_value_seed(unread[place].take().ok_or_else(|| Error::duplicate_field(names[place]))?)?;
        }
        Ok(())
    }
}

impl<'de> DeserializeSeed<'de> for Knob<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        let set = match self.value {
            Value::Number(value, range) => set_within(value, Option::deserialize(deserializer)?, range),
            Value::Count(value, range) => set_within(value, Option::deserialize(deserializer)?, range),
            Value::Switch(value) => set_within(value, Option::deserialize(deserializer)?, false..=true),
        };
        set.map_err(|fault| Error::custom(format!("{}: `{}` {fault}", self.section, self.name)))
    }
}

fn set_within<T: Copy + Display + PartialOrd>(
    value: &mut T,
    given: Option<T>,
    range: RangeInclusive<T>,
) -> Result<(), String> {
    *value = given.unwrap_or(*value);
    if range.contains(value) { Ok(()) } else { Err(format!("is {value}; give {} to {}", range.start(), range.end())) }
}
