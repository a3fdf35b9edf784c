//! An XML file that starts with a stamp.

use super::{job::Job, stamp};
use quick_xml::events::{BytesComment, BytesDecl, BytesEnd, BytesStart, BytesText, Event};
use std::io::{self, Write};

pub const NO_ATTRIBUTES: &[(&str, &str)] = &[];

pub struct XmlWriter(quick_xml::Writer<Vec<u8>>);

impl XmlWriter {
    pub fn new() -> io::Result<Self> {
        let mut writer = quick_xml::Writer::new_with_indent(Vec::new(), ' ', 2);
        writer.write_event(Event::Decl(BytesDecl::new("1.0", None, None)))?;
        writer.write_event(Event::Comment(BytesComment::new(stamp::BLANK).expect("it holds no `--`")))?;
        Ok(Self(writer))
    }

    pub fn open(&mut self, name: &str, attributes: &[(&str, impl AsRef<str>)]) -> io::Result<()> {
        self.0.write_event(Event::Start(tag(name, attributes)?))
    }

    pub fn close(&mut self, name: &str) -> io::Result<()> {
        self.0.write_event(Event::End(BytesEnd::new(name)))
    }

    pub fn empty(&mut self, name: &str, attributes: &[(&str, impl AsRef<str>)]) -> io::Result<()> {
        self.0.write_event(Event::Empty(tag(name, attributes)?))
    }

    pub fn text(&mut self, text: &str) -> io::Result<()> {
        if text.is_empty() { Ok(()) } else { self.0.write_event(Event::Text(BytesText::new(allowed(text)?))) }
    }

    /// Writes it as the job's output.
    pub fn finish(self, job: &mut Job) -> io::Result<()> {
        job.stamped_file(job.path, |out| out.write_all(&self.0.into_inner()).and_then(|()| writeln!(out)))
    }
}

fn tag<'a>(name: &'a str, attributes: &[(&str, impl AsRef<str>)]) -> io::Result<BytesStart<'a>> {
    let attributes = attributes.iter().map(|(key, text)| Ok((*key, allowed(text.as_ref())?)));
    Ok(BytesStart::new(name).with_attributes(attributes.collect::<io::Result<Vec<_>>>()?))
}

fn allowed(text: &str) -> io::Result<&str> {
    let is_forbidden = |c: char| c < ' ' && !matches!(c, '\t' | '\n' | '\r');
    match text.contains(is_forbidden) {
        true => Err(io::Error::other(format!("XML cannot hold the control character in {text:?}"))),
        false => Ok(text),
    }
}
