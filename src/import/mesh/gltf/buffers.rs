//! From a glTF file to its JSON, and from an accessor to its numbers. Every index and length is checked.

use super::{MeshReading, corrupt, items};
use crate::diagnostic::Checked;
use base64::Engine;
use foldhash::HashMap;
use serde_json::Value;
use std::{borrow::Cow, rc::Rc};

pub struct GltfDocument<'a> {
    pub json: Value,
    buffers: Vec<Rc<Cow<'a, [u8]>>>,
}

/// A list of scalars, vectors or matrices.
pub struct Accessor<'a> {
    pub count: usize,
    dense: Option<Elements<'a>>,
    /// The sorted indices of the elements that differ from the dense ones, and those elements.
    sparse: Option<[Elements<'a>; 2]>,
}

struct Elements<'a> {
    bytes: &'a [u8],
    count: usize,
    stride: usize,
    width: usize,
    size: usize,
    decode: fn(&[u8]) -> f64,
    /// The value that stands for 1.
    full: f64,
}

impl<'a> GltfDocument<'a> {
    pub fn open(reading: &mut MeshReading, bytes: &'a [u8]) -> Checked<Self> {
        let (json, binary) = parse(bytes)?;
        super::extensions::check_required(&json)?;
        let (mut buffers, mut by_uri) = (Vec::new(), HashMap::default());
        for uri in items(&json["buffers"]).iter().map(|buffer| buffer["uri"].as_str()) {
            let bytes = match uri {
                _ if by_uri.contains_key(&uri) => Cow::default(),
                None => binary.into(),
                Some(uri) if uri.starts_with("data:") => embedded(uri)?.into(),
                Some(uri) => {
                    let path = reading.companion(uri);
                    let unreadable = |error| corrupt(format!("cannot read {}: {error}", path.display()));
                    reading.files.bytes(&path).map_err(unreadable)?.into()
                }
            };
            buffers.push(by_uri.entry(uri).or_insert(Rc::new(bytes)).clone());
        }
        Ok(Self { json, buffers })
    }

    /// An entry of one of the top-level lists.
    pub fn item(&self, list: &str, index: &Value) -> Checked<&Value> {
        let item = index.as_u64().and_then(|index| self.json[list].get(index as usize));
        item.ok_or_else(|| corrupt(format!("`{list}` has no entry {index:.20}")))
    }

    pub fn view(&self, index: &Value) -> Checked<&[u8]> {
        let view = self.item("bufferViews", index)?;
        let bytes =
            self.buffers.get(whole(&view["buffer"])).and_then(|buffer| buffer.get(whole(&view["byteOffset"])..));
        bytes.and_then(|bytes| bytes.get(..whole(&view["byteLength"]))).ok_or_else(cut_short)
    }

    pub fn accessor(&self, index: &Value) -> Checked<Accessor<'_>> {
        let accessor = self.zero_filled_accessor(index)?;
        let Accessor { count, dense, sparse } = &accessor;
        // With no bytes behind it, nothing would hold its count to the size of the file.
        if dense.is_none() && sparse.as_ref().is_none_or(|[indices, _]| indices.count < count / 16) {
            return Err(corrupt(format!("accessor {index} has no data")));
        }
        Ok(accessor)
    }

    /// One that may have few bytes or none, as a morph target does. Its count must not drive a loop.
    pub fn zero_filled_accessor(&self, index: &Value) -> Checked<Accessor<'_>> {
        let accessor = self.item("accessors", index)?;
        let (count, sparse) = (whole(&accessor["count"]), &accessor["sparse"]);
        let changed = |part: &Value, kind| self.elements(part, kind, whole(&sparse["count"]));
        let sparse = match (sparse.get("indices"), sparse.get("values")) {
            (Some(indices), Some(values)) => Some([changed(indices, indices)?, changed(values, accessor)?]),
            _ => None,
        };
        let dense = accessor.get("bufferView").map(|_| self.elements(accessor, accessor, count)).transpose()?;
        Ok(Accessor { count, dense, sparse })
    }

    /// `location` says where they are, and `kind` what they are.
    fn elements(&self, location: &Value, kind: &Value, count: usize) -> Checked<Elements<'_>> {
        let (size, full, decode): (_, _, fn(&[u8]) -> f64) = match whole(&kind["componentType"]) {
            5120 => (1, 127.0, |bytes| f64::from(bytes[0] as i8)),
            5121 => (1, 255.0, |bytes| f64::from(bytes[0])),
            5122 => (2, 32767.0, |bytes| f64::from(i16::from_le_bytes(bytes.as_chunks().0[0]))),
            5123 => (2, 65535.0, |bytes| f64::from(u16::from_le_bytes(bytes.as_chunks().0[0]))),
            5125 => (4, 1.0, |bytes| f64::from(u32::from_le_bytes(bytes.as_chunks().0[0]))),
            5126 => (4, 1.0, |bytes| f64::from(f32::from_le_bytes(bytes.as_chunks().0[0]))),
            other => return Err(corrupt(format!("there is no component type {other}"))),
        };
        let widths = [("VEC2", 2), ("VEC3", 3), ("VEC4", 4), ("MAT4", 16)];
        let width = widths.iter().find(|(name, _)| kind["type"] == *name).map_or(1, |&(_, width)| width);
        let stride = whole(&self.item("bufferViews", &location["bufferView"])?["byteStride"]).max(width * size);
        let bytes = self.view(&location["bufferView"])?.get(whole(&location["byteOffset"])..).ok_or_else(cut_short)?;
        if count > 0 && (count - 1).saturating_mul(stride).saturating_add(width * size) > bytes.len() {
            return Err(cut_short());
        }
        let full = if kind["normalized"] == true { full } else { 1.0 };
        Ok(Elements { bytes, count, stride, width, size, decode, full })
    }
}

impl Accessor<'_> {
    /// The first `N` components of an element.
    pub fn get<const N: usize>(&self, index: usize) -> Checked<[f64; N]> {
        if index >= self.count {
            return Err(corrupt(format!("there is no vertex {index} among {}", self.count)));
        }
        let changed = self.sparse.as_ref().and_then(|[indices, values]| Some((values, indices.search(index)?)));
        match changed.or(self.dense.as_ref().map(|dense| (dense, index))) {
            Some((elements, _)) if elements.width < N => Err(corrupt("one of its accessors is of the wrong type")),
            Some((elements, at)) => Ok(std::array::from_fn(|component| elements.component(at, component))),
            None => Ok([0.0; N]),
        }
    }
}

impl Elements<'_> {
    fn component(&self, at: usize, component: usize) -> f64 {
        (self.decode)(&self.bytes[at * self.stride + component * self.size..]) / self.full
    }

    /// Binary search among these elements, which are sorted.
    fn search(&self, wanted: usize) -> Option<usize> {
        let (mut low, mut high) = (0, self.count);
        while low < high {
            let middle = low.midpoint(high);
            match (self.component(middle, 0) as usize).cmp(&wanted) {
                std::cmp::Ordering::Less => low = middle + 1,
                std::cmp::Ordering::Equal => return Some(middle),
                std::cmp::Ordering::Greater => high = middle,
            }
        }
        None
    }
}

/// A file's JSON, and its binary chunk if it is GLB.
pub fn parse(bytes: &[u8]) -> Checked<(Value, &[u8])> {
    let (text, binary) = if bytes.starts_with(b"glTF") { chunks(bytes)? } else { (bytes, &[][..]) };
    let json: Value = serde_json::from_str(encoding_rs::UTF_8.decode(text).0.trim_end_matches('\0'))
        .map_err(|error| corrupt(format!("its JSON is not well-formed: {error}")))?;
    if !json["asset"]["version"].as_str().is_some_and(|version| version.starts_with('2')) {
        return Err(corrupt("it is not glTF 2"));
    }
    Ok((json, binary))
}

/// The JSON of a GLB file, and its binary chunk.
fn chunks(bytes: &[u8]) -> Checked<(&[u8], &[u8])> {
    fn chunk(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
        bytes.get(8..)?.split_at_checked(u32::from_le_bytes(*bytes.first_chunk()?) as usize)
    }
    let (json, rest) = bytes.get(12..).and_then(chunk).ok_or_else(cut_short)?;
    Ok((json, chunk(rest).unwrap_or_default().0))
}

/// The bytes of a `data:` address.
pub fn embedded(uri: &str) -> Checked<Vec<u8>> {
    let digits = uri.split_once(',').unwrap_or_default().1.trim_end_matches('=');
    let bytes = base64::prelude::BASE64_STANDARD_NO_PAD.decode(digits);
    bytes.map_err(|error| corrupt(format!("its embedded data is not base64: {error}")))
}

fn whole(value: &Value) -> usize {
    value.as_f64().map_or(0, |number| number as usize)
}

fn cut_short() -> crate::Diagnostic {
    corrupt("it is cut short: its data ends before it should")
}
