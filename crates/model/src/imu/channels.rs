//! Which of a table's columns are a sensor's, whatever its maker calls them.

use std::collections::BTreeMap;

use crate::{Result, require};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Channel {
    Force,
    Rate,
    /// Xsens's integral of the force over one sample.
    Increment,
    Quaternion,
    Euler,
}

/// Words that tell two outputs of one sensor apart, the most wanted first.
const FLAVOURS: [&str; 8] = ["cal", "wr", "ln", "9dof", "6dof", "madge", "raw", "uncal"];
const UNITS: [&str; 9] = ["mg", "mps2", "ms2", "dps", "mdps", "deg", "rad", "rads", "mrad"];
/// Words that mark a force with gravity taken out.
const WITHOUT_GRAVITY: [&str; 5] = ["free", "linear", "lin", "user", "gravity"];

/// `Gyro X (deg/s)` is the words `gyro` and `x`, and the unit `deg/s`. So is `gyro_x_deg_s`.
pub fn words_and_unit(title: &str) -> (Vec<String>, String) {
    let title = title.to_lowercase();
    let (name, unit) = title.split_once(['(', '[']).unwrap_or((&title, ""));
    let words = name.split(|it: char| !it.is_alphanumeric()).filter(|word| !word.is_empty());
    let mut words: Vec<_> = words.map(str::to_owned).collect();
    // A `g` before the axis is a gyroscope.
    let is_unit = |&at: &usize| UNITS.contains(&&*words[at]) || (words[at] == "g" && at + 1 == words.len());
    let suffix = words.split_off((1..words.len()).find(is_unit).unwrap_or(words.len()));
    (words, suffix.join("/") + unit.trim_end_matches([')', ']']).trim())
}

impl Channel {
    fn stems(self) -> &'static [&'static str] {
        match self {
            Self::Force => &["acc", "accel", "acceleration", "accelerometer", "a"],
            Self::Rate => &["gyr", "gyro", "gyroscope", "angular", "angvel", "rotation", "omega", "rate", "g", "w"],
            Self::Increment => &["velinc"],
            Self::Quaternion => &["quat", "quaternion", "q"],
            Self::Euler => &[""],
        }
    }

    /// Each list names all its parts, in order.
    fn spellings(self) -> &'static [&'static [&'static str]] {
        match self {
            Self::Quaternion => &[&["w", "x", "y", "z"], &["q0", "q1", "q2", "q3"], &["0", "1", "2", "3"]],
            Self::Euler => &[&["roll", "pitch", "yaw"]],
            _ => &[&["x", "y", "z"]],
        }
    }

    /// Which part of this channel a title names, and its other words.
    fn part(self, title: &str) -> Option<(usize, Vec<String>)> {
        let (words, _) = words_and_unit(title);
        let place = |word: &str| words.iter().position(|it| it == word);
        let found = |stem: &str, part: &str| {
            let apart = || place(stem).zip(place(part)).map(|(stem, part)| [stem, part]);
            place(&format!("{stem}{part}")).map(|both| [both; 2]).or_else(apart)
        };
        let parts = self.spellings().iter().flat_map(|parts| parts.iter().enumerate());
        let mut pairs = parts.flat_map(|part| self.stems().iter().map(move |stem| (stem, part)));
        let (index, used) = pairs.find_map(|(stem, (index, part))| Some((index, found(stem, part)?)))?;
        let others: Vec<_> = (0..words.len()).filter(|it| !used.contains(it)).map(|it| words[it].clone()).collect();
        (!others.iter().any(|word| WITHOUT_GRAVITY.contains(&&**word))).then_some((index, others))
    }

    pub fn is_among(self, titles: &[String]) -> bool {
        titles.iter().filter(|title| self.part(title).is_some()).count() >= 3
    }

    /// The column of each of its parts.
    pub fn find(self, titles: &[String]) -> Result<Option<Vec<usize>>> {
        let mut sets = BTreeMap::new();
        for (column, (part, others)) in titles.iter().enumerate().filter_map(|(at, it)| Some((at, self.part(it)?))) {
            let rank = |word: &String| FLAVOURS.iter().position(|it| it == word);
            let sensor: Vec<_> = others.iter().filter(|word| rank(word).is_none()).cloned().collect();
            let mut flavours: Vec<_> = others.iter().filter_map(rank).collect();
            flavours.sort_by(|a, b| b.cmp(a));
            let set = sets.entry((sensor.join("_"), flavours)).or_insert(vec![None; self.spellings()[0].len()]);
            require!(set[part].replace(column).is_none(), "has two columns like {:?}; remove one", titles[column]);
        }
        let whole = sets
            .into_iter()
            .filter_map(|((sensor, _), set)| Some((sensor, set.into_iter().collect::<Option<Vec<_>>>()?)));
        let whole: Vec<_> = whole.collect();
        if let [(first, _), .., (last, _)] = &whole[..] {
            require!(first == last, "holds several sensors, such as {first:?} and {last:?}; keep the columns of one");
        }
        Ok(whole.into_iter().next().map(|(_, columns)| columns))
    }
}
