//! Files of nested arrays that are replaced atomically, and known to be whole when they are read.
//!
//! After [`MAGIC`] come the version and its complement, then each [`Node`] followed by its XXH64.
//! Counts and elements are little-endian.

use std::borrow::Cow;
use std::hash::Hasher;
use std::io::Write;

use lumex_base::{Class, Monitor, Result, Source, files};
use twox_hash::XxHash64;

const MAGIC: &[u8; 16] = b"Lumex checkpoint";
const VERSION: u64 = 1;
const DEEPEST_NESTING: usize = 16;
const MOST_MEMBERS: usize = 10_000;
const LONGEST_SIDE: usize = 1 << 40;
/// Bytes between looks for Ctrl-C.
const RUN: usize = 1 << 22;

/// An array's tag is its place here.
const CLASSES: [Class; 11] = {
    use Class::*;
    [
        Double, Single, Int8, Uint8, Int16, Uint16, Int32, Uint32, Int64, Uint64, Logical,
    ]
};
const TEXT: usize = 100;
const LIST: usize = 101;
const FIELDS: usize = 102;

#[derive(Debug, Clone, PartialEq)]
pub enum Node<'a> {
    Numbers {
        class: Class,
        shape: Vec<usize>,
        bytes: Cow<'a, [u8]>,
    },
    Text(String),
    List(Vec<Self>),
    Fields(Vec<(String, Self)>),
}

struct Encoder<'a, F> {
    hasher: XxHash64,
    sink: F,
    monitor: &'a Monitor,
}

impl<F: FnMut(&[u8]) -> Result<()>> Encoder<'_, F> {
    fn bytes(&mut self, bytes: &[u8]) -> Result<()> {
        bytes.chunks(RUN).try_for_each(|run| {
            self.monitor.check()?;
            self.hasher.write(run);
            (self.sink)(run)
        })
    }

    fn counts(&mut self, counts: &[usize]) -> Result<()> {
        (counts.iter()).try_for_each(|&count| self.bytes(&(count as u64).to_le_bytes()))
    }

    fn text(&mut self, text: &str) -> Result<()> {
        self.counts(&[text.len()])?;
        self.bytes(text.as_bytes())
    }

    fn node(&mut self, node: &Node) -> Result<()> {
        match node {
            Node::Numbers {
                class,
                shape,
                bytes,
            } => {
                let tag = CLASSES.iter().take_while(|other| *other != class).count();
                self.counts(&[tag, shape.len()])?;
                self.counts(shape)?;
                self.bytes(bytes)
            }
            Node::Text(text) => self.counts(&[TEXT]).and_then(|()| self.text(text)),
            Node::List(items) => {
                self.counts(&[LIST, items.len()])?;
                items.iter().try_for_each(|item| self.node(item))
            }
            Node::Fields(fields) => {
                self.counts(&[FIELDS, fields.len()])?;
                (fields.iter())
                    .try_for_each(|(name, item)| self.text(name).and_then(|()| self.node(item)))
            }
        }
    }
}

/// Hands the node's bytes to `sink`, and returns their hash.
fn encode(node: &Node, sink: impl FnMut(&[u8]) -> Result<()>, monitor: &Monitor) -> Result<u64> {
    let mut encoder = Encoder {
        hasher: XxHash64::default(),
        sink,
        monitor,
    };
    encoder.node(node)?;
    Ok(encoder.hasher.finish())
}

/// Equal for equal nodes, on any machine.
pub fn digest(node: &Node, monitor: &Monitor) -> Result<u64> {
    encode(node, |_| Ok(()), monitor)
}

pub fn save(name: &str, nodes: &[Node], monitor: &Monitor) -> Result<()> {
    files::replace(name, |file| {
        let mut put = |bytes: &[u8]| {
            (file.write_all(bytes)).map_err(|cause| files::cannot_write(name, cause))
        };
        put(MAGIC)?;
        put([VERSION, !VERSION].map(u64::to_le_bytes).as_flattened())?;
        nodes.iter().try_for_each(|node| {
            let hash = encode(node, &mut put, monitor)?;
            put(&hash.to_le_bytes())
        })
    })
}

struct Decoder<'a> {
    source: &'a Source,
    position: u64,
    monitor: &'a Monitor,
}

impl Decoder<'_> {
    fn bytes(&mut self, count: usize) -> Result<Vec<u8>> {
        self.monitor.check()?;
        let bytes = (self.source).bytes(self.position, count as u64, "its content")?;
        self.position += count as u64;
        Ok(bytes)
    }

    fn word(&mut self) -> Result<u64> {
        Ok(u64::from_le(bytemuck::pod_read_unaligned(&self.bytes(8)?)))
    }

    fn count(&mut self, most: usize) -> Result<usize> {
        match self.word()? {
            count if count <= most as u64 => Ok(count as usize),
            _ => Err(self.source.bad("a count is out of range")),
        }
    }

    fn text(&mut self) -> Result<String> {
        let length = self.count(RUN)?;
        String::from_utf8(self.bytes(length)?).map_err(|cause| self.source.bad(cause))
    }

    fn several<T>(&mut self, mut read: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        (0..self.count(MOST_MEMBERS)?).map(|_| read(self)).collect()
    }

    fn node(&mut self, depth: usize) -> Result<Node<'static>> {
        match self.count(FIELDS)? {
            _ if depth > DEEPEST_NESTING => Err(self.source.bad("it is nested too deeply")),
            TEXT => self.text().map(Node::Text),
            LIST => self.several(|own| own.node(depth + 1)).map(Node::List),
            FIELDS => {
                (self.several(|own| Ok((own.text()?, own.node(depth + 1)?)))).map(Node::Fields)
            }
            tag => {
                let class = CLASSES.get(tag).copied();
                let class = class.ok_or_else(|| self.source.bad("a tag is unknown"))?;
                let shape = self.several(|own| own.count(LONGEST_SIDE))?;
                let length = shape.iter().fold(class.size(), |a, &b| a.saturating_mul(b));
                let bytes = self.bytes(length)?.into();
                Ok(Node::Numbers {
                    class,
                    shape,
                    bytes,
                })
            }
        }
    }
}

/// The first `count` nodes. Damage is `badFile` or `truncated`; another version is `unsupported`.
pub fn load(name: &str, count: usize, monitor: &Monitor) -> Result<Vec<Node<'static>>> {
    let source = &Source::open(name)?;
    let mut decoder = Decoder {
        source,
        position: 0,
        monitor,
    };
    let (magic, version) = (decoder.bytes(MAGIC.len())?, decoder.word()?);
    if magic != MAGIC || decoder.word()? != !version {
        return Err(source.bad("it does not begin as a checkpoint does"));
    } else if version != VERSION {
        return Err(source.unsupported(format!(
            "it is a checkpoint of version {version}, and this Lumex reads version {VERSION}"
        )));
    }
    let checked = |_| {
        let node = decoder.node(0)?;
        match decoder.word()? == digest(&node, monitor)? {
            true => Ok(node),
            false => Err(source.bad("its checksum is wrong")),
        }
    };
    (0..count).map(checked).collect()
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn every_cut_and_every_changed_byte_is_noticed() {
        let numbers = Node::Numbers {
            class: Class::Int16,
            shape: vec![1, 3],
            bytes: vec![1, 2, 3, 4, 5, 6].into(),
        };
        let list = Node::List(vec![Node::Text("Å".into()), numbers.clone()]);
        let nodes = [Node::Fields(vec![("a".into(), list)]), numbers];
        let path = std::env::temp_dir().join(format!("lumex-checkpoint-{}", std::process::id()));
        let (name, monitor) = (path.to_str().unwrap(), &Monitor::default());
        save(name, &nodes, monitor).unwrap();
        assert_eq!(load(name, 2, monitor).unwrap(), nodes);

        let whole = fs::read(name).unwrap();
        for at in 0..whole.len() {
            let mut changed = whole.clone();
            changed[at] ^= 0x41;
            for damaged in [&changed, &whole[..at]] {
                fs::write(name, damaged).unwrap();
                let reason = load(name, 2, monitor).unwrap_err().reason();
                assert!(["badFile", "truncated"].contains(&reason), "{at}: {reason}");
            }
        }
        fs::remove_file(name).unwrap();
    }
}
