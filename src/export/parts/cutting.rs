//! SVG and DXF files for a cutter, in millimetres.

use crate::export::stamp;
use crate::geometry::fabrication::{Bend, CutPath};
use crate::geometry::{Bounds, Point, Vector};
use nalgebra::Point2;
use std::f64::consts::FRAC_PI_2;
use std::io::{self, Write};

/// Around the paths in an SVG, in millimetres.
const MARGIN: f64 = 1.0;

/// To a nanometre.
fn exact(value: f64) -> f64 {
    (value * 1e6).round() / 1e6 + 0.0
}

/// Red hairlines with no fill, which is what most cutters take for a cut.
pub fn svg(paths: &[CutPath], out: &mut dyn Write) -> io::Result<()> {
    let Bounds { low, high } = bounds(paths);
    // Y runs down the page.
    let place = |at: Point2<f64>| [at.x - low.x + MARGIN, high.y - at.y + MARGIN].map(exact);
    let [width, height] = [high.x - low.x, high.y - low.y].map(|side| ((side + 2.0 * MARGIN) * 100.0).round() / 100.0);
    writeln!(out, "<?xml version=\"1.0\"?>\n<!--{}-->", stamp::BLANK)?;
    writeln!(
        out,
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}mm" height="{height}mm" viewBox="0 0 {width} {height}">"#
    )?;
    writeln!(out, r##" <g fill="none" stroke="#ff0000" stroke-width="0.1">"##)?;
    for path in paths {
        match *path {
            CutPath::Circle { centre, radius } => {
                let [x, y] = place(centre);
                writeln!(out, r#"  <circle cx="{x}" cy="{y}" r="{}"/>"#, exact(radius))?;
            }
            CutPath::Bends(ref bends) => {
                let [x, y] = place(bends[0].from);
                write!(out, r#"  <path d="M{x},{y}"#)?;
                for bend in bends {
                    // SVG finds an arc's centre from its ends and its radius, which is unsteady near a half turn.
                    let pieces = (bend.sweep.abs() / FRAC_PI_2 - 1e-3).ceil().max(1.0);
                    for [x, y] in (1..=pieces as u8).map(|piece| place(bend.point(f64::from(piece) / pieces))) {
                        match exact(bend.radius()) {
                            _ if bend.sweep == 0.0 => write!(out, " L{x},{y}"),
                            radius => write!(out, " A{radius},{radius} 0 0 {} {x},{y}", u8::from(bend.sweep < 0.0)),
                        }?;
                    }
                }
                writeln!(out, r#" Z"/>"#)?;
            }
        }
    }
    writeln!(out, " </g>\n</svg>")
}

/// Release 12, which every program reads.
pub fn dxf(paths: &[CutPath], out: &mut dyn Write) -> io::Result<()> {
    let mut put = |groups: &[(u16, &dyn std::fmt::Display)]| {
        groups.iter().try_for_each(|(code, value)| writeln!(out, "{code:>3}\n{value}"))
    };
    put(&[(999, &stamp::BLANK), (0, &"SECTION"), (2, &"HEADER"), (9, &"$ACADVER"), (1, &"AC1009")])?;
    // Both say millimetres.
    put(&[(9, &"$INSUNITS"), (70, &4), (9, &"$MEASUREMENT"), (70, &1)])?;
    put(&[(0, &"ENDSEC"), (0, &"SECTION"), (2, &"ENTITIES")])?;
    for path in paths {
        match *path {
            CutPath::Circle { centre, radius } => {
                put(&[
                    (0, &"CIRCLE"),
                    (8, &0),
                    (10, &exact(centre.x)),
                    (20, &exact(centre.y)),
                    (30, &0),
                    (40, &exact(radius)),
                ])?;
            }
            CutPath::Bends(ref bends) => {
                // Vertices follow, and it is closed.
                put(&[(0, &"POLYLINE"), (8, &0), (66, &1), (10, &0), (20, &0), (30, &0), (70, &1)])?;
                for Bend { from, sweep, .. } in bends {
                    let bulge = ((sweep / 4.0).tan() * 1e9).round() / 1e9 + 0.0;
                    put(&[
                        (0, &"VERTEX"),
                        (8, &0),
                        (10, &exact(from.x)),
                        (20, &exact(from.y)),
                        (30, &0),
                        (42, &bulge),
                    ])?;
                }
                put(&[(0, &"SEQEND"), (8, &0)])?;
            }
        }
    }
    put(&[(0, &"ENDSEC"), (0, &"EOF")])
}

/// The box round them. Only an arc can reach past its ends, where it runs along an axis.
pub fn bounds(paths: &[CutPath]) -> Bounds {
    let lifted = |at: Point2<f64>| Point::new(at.x, at.y, 0.0);
    let of_bend = |bend: &Bend| {
        let (chord, bend) = (bend.to - bend.from, *bend);
        let start = chord.y.atan2(chord.x) - bend.sweep / 2.0;
        let fractions = (-8..=8).map(move |quarter| (f64::from(quarter) * FRAC_PI_2 - start) / bend.sweep);
        fractions
            .filter(|fraction| (0.0..1.0).contains(fraction))
            .chain([0.0])
            .map(move |fraction| lifted(bend.point(fraction)))
    };
    let of_path = |path: &CutPath| match *path {
        CutPath::Circle { centre, radius } => {
            Bounds::of([-radius, radius].map(|by| lifted(centre) + Vector::new(by, by, 0.0)))
        }
        CutPath::Bends(ref bends) => Bounds::of(bends.iter().flat_map(of_bend)),
    };
    paths.iter().map(of_path).fold(Bounds::EMPTY, Bounds::union)
}
