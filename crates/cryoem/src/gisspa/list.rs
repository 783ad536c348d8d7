//! Lists of micrographs and of hits: lines of an index, a path, and `key=value` pairs.

use std::collections::HashSet;

use lumex_base::{Monitor, Result, Source, memory};

use super::{Line, for_each_line, from_eman, unquoted};

const ANGSTROMS_PER_MICROMETRE: f64 = 1e4;
/// In µm. A larger defocus is in another unit.
const LARGEST_DEFOCUS: f64 = 100.0;

pub struct Entry {
    /// Of the image within its file, from 0.
    pub index: u32,
    pub path: String,
    /// RELION's U, V and angle.
    pub defocus: [f64; 3],
    /// x, y, RELION's three angles, and the score.
    pub hit: Option<[f64; 6]>,
}

/// The pairs of a line. Other programs add keys of their own, which are passed over.
struct Pairs<'a> {
    line: &'a Line<'a>,
    text: &'a str,
}

impl Pairs<'_> {
    fn find(&self, key: &str) -> impl Iterator<Item = &str> {
        (self.text.split_whitespace())
            .filter_map(|pair| unquoted(pair).split_once('='))
            .filter_map(move |(name, value)| name.eq_ignore_ascii_case(key).then_some(value))
    }

    fn numbers<const N: usize>(&self, key: &str) -> Result<[f64; N]> {
        let (line, mut found) = (self.line, self.find(key));
        let text = (found.next()).ok_or_else(|| line.bad(format!("it has no {key}=")))?;
        if found.next().is_some() {
            return Err(line.bad(format!("it has {key}= twice")));
        } else if N > 1 && text.split(',').count() != N {
            return Err(line.bad(format!("{key} must be {N} numbers between commas")));
        }
        let mut values = [0.0; N];
        for (value, spelling) in values.iter_mut().zip(text.splitn(N, ',')) {
            *value = line.value(key, spelling)?;
        }
        Ok(values)
    }

    fn micrometres(&self, key: &str) -> Result<f64> {
        match self.numbers(key)? {
            [value] if value.abs() <= LARGEST_DEFOCUS => Ok(value * ANGSTROMS_PER_MICROMETRE),
            [value] => {
                Err((self.line).bad(format!("{key} is {value}, but must be in micrometres")))
            }
        }
    }

    fn hit(&self) -> Result<Option<[f64; 6]>> {
        if self.find("euler").chain(self.find("score")).count() == 0 {
            return Ok(None);
        }
        let [rot, tilt, psi] = from_eman(self.numbers("euler")?);
        let ([x, y], [score]) = (self.numbers("center")?, self.numbers("score")?);
        Ok(Some([x, y, rot, tilt, psi, score]))
    }
}

fn entry(line: &Line) -> Result<Entry> {
    let misshapen =
        || line.bad("it must be an index from 0, a path, and defocus=, dfdiff= and dfang=");
    let (index, rest) = (line.text.split_once(char::is_whitespace)).ok_or_else(misshapen)?;
    let index = unquoted(index).parse().map_err(|_| misshapen())?;
    // A path may hold blanks and '=': it ends before the first further word that is a pair.
    let rest = rest.trim_start();
    let starts_pair = |at: &usize| {
        let word = rest[at + 1..].strip_prefix('"').unwrap_or(&rest[at + 1..]);
        let after_key = word.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
        after_key.starts_with('=')
    };
    let end = (rest.match_indices([' ', '\t']).map(|blank| blank.0)).find(starts_pair);
    let (path, text) = rest.split_at(end.ok_or_else(misshapen)?);

    let pairs = Pairs { line, text };
    let (mean, half) = (pairs.micrometres("defocus")?, pairs.micrometres("dfdiff")?);
    // dfang points along the smaller defocus.
    let [angle] = pairs.numbers("dfang")?;
    Ok(Entry {
        index,
        path: memory::joined(&[unquoted(path)])?,
        defocus: [mean + half, mean - half, angle - 90.0],
        hit: pairs.hit()?,
    })
}

/// Either every entry has a hit, or none has.
pub fn read(file: &str, monitor: &Monitor) -> Result<Vec<Entry>> {
    let mut entries: Vec<Entry> = Vec::new();
    for_each_line(&Source::open(file)?, monitor, |line| {
        let entry = entry(line)?;
        if (entries.first()).is_some_and(|first| first.hit.is_some() != entry.hit.is_some()) {
            return Err(line.bad("every line must have euler= and score=, or none"));
        }
        memory::push(&mut entries, entry)
    })?;
    Ok(entries)
}

/// RELION's name for each entry: its path, or `3@path` for the third image of a stack.
pub fn names(entries: &[Entry]) -> Result<Vec<String>> {
    let stacks: HashSet<&str> = (entries.iter())
        .filter(|entry| entry.index > 0 || entry.path.ends_with(".mrcs"))
        .map(|entry| entry.path.as_str())
        .collect();
    let name = |entry: &Entry| match stacks.contains(entry.path.as_str()) {
        true => {
            let mut number = itoa::Buffer::new();
            memory::joined(&[number.format(u64::from(entry.index) + 1), "@", &entry.path])
        }
        false => memory::joined(&[&entry.path]),
    };
    memory::collected(entries.iter().map(name))
}
