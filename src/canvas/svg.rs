//! Writes a display list as SVG. Text stays text, and clips are not kept.

use super::display_list::{DisplayList, Figure, Paint};
use quick_xml::events::{BytesDecl, BytesEnd, BytesStart, BytesText, Event};
use std::io::{self, Write};

/// The width of a character of the built-in face, and of most fixed-width ones, in ems.
const ADVANCE: f64 = 0.602;

pub fn write_svg(list: &DisplayList, out: impl Write) -> io::Result<()> {
    let mut xml = quick_xml::Writer::new_with_indent(out, ' ', 1);
    let [width, height] = [list.bounds().width(), list.bounds().height()].map(brief);
    let root = [
        ("xmlns", "http://www.w3.org/2000/svg"),
        ("width", &width),
        ("height", &height),
        ("viewBox", &format!("0 0 {width} {height}")),
        ("font-family", "Hack, 'DejaVu Sans Mono', Menlo, Consolas, monospace"),
        ("stroke-linecap", "round"),
        ("stroke-linejoin", "round"),
    ];
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    xml.write_event(Event::Start(BytesStart::new("svg").with_attributes(root)))?;
    for (figure, Paint(color, opacity), _) in &list.figures {
        let (tag, paints, mut attributes) = element(figure);
        attributes.push((paints, color.to_string()));
        attributes.extend((*opacity < 1.0).then(|| ("opacity", brief(f64::from(*opacity)))));
        let element =
            xml.create_element(tag).with_attributes(attributes.iter().map(|(name, value)| (*name, value.as_str())));
        match figure {
            Figure::Text { text, .. } => element.write_text_content(BytesText::new(text)),
            _ => element.write_empty(),
        }?;
    }
    xml.write_event(Event::End(BytesEnd::new("svg")))?;
    writeln!(xml.get_mut())
}

/// A figure's tag, the attribute that takes its colour, and its other attributes.
fn element(figure: &Figure) -> (&'static str, &'static str, Vec<(&'static str, String)>) {
    let numbers = |all: &[(&'static str, f64)]| Vec::from_iter(all.iter().map(|&(name, value)| (name, brief(value))));
    match *figure {
        Figure::Rect { rect, radius } => (
            "rect",
            "fill",
            numbers(&[
                ("x", rect.left),
                ("y", rect.top),
                ("width", rect.width()),
                ("height", rect.height()),
                ("rx", radius),
            ]),
        ),
        Figure::Line { from, to, width } if from == to => {
            ("circle", "fill", numbers(&[("cx", to.x), ("cy", to.y), ("r", width / 2.0)]))
        }
        Figure::Line { from, to, width } => (
            "line",
            "stroke",
            numbers(&[("x1", from.x), ("y1", from.y), ("x2", to.x), ("y2", to.y), ("stroke-width", width)]),
        ),
        Figure::Path { ref points, width } => {
            let points: Vec<_> = points.iter().map(|point| format!("{},{}", brief(point.x), brief(point.y))).collect();
            (
                "polyline",
                "stroke",
                vec![("points", points.join(" ")), ("fill", "none".into()), ("stroke-width", brief(width))],
            )
        }
        Figure::Text { font, origin, runs_up, .. } => {
            let mut attributes = numbers(&[("x", origin.x), ("y", origin.y), ("font-size", font.advance / ADVANCE)]);
            attributes.extend(runs_up.then(|| ("transform", format!("rotate(-90 {} {})", origin.x, origin.y))));
            ("text", "fill", attributes)
        }
    }
}

/// To a hundredth of a pixel.
fn brief(value: f64) -> String {
    ((value * 100.0).round() / 100.0 + 0.0).to_string()
}
