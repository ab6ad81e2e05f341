//! Which of a table's columns are a sensor's, by the words of their titles.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use super::layouts::{Channel, FILLERS, FLAVOURS, SPELLINGS, Spelling, UNITS};
use crate::{Result, require};

/// No sensor's title is longer.
const LONGEST_TITLE: usize = 200;

/// All the words that may be run together in a title, the longest first.
static VOCABULARY: LazyLock<Vec<&str>> = LazyLock::new(|| {
    let of = |it: &Spelling| [it.stems, it.marks, it.unless, &it.parts.concat()].concat();
    let mut words: Vec<_> = SPELLINGS.iter().flat_map(of).chain(FLAVOURS).chain(FILLERS).collect();
    // As parts of longer words, these letters would make `ages` and `sax` a sensor's.
    words.retain(|word| !["e", "n", "u", "s"].contains(word));
    words.sort_by_key(|word| (std::cmp::Reverse(word.len()), *word));
    words.dedup();
    words
});

/// `Gyro X (deg/s)` is the words `gyro` and `x`, and the unit `deg/s`. So are `gyro_x_deg_s` and `gyroX[deg/s]`.
pub fn words_and_unit(title: &str) -> (Vec<String>, String) {
    let title = title[..title.floor_char_boundary(LONGEST_TITLE)].to_lowercase();
    let (name, unit) = title.split_once(['(', '[']).unwrap_or((&title, ""));
    let words = name.split(|it: char| !it.is_alphanumeric()).filter(|word| !word.is_empty());
    let mut words: Vec<_> = words.collect();
    // A `g` before the axis is a gyroscope.
    let is_unit = |&at: &usize| UNITS.contains(&words[at]) || (words[at] == "g" && at + 1 == words.len());
    let suffix = words.split_off((1..words.len()).find(is_unit).unwrap_or(words.len()));
    let mut words: Vec<_> =
        words.into_iter().flat_map(|word| taken_apart(word).unwrap_or(vec![word])).map(str::to_owned).collect();
    words.extend(unit.contains("][").then(|| format!("[{unit}")));
    (words, suffix.join("/") + unit.trim_end_matches([')', ']']).trim())
}

/// `useraccelerationx` is three words. `None` unless all of it is known.
fn taken_apart(mut word: &str) -> Option<Vec<&str>> {
    let mut words = Vec::new();
    while !word.is_empty() {
        let known = VOCABULARY.iter().find(|known| word.starts_with(**known))?;
        words.push(*known);
        word = &word[known.len()..];
    }
    Some(words)
}

impl Spelling {
    /// Which part a title's words name, and the words that are left.
    fn part(&self, words: &[String]) -> Option<(usize, Vec<String>)> {
        let has = |any: &[&str]| words.iter().any(|word| any.contains(&&**word));
        let is_meant = [self.stems, self.marks].iter().all(|any| any.is_empty() || has(any));
        // Delsys titles each column's clock after it.
        (is_meant && !has(self.unless) && !has(&["time"])).then_some(())?;
        let named = |parts: &&[&str]| {
            let place = |(at, word): (usize, &String)| Some((at, parts.iter().position(|part| part == word)?));
            words.iter().enumerate().rev().find_map(place)
        };
        let (at, part) = self.parts.iter().find_map(named)?;
        let is_own = |word: &str| self.stems.contains(&word) || self.marks.contains(&word) || FILLERS.contains(&word);
        let others = words.iter().enumerate().filter(|&(index, word)| index != at && !is_own(word));
        Some((part, others.map(|(_, word)| word.clone()).collect()))
    }
}

impl Channel {
    fn parts(self, titles: &[String]) -> impl Iterator<Item = (usize, usize, Vec<String>)> + '_ {
        titles.iter().enumerate().filter(|(_, title)| title.contains(char::is_alphabetic)).filter_map(
            move |(column, title)| {
                let (words, _) = words_and_unit(title);
                let (part, others) = SPELLINGS.iter().filter(|it| it.channel == self).find_map(|it| it.part(&words))?;
                Some((column, part, others))
            },
        )
    }

    pub fn is_among(self, titles: &[String]) -> bool {
        titles.len() >= 3 && self.parts(titles).nth(2).is_some()
    }

    /// The column of each of its parts.
    pub fn find(self, titles: &[String]) -> Result<Option<Vec<usize>>> {
        let count = SPELLINGS.iter().find(|it| it.channel == self).map_or(0, |it| it.parts[0].len());
        let mut sets = BTreeMap::new();
        for (column, part, others) in self.parts(titles) {
            let rank = |word: &String| FLAVOURS.iter().position(|it| it == word);
            let sensor: Vec<_> = others.iter().filter(|word| rank(word).is_none()).cloned().collect();
            let mut flavours: Vec<_> = others.iter().filter_map(rank).collect();
            flavours.sort_by(|a, b| b.cmp(a));
            let set = sets.entry((sensor.join("_"), flavours)).or_insert(vec![None; count]);
            require!(
                set[part].replace(column).is_none(),
                "has two columns like {:?}, as from several sensors; keep the columns of one",
                titles[column]
            );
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
