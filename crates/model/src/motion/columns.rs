//! Which of a table's columns holds a quantity of a part, however the program that wrote it titles them.

use std::collections::HashMap;

use crate::sto::escaped;
use crate::table::key;
use crate::{Result, Table, refuse};

/// A list in a sentence stops after this many names.
const MOST_NAMED: usize = 60;

pub struct Columns<'a> {
    pub table: &'a Table,
    /// Those whose title is a path, by its last name and by its last two.
    by_ending: HashMap<String, Vec<usize>>,
    is_used: Vec<bool>,
}

impl<'a> Columns<'a> {
    pub fn new(table: &'a Table) -> Self {
        let mut by_ending = HashMap::<_, Vec<_>>::new();
        for column in table.named_columns() {
            let title = key(&table.names[column]);
            // `com/x` is no path to a part called `x`.
            for (slash, _) in title.rmatch_indices('/').take(2).skip(usize::from(!title.starts_with('/'))) {
                by_ending.entry(title[slash + 1..].to_owned()).or_default().push(column);
            }
        }
        Self { table, by_ending, is_used: vec![false; table.names.len()] }
    }

    /// The column `NAME/QUANTITY` or `NAME.QUANTITY`, or else the bare name with `suffix` after it. `path` is where
    /// this body has the part, but another model may have it under any other.
    pub fn find(&mut self, path: &str, name: &str, quantity: &str, suffix: Option<&str>) -> Result<Option<usize>> {
        let names = [escaped(name), name.to_owned()];
        let long = names.iter().flat_map(|name| [format!("{name}/{quantity}"), format!("{name}.{quantity}")]);
        let short = suffix.into_iter().flat_map(|suffix| names.iter().map(move |name| format!("{name}{suffix}")));
        let mut found = self.table.find(&[format!("{path}/{quantity}")])?;
        for title in long.chain(short) {
            if found.is_none() {
                found = self.titled(title, path.starts_with("/forceset/"))?;
            }
        }
        let found = found.filter(|&column| self.table.cells(column).any(f64::is_finite));
        found.into_iter().for_each(|column| self.is_used[column] = true);
        Ok(found)
    }

    fn titled(&self, title: String, is_force: bool) -> Result<Option<usize>> {
        if let Some(column) = self.table.find(std::slice::from_ref(&title))? {
            return Ok(Some(column));
        }
        // An actuator is often named after its coordinate.
        let suits = |&&column: &&usize| is_force || !self.table.names[column].starts_with("/forceset/");
        match self.by_ending.get(&key(&title)).into_iter().flatten().filter(suits).collect::<Vec<_>>()[..] {
            [] => Ok(None),
            [&column] => Ok(Some(column)),
            ref several => refuse!("has {} columns for {title:?}; remove all but one", several.len()),
        }
    }

    /// The titles of those that were never found.
    pub fn unused(&self) -> impl Iterator<Item = &'a str> + '_ {
        let columns = self.table.named_columns().into_iter().filter(|&column| !self.is_used[column]);
        columns.map(|column| self.table.names[column].as_str())
    }
}

/// For a sentence.
pub fn listed(names: &[&str]) -> String {
    let shown = names.iter().take(MOST_NAMED).map(|name| format!("{name:.100}").replace(char::is_control, " "));
    let more = (names.len() > MOST_NAMED).then(|| format!("and {} more", names.len() - MOST_NAMED));
    shown.chain(more).collect::<Vec<_>>().join(", ")
}
