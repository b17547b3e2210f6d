//! Places in a file's text.

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::{Diagnostic, encoding};

/// The most bytes that an excerpt shows before a span, of it and after it. Without a bound, many
/// diagnostics on one enormous line would take quadratic time.
const REACH: usize = 200;
/// Characters are counted ahead of time at every multiple of this many bytes, for the same reason.
const STRIDE: usize = 1024;

/// The most bytes in a config or a list.
pub const LARGEST_TEXT: usize = 16 << 20;

struct Source {
    path: PathBuf,
    text: String,
    line_starts: Vec<usize>,
    /// The characters in each whole number of strides, from none up.
    counts: Vec<usize>,
}

impl Source {
    fn characters_before(&self, byte: usize) -> usize {
        let rest = &self.text.as_bytes()[byte - byte % STRIDE..byte];
        self.counts[byte / STRIDE] + characters(rest)
    }
}

/// How many characters start in a stretch of UTF-8.
fn characters(bytes: &[u8]) -> usize {
    let is_first_byte = |byte: &&u8| **byte & 0xC0 != 0x80;
    bytes.iter().filter(is_first_byte).count()
}

/// A stretch of one file's text. It keeps that text alive, so it can always be quoted.
#[derive(Clone)]
pub struct Span {
    source: Arc<Source>,
    /// Spans are most of a config's memory, so these are kept small.
    start: u32,
    end: u32,
}

impl Span {
    /// Decodes a file and spans all of it.
    pub(crate) fn of_file(path: &Path, bytes: &[u8]) -> Result<Self, Diagnostic> {
        if bytes.len() > LARGEST_TEXT {
            let message = format!(
                "this file is larger than {} MB, which is the limit for text",
                LARGEST_TEXT >> 20
            );
            return Err(Diagnostic::file_error(path, message).with_help("split it into several"));
        }
        let text = encoding::decode(bytes).ok_or_else(|| {
            Diagnostic::file_error(path, "this file is not text")
                .with_help("save it as plain text, in UTF-8, UTF-16 or Windows-1252")
        })?;
        let after_breaks = text.match_indices('\n').map(|(at, _)| at + 1);
        let line_starts = std::iter::once(0).chain(after_breaks).collect();
        let totals = text.as_bytes().chunks(STRIDE).scan(0, |total, stride| {
            *total += characters(stride);
            Some(*total)
        });
        let counts = std::iter::once(0).chain(totals).collect();
        let end = text.len() as u32;
        let path = path.to_owned();
        let source = Arc::new(Source {
            path,
            text,
            line_starts,
            counts,
        });
        Ok(Self {
            source,
            start: 0,
            end,
        })
    }

    /// All of its file.
    pub(crate) fn whole(&self) -> Self {
        self.at(0..self.source.text.len())
    }

    /// The same for the spans of one reading of one file, and for no others that are alive.
    pub(crate) fn file_identity(&self) -> usize {
        Arc::as_ptr(&self.source).addr()
    }

    /// The file, as it was named when read.
    pub fn path(&self) -> &Path {
        &self.source.path
    }

    /// The line on which the span starts, counted from 1.
    pub fn line(&self) -> usize {
        let starts = &self.source.line_starts;
        starts.partition_point(|&start| start <= self.range().start)
    }

    /// The character of that line at which the span starts, counted from 1.
    pub fn column(&self) -> usize {
        let before = |byte| self.source.characters_before(byte);
        before(self.range().start) - before(self.line_start()) + 1
    }

    pub(crate) fn text(&self) -> &str {
        &self.source.text[self.range()]
    }

    /// The span's bytes within the whole file's text.
    pub(crate) fn range(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// Another stretch of the same file.
    pub(crate) fn at(&self, range: Range<usize>) -> Self {
        Self {
            source: Arc::clone(&self.source),
            start: range.start as u32,
            end: range.end as u32,
        }
    }

    /// Moves its start to this byte of the file.
    pub(crate) fn skip_to(&mut self, start: usize) {
        self.start = start as u32;
    }

    /// A part of this span, in bytes from its start.
    pub(crate) fn part(&self, range: Range<usize>) -> Self {
        self.at(self.range().start + range.start..self.range().start + range.end)
    }

    /// From the start of this span to the end of a later one.
    pub(crate) fn to(&self, last: &Self) -> Self {
        self.at(self.range().start..last.range().end)
    }

    /// From the start of this span to the end of the file.
    pub(crate) fn to_end(&self) -> Self {
        self.at(self.range().start..self.source.text.len())
    }

    /// The span's first line, or the near part of a very long one, and the bytes of it that it covers.
    pub(crate) fn excerpt(&self) -> (&str, Range<usize>) {
        let text = &self.source.text;
        let next = self.source.line_starts.get(self.line());
        let line_end = next.map_or(text.len(), |next| next - 1);
        let boundary = |byte| {
            (0..=byte)
                .rfind(|&at| text.is_char_boundary(at))
                .unwrap_or(0)
        };
        let start = boundary(
            self.range()
                .start
                .saturating_sub(REACH)
                .max(self.line_start()),
        );
        let last = boundary(
            self.range()
                .end
                .min(self.range().start + REACH)
                .min(line_end),
        );
        let end = boundary((last + REACH).min(line_end));
        (&text[start..end], self.range().start - start..last - start)
    }

    fn line_start(&self) -> usize {
        self.source.line_starts[self.line() - 1]
    }
}

/// Writes `path:line:column`.
impl fmt::Display for Span {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            out,
            "{}:{}:{}",
            self.path().display(),
            self.line(),
            self.column()
        )
    }
}

impl fmt::Debug for Span {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}
