//! Writes SVG: display lists, and paths in named groups. Text stays text, and clips are not kept.

use super::display_list::{DisplayList, Figure, Paint, Stroke};
use super::rect::Rect;
use crate::appearance::Color;
use crate::geometry::polyline::Polyline;
use foldhash::HashMap;
use quick_xml::events::{BytesDecl, BytesEnd, BytesStart, BytesText, Event};
use std::io::{self, Write};

/// The width of a character of the built-in face, and of most fixed-width ones, in ems.
const ADVANCE: f64 = 0.602;

pub fn write_svg(list: &DisplayList, mut out: impl Write) -> io::Result<()> {
    let mut svg = SvgWriter::new(&mut out, list.bounds(), None)?;
    svg.figures(list)?;
    svg.finish()
}

pub struct SvgWriter<'a> {
    xml: quick_xml::Writer<&'a mut dyn Write>,
    /// The id of the group that is open, which those within it begin with.
    outer: String,
    /// How often each id has been wanted.
    ids: HashMap<String, usize>,
}

impl<'a> SvgWriter<'a> {
    /// `millimetres` is the size of a pixel on paper, if it has one.
    pub fn new(out: &'a mut dyn Write, bounds: Rect, millimetres: Option<f64>) -> io::Result<Self> {
        let mut xml = quick_xml::Writer::new_with_indent(out, ' ', 1);
        let sides = [bounds.width(), bounds.height()];
        let [width, height] =
            sides.map(|side| millimetres.map_or(brief(side), |pixel| format!("{:.4}mm", side * pixel)));
        let root = [
            ("xmlns", "http://www.w3.org/2000/svg"),
            ("xmlns:inkscape", "http://www.inkscape.org/namespaces/inkscape"),
            ("width", &width),
            ("height", &height),
            ("viewBox", &format!("0 0 {} {}", brief(sides[0]), brief(sides[1]))),
            ("font-family", "Hack, 'DejaVu Sans Mono', Menlo, Consolas, monospace"),
            ("stroke-linecap", "round"),
            ("stroke-linejoin", "round"),
        ];
        xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
        xml.write_event(Event::Start(BytesStart::new("svg").with_attributes(root)))?;
        Ok(Self { xml, outer: String::new(), ids: HashMap::default() })
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.xml.write_event(Event::End(BytesEnd::new("svg")))?;
        writeln!(self.xml.get_mut())
    }

    pub fn title(&mut self, title: &str) -> io::Result<()> {
        self.xml.create_element("title").write_text_content(BytesText::new(&printable(title))).map(drop)
    }

    pub fn figures(&mut self, list: &DisplayList) -> io::Result<()> {
        for (figure, Paint(color, opacity), _) in &list.figures {
            let (tag, paints, mut attributes) = element(figure);
            attributes.push((paints, color.to_string()));
            attributes.extend((*opacity < 1.0).then(|| ("opacity", brief(f64::from(*opacity)))));
            let attributes = attributes.iter().map(|(name, value)| (*name, value.as_str()));
            let element = self.xml.create_element(tag).with_attributes(attributes);
            match figure {
                Figure::Text { text, .. } => element.write_text_content(BytesText::new(&printable(text))),
                _ => element.write_empty(),
            }?;
        }
        Ok(())
    }

    /// A group that Inkscape takes for a layer.
    pub fn layer(&mut self, name: &str, content: impl FnOnce(&mut Self) -> io::Result<()>) -> io::Result<()> {
        self.within(name, &[("inkscape:groupmode", "layer".into())], content)
    }

    pub fn group(
        &mut self,
        name: &str,
        opacity: f32,
        content: impl FnOnce(&mut Self) -> io::Result<()>,
    ) -> io::Result<()> {
        self.within(name, (opacity < 1.0).then(|| ("opacity", brief(opacity.into()))).as_slice(), content)
    }

    /// A group of paths.
    pub fn strokes(
        &mut self,
        name: &str,
        paths: &[Polyline],
        Stroke { color, width, dashes }: Stroke,
    ) -> io::Result<()> {
        let mut attributes =
            vec![("fill", "none".into()), ("stroke", color.to_string()), ("stroke-width", brief(width))];
        attributes.extend(dashes.map(|pattern| ("stroke-dasharray", pattern.map(brief).join(" "))));
        self.within(name, &attributes, |svg| paths.iter().try_for_each(|path| svg.path(&[("d", &path_data(path))])))
    }

    /// What lies within an odd number of rings.
    pub fn area(&mut self, rings: &[Polyline], color: Color) -> io::Result<()> {
        let data: String = rings.iter().map(path_data).collect();
        self.path(&[("fill", &color.to_string()), ("fill-rule", "evenodd"), ("d", &data)])
    }

    fn path(&mut self, attributes: &[(&str, &str)]) -> io::Result<()> {
        self.xml.create_element("path").with_attributes(attributes.iter().copied()).write_empty().map(drop)
    }

    fn within(
        &mut self,
        name: &str,
        attributes: &[(&str, String)],
        content: impl FnOnce(&mut Self) -> io::Result<()>,
    ) -> io::Result<()> {
        let id = self.new_id(name);
        let mut start = BytesStart::new("g").with_attributes([("id", &*id), ("inkscape:label", &printable(name))]);
        start.extend_attributes(attributes.iter().map(|(name, value)| (*name, value.as_str())));
        self.xml.write_event(Event::Start(start))?;
        let outer = std::mem::replace(&mut self.outer, id + "-");
        content(self)?;
        self.outer = outer;
        self.xml.write_event(Event::End(BytesEnd::new("g")))
    }

    /// Such as `lines-boom`. A name keeps no `-` of its own, so that the number of a second one cannot be mistaken.
    fn new_id(&mut self, name: &str) -> String {
        let id = self.outer.clone() + &name.replace(|c: char| !(c.is_ascii_alphanumeric() || c == '.'), "_");
        let count = self.ids.entry(id.clone()).or_default();
        *count += 1;
        if *count > 1 { format!("{id}-{count}") } else { id }
    }
}

/// The text, with a space for each character that XML cannot hold.
fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ")
}

fn path_data(path: &Polyline) -> String {
    let is_closed = path.len() > 2 && path.first() == path.last();
    let points = path[..path.len() - usize::from(is_closed)]
        .iter()
        .map(|point| format!("{},{}", brief(point.x), brief(point.y)));
    format!("M{}{}", Vec::from_iter(points).join(" "), if is_closed { "Z" } else { "" })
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
