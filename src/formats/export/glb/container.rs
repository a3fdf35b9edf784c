//! The JSON and the binary chunk of a GLB file, as they are filled.

use crate::appearance::Color;
use foldhash::HashMap;
use serde_json::{Map, Value, json};
use std::io::{self, Write};

pub const VERTICES: Option<u32> = Some(34962);
pub const INDICES: Option<u32> = Some(34963);

#[derive(Default)]
pub struct Container {
    /// The top-level lists. glTF allows none to be empty.
    lists: Map<String, Value>,
    binary: Vec<u8>,
    /// By colour, and whether it has two sides.
    pub materials: HashMap<(Color, bool), usize>,
    pub rope_meshes: HashMap<Color, usize>,
}

/// A number that an accessor can hold.
pub trait Component: Copy + Into<f64> {
    const CODE: u32;
    fn append_to(self, bytes: &mut Vec<u8>);
}

macro_rules! components {
    ($($number:ty = $code:literal),*) => {$(
        impl Component for $number {
            const CODE: u32 = $code;
            fn append_to(self, bytes: &mut Vec<u8>) {
                bytes.extend(self.to_le_bytes());
            }
        }
    )*};
}

components!(u16 = 5123, u32 = 5125, f32 = 5126);

impl Container {
    /// Adds to a top-level list, and returns the new entry's index.
    pub fn add(&mut self, list: &str, entry: Value) -> usize {
        let list = self.lists.entry(list).or_insert(json!([])).as_array_mut().expect("each is a list");
        list.push(entry);
        list.len() - 1
    }

    /// Stores elements of `width` numbers each.
    pub fn accessor<C: Component>(&mut self, numbers: &[C], width: usize, target: Option<u32>) -> usize {
        let start = self.binary.len();
        numbers.iter().for_each(|number| number.append_to(&mut self.binary));
        let mut view = json!({"buffer": 0, "byteOffset": start, "byteLength": self.binary.len() - start});
        target.into_iter().for_each(|target| view["target"] = target.into());
        let kind = match width {
            1 => "SCALAR".into(),
            16 => "MAT4".into(),
            _ => format!("VEC{width}"),
        };
        let extreme = |pick: fn(f64, f64) -> f64| {
            let of_column = |column| numbers[column..].iter().step_by(width).map(|&number| number.into()).reduce(pick);
            (0..width).map(of_column).collect::<Vec<_>>()
        };
        let (view, count) = (self.add("bufferViews", view), numbers.len() / width);
        let mut accessor = json!({"bufferView": view, "componentType": C::CODE, "count": count, "type": kind});
        // Positions and times must have these.
        if C::CODE == f32::CODE && width <= 3 {
            (accessor["min"], accessor["max"]) = (extreme(f64::min).into(), extreme(f64::max).into());
        }
        self.add("accessors", accessor)
    }

    pub fn write(mut self, out: &mut dyn Write) -> io::Result<()> {
        if !self.binary.is_empty() {
            self.add("buffers", json!({"byteLength": self.binary.len()}));
        }
        self.lists.insert("asset".into(), json!({"version": "2.0", "generator": "armini"}));
        self.lists.insert("scene".into(), 0.into());
        let mut text = serde_json::to_vec(&self.lists)?;
        text.resize(text.len().next_multiple_of(4), b' ');
        let chunks = [(b"JSON", text), (b"BIN\0", self.binary)];
        let chunks = chunks.iter().filter(|(_, bytes)| !bytes.is_empty());
        let length = 12 + chunks.clone().map(|(_, bytes)| 8 + bytes.len()).sum::<usize>();
        let length = u32::try_from(length).map_err(|_| io::Error::other("a GLB file cannot pass 4 GiB"))?;
        out.write_all([*b"glTF", 2_u32.to_le_bytes(), length.to_le_bytes()].as_flattened())?;
        for (kind, bytes) in chunks {
            out.write_all([(bytes.len() as u32).to_le_bytes(), **kind].as_flattened())?;
            out.write_all(bytes)?;
        }
        Ok(())
    }
}
