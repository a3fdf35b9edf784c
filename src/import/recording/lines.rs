//! The lines of a file or a stream, decoded as they come.

use crate::limits::RECORDING_LINE_MIB;
use std::collections::VecDeque;
use std::io::{self, Read};

/// What an attempt to read has given.
#[derive(Clone, Copy, PartialEq)]
pub enum Arrival {
    Ready,
    /// Nothing whole has come yet.
    Pending,
    Ended,
}

pub struct LineReader<'a> {
    input: Box<dyn Read + 'a>,
    decoder: encoding_rs::Decoder,
    bytes: Vec<u8>,
    /// What has been decoded, and how much of that has been handed out.
    text: String,
    taken: usize,
    /// How much of the rest is known to hold no line end.
    searched: usize,
    /// Whether the last line ended in `\r`, to which a `\n` would belong.
    is_after_return: bool,
    has_ended: bool,
    /// Lines that were read too soon, and come again.
    put_back: VecDeque<String>,
    /// That of the last line, counted from 1.
    pub number: usize,
}

impl<'a> LineReader<'a> {
    pub fn new(input: Box<dyn Read + 'a>) -> Self {
        Self {
            input,
            decoder: encoding_rs::UTF_8.new_decoder(),
            bytes: vec![0; 1 << 16],
            text: String::new(),
            taken: 0,
            searched: 0,
            is_after_return: false,
            has_ended: false,
            put_back: VecDeque::new(),
            number: 0,
        }
    }

    /// Adds the next line to `line`. After an error, the input has ended.
    pub fn read(&mut self, line: &mut String, may_wait: bool) -> io::Result<Arrival> {
        if let Some(again) = self.put_back.pop_front() {
            line.push_str(&again);
            self.number += 1;
            return Ok(Arrival::Ready);
        }
        loop {
            if self.taken < self.text.len() && std::mem::take(&mut self.is_after_return) {
                self.taken += usize::from(self.text[self.taken..].starts_with('\n'));
            }
            let rest = &self.text.as_bytes()[self.taken..];
            let end = rest[self.searched..].iter().position(|byte| matches!(byte, b'\n' | b'\r'));
            let length = end.map_or(rest.len(), |end| self.searched + end);
            if line.len() + length > RECORDING_LINE_MIB.most << 20 {
                let fault = format!("line {} is longer than {RECORDING_LINE_MIB}", self.number + 1);
                return Err(self.fail(io::Error::other(fault)));
            }
            if end.is_some() || (self.has_ended && length > 0) {
                line.push_str(&self.text[self.taken..][..length]);
                self.is_after_return = rest.get(length) == Some(&b'\r');
                self.taken += length + usize::from(end.is_some());
                (self.searched, self.number) = (0, self.number + 1);
                return Ok(Arrival::Ready);
            }
            self.searched = length;
            if self.has_ended || !may_wait {
                return Ok(if self.has_ended { Arrival::Ended } else { Arrival::Pending });
            }
            self.fill().map_err(|error| self.fail(error))?;
        }
    }

    /// Has the last line read again.
    pub fn put_back(&mut self, line: String) {
        self.put_back.push_front(line);
        self.number -= 1;
    }

    fn fill(&mut self) -> io::Result<()> {
        let count = match self.input.read(&mut self.bytes) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => return Ok(()),
            count => count?,
        };
        self.has_ended = count == 0;
        self.text.drain(..std::mem::take(&mut self.taken));
        self.text.reserve(self.decoder.max_utf8_buffer_length(count).unwrap_or_default());
        // With that much room, it decodes all of them.
        let _ = self.decoder.decode_to_string(&self.bytes[..count], &mut self.text, self.has_ended);
        Ok(())
    }

    fn fail(&mut self, error: io::Error) -> io::Error {
        (self.taken, self.searched, self.has_ended) = (self.text.len(), 0, true);
        error
    }
}
