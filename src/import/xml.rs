//! XML as a tree that remembers its lines. It is as forgiving as the parser in ROS: name spaces are not checked, and
//! a declaration may stand anywhere.

use crate::diagnostic::{Checked, Diagnostic, Location, Span, count};
use crate::limits::{XML_DEPTH, XML_ELEMENTS};
use quick_xml::events::{BytesStart, Event, attributes::AttrError, attributes::Attributes};
use quick_xml::{Reader, escape::unescape};

#[derive(Clone)]
pub struct Element {
    /// With its prefix, if it has one.
    pub name: String,
    pub attributes: Vec<Attribute>,
    pub children: Vec<Element>,
    pub text: String,
    /// How many bytes of its parent's text come before it.
    pub text_offset: usize,
    pub location: Location,
}

#[derive(Clone)]
pub struct Attribute {
    pub name: String,
    pub value: String,
    pub location: Location,
}

impl Element {
    pub fn new(name: String, location: Location) -> Self {
        Self { name, attributes: Vec::new(), children: Vec::new(), text: String::new(), text_offset: 0, location }
    }

    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| attribute.name == name)
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.attribute(name).map(|attribute| attribute.value.as_str())
    }

    pub fn required(&self, name: &str) -> Checked<&Attribute> {
        self.attribute(name).ok_or_else(|| self.location.error(format!("this <{}> has no `{name}`", self.name)))
    }

    /// The children with this name.
    pub fn all<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Self> + Clone {
        self.children.iter().filter(move |child| child.name == name)
    }

    /// The first child with this name.
    pub fn child(&self, name: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.name == name)
    }

    pub fn required_child(&self, name: &str) -> Checked<&Self> {
        self.child(name).ok_or_else(|| self.location.error(format!("this <{}> has no <{name}>", self.name)))
    }

    /// Itself and all that it holds, in the file's order.
    pub fn descendants(&self) -> impl Iterator<Item = &Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || pending.pop().inspect(|element| pending.extend(element.children.iter().rev())))
    }

    /// The first element with this name, at any depth.
    pub fn find(&self, name: &str) -> Option<&Self> {
        self.descendants().find(|element| element.name == name)
    }
}

impl Attribute {
    /// Exactly `N` numbers.
    pub fn numbers<const N: usize>(&self) -> Checked<[f64; N]> {
        numbers(&self.value, &self.location)?.try_into().map_err(|_| {
            let (name, found) = (&self.name, excerpt(&self.value));
            self.location.error(format!("`{name}` takes {}, found `{found}`", count(N, "number")))
        })
    }
}

/// The tag of a document's root, without parsing the rest.
pub fn root_name(text: &str) -> Option<&str> {
    let mut reader = Reader::from_str(text);
    loop {
        let start = reader.buffer_position() as usize + 1;
        match reader.read_event().ok()? {
            Event::Start(tag) | Event::Empty(tag) => return text.get(start..start + tag.name().0.len()),
            Event::Eof => return None,
            _ => {}
        }
    }
}

/// The root element of a document.
pub fn parse(file: Span) -> Checked<Element> {
    let mut reader = Reader::from_str(file.text);
    reader.config_mut().allow_dangling_amp = true;
    reader.config_mut().check_end_names = false;
    let mut open = vec![Element::new(String::new(), file.slice(..0).location())];
    let mut elements = 0;
    loop {
        let start = file.floor_char_boundary(reader.buffer_position() as usize);
        let event = reader.read_event().map_err(|error| {
            let at = file.floor_char_boundary(reader.error_position() as usize);
            culprit(file.slice(at..), 0).error(format!("this is not well-formed XML: {error}"))
        })?;
        let written = file.slice(start..file.floor_char_boundary(reader.buffer_position() as usize));
        let (depth, innermost) = (open.len(), open.last_mut().expect("the document stays open"));
        match &event {
            Event::Start(_) if depth > XML_DEPTH.most => {
                return Err(written.error(format!("elements are nested deeper than {XML_DEPTH}")));
            }
            Event::Start(_) | Event::Empty(_) if elements == XML_ELEMENTS.most => {
                return Err(written.error(format!("this takes the file past {XML_ELEMENTS}")));
            }
            Event::Start(tag) => {
                let opened = element(tag, written, innermost.text.len())?;
                open.push(opened);
            }
            Event::Empty(tag) => innermost.children.push(element(tag, written, innermost.text.len())?),
            Event::End(tag) if depth == 1 || tag.name().0 != innermost.name => {
                let fault = written.error(format!("`{written}` does not close <{}>", innermost.name));
                return Err(fault.also(&innermost.location, "this is still open"));
            }
            Event::End(_) => {
                let mut closed = open.remove(depth - 1);
                closed.children.shrink_to_fit();
                open[depth - 2].children.push(closed);
            }
            Event::Text(_) if innermost.text.is_empty() && written.trim_start().is_empty() => {}
            Event::Text(_) => innermost.text.push_str(&written),
            Event::GeneralRef(_) => innermost.text.push_str(&unescape(&written).unwrap_or_default()),
            // xacro must not expand it, and to xacro `$${` is a plain `${`.
            Event::CData(text) => innermost.text.push_str(&text.replace("${", "$${").replace("$(", "$$(")),
            Event::Eof if depth > 1 => {
                let fault = innermost.location.error(format!("<{}> is never closed", innermost.name));
                return Err(fault.hint("the file may be cut short"));
            }
            Event::Eof => return only_root(std::mem::take(&mut innermost.children), file),
            Event::Comment(_) | Event::Decl(_) | Event::PI(_) | Event::DocType(_) => {}
        }
        elements += usize::from(matches!(event, Event::Start(_) | Event::Empty(_)));
    }
}

fn only_root(mut roots: Vec<Element>, file: Span) -> Checked<Element> {
    if let [first, second, ..] = &roots[..] {
        return Err(second.location.error(format!("<{}> stands after the end of <{}>", second.name, first.name)));
    }
    let problem = if file.trim().is_empty() { "the file is empty" } else { "the file holds no XML element" };
    roots.pop().ok_or_else(|| file.slice(..0).error(problem))
}

fn element(tag: &BytesStart, written: Span, text_offset: usize) -> Checked<Element> {
    // The same text again, but borrowed from the file, so that each piece has a location.
    let inside = written.slice(1..=tag.len());
    let name = inside.slice(..tag.name().0.len());
    if name.contains('\0') {
        return Err(Diagnostic::error(format!("{} is not UTF-8 text", name.location().path().display()))
            .hint("save the file as UTF-8"));
    }
    let mut element = Element { text_offset, ..Element::new(name.text.to_owned(), name.location()) };
    for attribute in Attributes::new(inside.text, name.len()) {
        let attribute = attribute.map_err(|error| bad_attribute(&error, inside))?;
        let std::borrow::Cow::Borrowed(value) = attribute.value else { unreachable!("nothing is decoded yet") };
        let written = inside.narrow(value);
        // ROS takes a bare `&` as itself.
        let value = value.replace(['\n', '\t'], " ");
        let value = unescape(&value).map_or_else(|_| value.clone(), Into::into);
        element.attributes.push(Attribute { name: attribute.key.0.to_owned(), value, location: written.location() });
    }
    element.attributes.shrink_to_fit();
    Ok(element)
}

fn bad_attribute(error: &AttrError, tag: Span) -> Diagnostic {
    let (at, problem) = match *error {
        AttrError::Duplicated(at, _) => (at, "this attribute is given twice"),
        AttrError::ExpectedName(at)
        | AttrError::ExpectedEq(at)
        | AttrError::ExpectedValue(at)
        | AttrError::UnquotedValue(at)
        | AttrError::ExpectedQuote(at, _) => (at, "an attribute is written name=\"value\", in straight quotes"),
    };
    culprit(tag, tag.floor_char_boundary(at)).error(problem)
}

/// The word at which parsing failed. A curly quote comes first, since the parser trips only some way past one.
fn culprit(tag: Span, at: usize) -> Span {
    let written = tag.split('>').next().unwrap_or_default();
    let rest = tag.slice(written.find(['“', '”', '„', '‘', '’']).unwrap_or(at)..);
    rest.slice(..rest.find([' ', '\n', '\t']).unwrap_or(rest.len()))
}

/// Numbers that are separated by any white space.
pub fn numbers(text: &str, location: &Location) -> Checked<Vec<f64>> {
    text.split_whitespace().map(|word| number(word).map_err(|fault| fault.at(location))).collect()
}

/// A finite number.
pub fn number(word: &str) -> Checked<f64> {
    word.parse().ok().filter(|number: &f64| number.is_finite()).ok_or_else(|| {
        let fault = Diagnostic::error(format!("`{}` is not a finite number", excerpt(word)));
        match word {
            _ if word.contains('$') => fault.hint("this is xacro, which is expanded in a file named `.xacro`"),
            _ if word.contains(',') => fault.hint("numbers use a decimal point, and are separated by spaces"),
            _ => fault,
        }
    })
}

/// As much of a text as a message should quote.
pub fn excerpt(text: &str) -> &str {
    &text[..text.floor_char_boundary(200)]
}
