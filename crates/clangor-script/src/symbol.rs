//! Names, which are compared by hash so that letter case never matters.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Range;

use crate::Span;

/// SoundFL's name hash: 32-bit FNV-1a over bytes with bit 5 set. The empty name is 0.
///
/// Munged files keep no names, so `0x` and eight hexadecimal digits stand for that very hash.
///
/// ```
/// assert_eq!(clangor_script::hash("Weapon_Template"), 0xB1AD507C);
/// assert_eq!(clangor_script::hash("0xb1ad507c"), 0xB1AD507C);
/// ```
pub const fn hash(text: &str) -> u32 {
    const OFFSET_BASIS: u32 = 0x811C_9DC5;
    const PRIME: u32 = 16_777_619;
    const LOWER_CASE: u8 = 0x20;

    if text.is_empty() {
        return 0;
    }
    if let Some(hash) = spelt_hash(text) {
        return hash;
    }
    let mut state = OFFSET_BASIS;
    let mut bytes = text.as_bytes();
    while let [byte, rest @ ..] = bytes {
        state = (state ^ (*byte | LOWER_CASE) as u32).wrapping_mul(PRIME);
        bytes = rest;
    }
    state
}

/// The hash that `text` spells out, if it is `0x` and eight hexadecimal digits.
pub(crate) const fn spelt_hash(text: &str) -> Option<u32> {
    let [b'0', b'x' | b'X', digits @ ..] = text.as_bytes() else {
        return None;
    };
    // Parsing would let a sign through.
    if digits.len() != 8 || digits[0] == b'+' {
        return None;
    }
    match u32::from_str_radix(text.split_at(2).1, 16) {
        Ok(hash) => Some(hash),
        Err(_) => None,
    }
}

/// A name as it was written. Two symbols are equal when their hashes are.
#[derive(Clone)]
pub struct Symbol {
    hash: u32,
    span: Span,
    /// The name's bytes within the span, which also covers any quotes.
    name: Range<u32>,
}

impl Symbol {
    pub(crate) fn within(span: Span, name: Range<usize>) -> Self {
        let hash = hash(&span.text()[name.clone()]);
        Self {
            hash,
            span,
            name: name.start as u32..name.end as u32,
        }
    }

    pub(crate) fn bare(span: Span) -> Self {
        let name = 0..span.text().len();
        Self::within(span, name)
    }

    /// A part of this name, as a name.
    pub(crate) fn part(&self, range: Range<usize>) -> Self {
        Self::bare(self.span.part(self.within_span()).part(range))
    }

    /// The name's [`hash`].
    pub fn hash(&self) -> u32 {
        self.hash
    }

    /// The name as written, without quotes.
    pub fn text(&self) -> &str {
        &self.span.text()[self.within_span()]
    }

    fn within_span(&self) -> Range<usize> {
        self.name.start as usize..self.name.end as usize
    }

    /// Whether `text` is this name in some letter case or as `0x...`, and not merely one with its hash.
    pub fn is_spelt_as(&self, text: &str) -> bool {
        self.text().eq_ignore_ascii_case(text)
            || self.text().to_lowercase() == text.to_lowercase()
            || (spelt_hash(text).or(spelt_hash(self.text())).is_some() && hash(text) == self.hash)
    }

    /// Where the name was written.
    pub fn span(&self) -> &Span {
        &self.span
    }
}

impl PartialEq for Symbol {
    fn eq(&self, other: &Self) -> bool {
        self.hash == other.hash
    }
}

impl Eq for Symbol {}

impl Hash for Symbol {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u32(self.hash);
    }
}

impl fmt::Display for Symbol {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.text())
    }
}

impl fmt::Debug for Symbol {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self.text(), out)
    }
}
