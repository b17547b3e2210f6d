//! Places in a file's text.

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::{Diagnostic, encoding};

struct Source {
    path: PathBuf,
    text: String,
    line_starts: Vec<usize>,
}

/// A stretch of one file's text. It keeps that text alive, so it can always be quoted.
#[derive(Clone)]
pub struct Span {
    source: Arc<Source>,
    range: Range<usize>,
}

impl Span {
    /// Decodes a file and spans all of it.
    pub(crate) fn of_file(path: &Path, bytes: &[u8]) -> Result<Self, Diagnostic> {
        let text = encoding::decode(bytes).ok_or_else(|| {
            Diagnostic::file_error(path, "this file is not text")
                .with_help("save it as plain text, in UTF-8, UTF-16 or Windows-1252")
        })?;
        let after_breaks = text.match_indices('\n').map(|(at, _)| at + 1);
        let line_starts = std::iter::once(0).chain(after_breaks).collect();
        let range = 0..text.len();
        let path = path.to_owned();
        let source = Arc::new(Source {
            path,
            text,
            line_starts,
        });
        Ok(Self { source, range })
    }

    /// The file, as it was named when read.
    pub fn path(&self) -> &Path {
        &self.source.path
    }

    /// The line on which the span starts, counted from 1.
    pub fn line(&self) -> usize {
        let starts = &self.source.line_starts;
        starts.partition_point(|&start| start <= self.range.start)
    }

    /// The character of that line at which the span starts, counted from 1.
    pub fn column(&self) -> usize {
        let before = self.line_start()..self.range.start;
        self.source.text[before].chars().count() + 1
    }

    pub(crate) fn text(&self) -> &str {
        &self.source.text[self.range()]
    }

    /// The span's bytes within the whole file's text.
    pub(crate) fn range(&self) -> Range<usize> {
        self.range.clone()
    }

    /// Another stretch of the same file.
    pub(crate) fn at(&self, range: Range<usize>) -> Self {
        let source = Arc::clone(&self.source);
        Self { source, range }
    }

    /// A part of this span, in bytes from its start.
    pub(crate) fn part(&self, range: Range<usize>) -> Self {
        self.at(self.range.start + range.start..self.range.start + range.end)
    }

    /// From the start of this span to the end of a later one.
    pub(crate) fn to(&self, last: &Self) -> Self {
        self.at(self.range.start..last.range.end)
    }

    /// The span's first line, and the bytes of that line which it covers.
    pub(crate) fn excerpt(&self) -> (&str, Range<usize>) {
        let start = self.line_start();
        let next = self.source.line_starts.get(self.line());
        let end = next.map_or(self.source.text.len(), |next| next - 1);
        let covered = self.range.start - start..self.range.end.min(end) - start;
        (&self.source.text[start..end], covered)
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
