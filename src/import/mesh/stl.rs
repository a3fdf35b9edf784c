//! STL, binary or text. The header does not tell which: many binary files start with `solid` too.

use super::weld::{Corner, check_triangles};
use super::{MeshReading, corrupt};
use crate::diagnostic::{Checked, Span, count};
use crate::geometry::Point;
use crate::import::{files, xml};

const HEADER: usize = 80;
const RECORD: usize = 50;

pub fn read(reading: &mut MeshReading, bytes: &[u8]) -> Checked<()> {
    let binary = bytes.get(HEADER..).and_then(<[u8]>::split_first_chunk);
    let binary = binary.map(|(stated, records)| (u32::from_le_bytes(*stated) as usize, records));
    let start = encoding_rs::UTF_8.decode(&bytes[..bytes.len().min(1024)]).0.to_ascii_lowercase();
    // Text in the place of the count would promise far more triangles than a file can hold.
    let is_whole = binary.is_some_and(|(stated, records)| stated <= records.len() / RECORD);
    if !is_whole && start.trim_start().starts_with("solid") && (!start.contains('\0') || start.contains("vertex")) {
        return read_text(reading, files::decode(reading.path, bytes, None).span());
    }
    let (stated, records) = binary.ok_or_else(|| corrupt("it is cut short, or is not STL"))?;
    let held = records.len() / RECORD;
    if !is_whole {
        return Err(corrupt(format!("it is cut short: it promises {}, and holds {held}", count(stated, "triangle"))));
    }
    if let spare @ 1.. = records.len() - stated * RECORD {
        let path = reading.path.display();
        reading.warnings.push(format!("{path} has {} after its last triangle", count(spare, "spare byte")));
    }
    check_triangles(stated)?;
    reading.welder.reserve(stated);
    records.as_chunks::<RECORD>().0[..stated].iter().try_for_each(|record| {
        let coordinate = |at: usize| f64::from(f32::from_le_bytes(record.as_chunks().0[at]));
        // The normal comes first, and is often wrong.
        let corner = |at: usize| Point::new(coordinate(at), coordinate(at + 1), coordinate(at + 2)).into();
        reading.welder.face(&[corner(3), corner(6), corner(9)])
    })
}

/// Whether a file is meant to have no faces, as CAD exporters write for a link that is only a frame. SolidWorks stops
/// after the header.
pub fn is_blank(bytes: &[u8]) -> bool {
    let text = encoding_rs::UTF_8.decode(bytes).0.to_ascii_lowercase();
    let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    let is_bare = lines.clone().all(|line| line.starts_with("solid") || line.starts_with("endsolid"));
    let is_closed = lines.next_back().is_some_and(|line| line.contains("endsolid"));
    bytes.get(HEADER..) == Some(&[0; 4]) || (is_bare && (is_closed || bytes.len() == HEADER))
}

fn read_text(reading: &mut MeshReading, file: Span) -> Checked<()> {
    let mut corners: Vec<Corner> = Vec::new();
    let mut words = file.text.split_ascii_whitespace();
    let (mut is_open, mut in_facet) = (false, false);
    while let Some(word) = words.next() {
        let is = |keyword: &str| word.eq_ignore_ascii_case(keyword);
        if in_facet && is("vertex") {
            let mut coordinate = || {
                let written = words.next().ok_or_else(|| file.narrow(word).error("it is cut short"))?;
                xml::number(written).map_err(|fault| fault.at(&file.narrow(written).location()))
            };
            corners.push(Point::new(coordinate()?, coordinate()?, coordinate()?).into());
        } else if is("facet") {
            (is_open, in_facet) = (true, true);
        } else if is("endloop") || is("endfacet") {
            if let 1 | 2 = corners.len() {
                return Err(file.narrow(word).error("this facet has fewer than 3 corners"));
            }
            reading.welder.face(&corners)?;
            corners.clear();
            in_facet = !is("endfacet");
        } else if is("end") || word.get(..8).is_some_and(|start| start.eq_ignore_ascii_case("endsolid")) {
            is_open = false;
        }
    }
    if is_open || !corners.is_empty() { Err(corrupt("it is cut short: it has no `endsolid`")) } else { Ok(()) }
}
