//! The commands with which `pick` keeps its files. None is public.

use std::io::Write;

use lumex_base::{Error, Result, files, threads};
use lumex_mex::{Argument, Call, Job, Output, Value};

use crate::job::checkpoint::{self, Node};
use crate::job::folders;

fn node_of<'a>(argument: &'a Argument) -> Result<Node<'a>> {
    if let Ok(text) = argument.text() {
        Ok(Node::Text(text.into()))
    } else if let Ok(items) = argument.items() {
        (items.iter().map(node_of).collect::<Result<_>>()).map(Node::List)
    } else if let Ok(fields) = argument.fields() {
        let named = (fields.iter()).map(|(name, item)| Ok((name.clone(), node_of(item)?)));
        named.collect::<Result<_>>().map(Node::Fields)
    } else {
        argument.array().map(|array| Node::Numbers {
            class: array.class(),
            shape: array.shape.into(),
            bytes: array.elements.bytes().into(),
        })
    }
}

fn value_of(node: Node) -> Value {
    match node {
        Node::Numbers {
            class,
            shape,
            bytes,
        } => Value::Numbers {
            layout: Output::real(class, &shape),
            bytes: bytes.into_owned(),
        },
        Node::Text(text) => Value::Text(text),
        Node::List(items) => Value::Cell(items.into_iter().map(value_of).collect()),
        Node::Fields(fields) => Value::record(
            fields
                .into_iter()
                .map(|(name, item)| (name, value_of(item))),
        ),
    }
}

/// Lines pass as `uint8`, since a long text or a large cell array would be refused.
fn bulk_text<'a>(argument: &'a Argument) -> Result<&'a str> {
    str::from_utf8(argument.array()?.elements.bytes())
        .map_err(|_| Error::bad_value("the micrographs' names must be text in UTF-8"))
}

pub fn digest<'a>(call: &'a Call) -> Result<Job<'a>> {
    let node = node_of(call.get("value")?)?;
    Ok(Job::returning(move |monitor| {
        let hash = checkpoint::digest(&node, monitor)?;
        Ok(vec![Value::Text(format!("{hash:016x}"))])
    }))
}

pub fn save<'a>(call: &'a Call) -> Result<Job<'a>> {
    let file = call.get("file")?.text()?;
    let nodes = [node_of(call.get("head")?)?, node_of(call.get("body")?)?];
    Ok(Job::returning(move |monitor| {
        checkpoint::save(file, &nodes, monitor).map(|()| Vec::new())
    }))
}

pub fn load<'a>(call: &'a Call) -> Result<Job<'a>> {
    let (file, count) = (call.get("file")?.text()?, call.get("count")?.count()?);
    Ok(Job::returning(move |monitor| {
        let nodes = checkpoint::load(file, count, monitor)?;
        Ok(nodes.into_iter().map(value_of).collect())
    }))
}

pub fn write_text<'a>(call: &'a Call) -> Result<Job<'a>> {
    let (name, text) = (call.get("file")?.text()?, bulk_text(call.get("text")?)?);
    Ok(Job::returning(move |_| {
        files::replace(name, |file| {
            (file.write_all(text.as_bytes())).map_err(|cause| files::cannot_write(name, cause))
        })?;
        Ok(Vec::new())
    }))
}

pub fn locate<'a>(call: &'a Call) -> Result<Job<'a>> {
    let (file, names) = (call.get("file")?.text()?, bulk_text(call.get("text")?)?);
    Ok(Job::returning(move |_| {
        let names: Vec<_> = names.lines().collect();
        Ok(vec![Value::texts(&folders::locate(&names, file)?)?])
    }))
}

pub fn list<'a>(call: &'a Call) -> Result<Job<'a>> {
    let folder = call.get("file")?.text()?;
    Ok(Job::returning(move |_| {
        Ok(vec![Value::texts(&folders::list(folder)?)?])
    }))
}

fn acting_on<'a>(call: &'a Call, action: fn(&str) -> Result<()>) -> Result<Job<'a>> {
    let file = call.get("file")?.text()?;
    Ok(Job::returning(move |_| action(file).map(|()| Vec::new())))
}

pub fn make_folder<'a>(call: &'a Call) -> Result<Job<'a>> {
    acting_on(call, folders::make)
}

pub fn require_writable<'a>(call: &'a Call) -> Result<Job<'a>> {
    acting_on(call, folders::require_writable)
}

pub fn remove<'a>(call: &'a Call) -> Result<Job<'a>> {
    acting_on(call, folders::remove)
}

pub fn thread_count<'a>(_: &'a Call) -> Result<Job<'a>> {
    Ok(Job::returning(|_| Ok(vec![threads::count()?.into()])))
}
