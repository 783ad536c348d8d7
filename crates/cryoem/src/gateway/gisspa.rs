//! The readers of GisSPA's files.

use lumex_base::Result;
use lumex_mex::{Call, Job, Value};

use crate::gisspa::config;
use crate::gisspa::list::{self, Entry};

const DEFOCUS_LABELS: [&str; 3] = ["rlnDefocusU", "rlnDefocusV", "rlnDefocusAngle"];
const HIT_LABELS: [&str; 6] = [
    "rlnCoordinateX",
    "rlnCoordinateY",
    "rlnAngleRot",
    "rlnAngleTilt",
    "rlnAnglePsi",
    "rlnAutopickFigureOfMerit",
];

/// A block of a STAR file. An empty list is taken for one of no hits.
fn table(entries: &[Entry]) -> Result<Value> {
    let shape = [entries.len(), 1];
    let mut columns = vec![("rlnMicrographName", Value::texts(&list::names(entries)?)?)];
    for (k, label) in DEFOCUS_LABELS.into_iter().enumerate() {
        let values = entries.iter().map(|entry| entry.defocus[k]);
        columns.push((label, Value::array(&shape, values)?));
    }
    if entries.iter().all(|entry| entry.hit.is_some()) {
        for (k, label) in HIT_LABELS.into_iter().enumerate() {
            let values = entries.iter().filter_map(|entry| Some(entry.hit?[k]));
            columns.push((label, Value::array(&shape, values)?));
        }
    }
    Ok(Value::record(columns))
}

pub fn read_list<'a>(call: &'a Call) -> Result<Job<'a>> {
    let file = call.get("file")?.text()?;
    Ok(Job::returning(move |monitor| {
        Ok(vec![table(&list::read(file, monitor)?)?])
    }))
}

pub fn read_config<'a>(call: &'a Call) -> Result<Job<'a>> {
    let file = call.get("file")?.text()?;
    Ok(Job::returning(move |monitor| {
        let config = config::read(file, monitor)?;
        let angles = (0..3).flat_map(|k| config.eulers.iter().map(move |euler| euler[k]));
        let files = [
            ("micrographs", table(&config.micrographs)?),
            ("template", config.template.as_str().into()),
            ("eulers", Value::array(&[config.eulers.len(), 3], angles)?),
            ("output", config.output.as_str().into()),
        ];
        let numbers = config.numbers.iter().map(|&(key, x)| (key, x.into()));
        Ok(vec![Value::record(files.into_iter().chain(numbers))])
    }))
}
