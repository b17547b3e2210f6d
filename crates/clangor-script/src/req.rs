//! `.req` files, which say what goes into a level, and in what order.
//!
//! A file is `ucft { REQN { "type" "name" ... } ... }`.

use std::path::Path;

use crate::config::{is_hopeless, read_text};
use crate::encoding::{is_blank, is_quote};
use crate::platform::Blocks;
use crate::syntax::{comment_length, line_length};
use crate::{Diagnostic, Platform, Span, Symbol, nearest};

const FILE: &str = "ucft";
const SECTION: &str = "REQN";

/// What a `.req` can ask for that has to do with sound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Required {
    /// A `.snd`, `.mus`, `.ffx` or `.tsr` file.
    Config,
    /// A sample list.
    Bank,
    /// A stream list.
    Stream,
    /// Another `.req`, as a level within this one.
    Level,
}

const TYPES: [(&str, Required); 4] = [
    ("config", Required::Config),
    ("bnk", Required::Bank),
    ("str", Required::Stream),
    ("lvl", Required::Level),
];

/// What a `.req` asks for on `platform`, in order, each by its base name. `path` only labels the
/// diagnostics.
pub fn read_req(
    path: impl AsRef<Path>,
    bytes: &[u8],
    platform: Platform,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<(Required, Symbol)> {
    read_text(path.as_ref(), bytes, diagnostics, |file, found| {
        let tokens = tokens(file, platform, found);
        let mut items = Vec::new();
        let mut open = Vec::new();
        let mut section = Section::Outside;
        for token in tokens {
            if is_hopeless(found) {
                break;
            }
            let written = token.span().text();
            if written == "{" {
                open.push(token);
            } else if written == "}" {
                section = Section::Outside;
                if open.pop().is_none() {
                    found.push(Diagnostic::warning(token.span(), "this `}` closes nothing"));
                }
            } else if written.eq_ignore_ascii_case(SECTION) {
                section = Section::Untyped;
            } else if !written.eq_ignore_ascii_case(FILE) {
                items.extend(section.take(token, found));
            }
        }
        let unclosed = |brace: &Symbol| Diagnostic::warning(brace.span(), "this `{` has no `}`");
        found.extend(open.last().map(unclosed));
        items
    })
}

/// Where the reader is.
enum Section {
    Outside,
    /// In a section, before its type.
    Untyped,
    Of(Required),
    /// Among textures, models or the like, or stray text that has been reported.
    Other,
}

impl Section {
    fn take(
        &mut self,
        word: Symbol,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<(Required, Symbol)> {
        match self {
            Self::Outside => {
                let message = format!("this is in no `{SECTION}` section, and is ignored");
                let error = Diagnostic::error(word.span(), message)
                    .with_suggestion(nearest(word.text(), [SECTION, FILE]));
                diagnostics.push(error.with_help("write `ucft { REQN { \"config\" \"name\" } }`"));
                *self = Self::Other;
            }
            Self::Untyped => {
                let known = TYPES.iter().find(|(name, _)| word.is_spelt_as(name));
                *self = known.map_or(Self::Other, |(_, required)| Self::Of(*required));
                if known.is_none() {
                    let message =
                        format!("`{word}` is no type of sound file, so this section is ignored");
                    let warning = Diagnostic::warning(word.span(), message)
                        .with_suggestion(nearest(word.text(), TYPES.map(|(name, _)| name)));
                    diagnostics.push(warning.with_help("the types are config, bnk, str and lvl"));
                }
            }
            // Such as `align=2048`, which only concerns the packer.
            Self::Of(_) if word.text().contains('=') || word.text().is_empty() => {}
            Self::Of(required) => {
                if word.span().text() == word.text() {
                    let warning = Diagnostic::warning(word.span(), "a name should be in quotes");
                    diagnostics.push(warning.with_suggestion(Some(&format!("\"{word}\""))));
                }
                return Some((*required, word));
            }
            Self::Other => {}
        }
        None
    }
}

/// The braces, words and strings that apply to `platform`.
fn tokens(file: &Span, platform: Platform, diagnostics: &mut Vec<Diagnostic>) -> Vec<Symbol> {
    let is_gap = |letter| is_blank(letter) || letter == ',' || letter == ';';
    let mut blocks = Blocks::new(platform);
    let mut tokens = Vec::new();
    let mut rest = file.text().trim_start_matches(is_gap);
    while let Some(first) = rest.chars().next().filter(|_| !is_hopeless(diagnostics)) {
        let here = file.part(file.text().len() - rest.len()..file.text().len());
        let length = if let Some(length) = comment_length(&here, diagnostics) {
            length
        } else if first == '#' {
            blocks.directive(&here.part(0..line_length(rest)), diagnostics);
            line_length(rest)
        } else {
            let token = match first {
                '{' | '}' => Symbol::bare(here.part(0..1)),
                _ if is_quote(first) => quoted(first, &here, diagnostics),
                _ => {
                    let ends = |&(at, letter): &(usize, char)| {
                        is_gap(letter)
                            || is_quote(letter)
                            || "{}".contains(letter)
                            || rest[at..].starts_with("//")
                    };
                    let length = rest
                        .char_indices()
                        .find(ends)
                        .map_or(rest.len(), |(at, _)| at);
                    Symbol::bare(here.part(0..length))
                }
            };
            let length = token.span().text().len();
            tokens.extend(blocks.applies().then_some(token));
            length
        };
        rest = rest[length..].trim_start_matches(is_gap);
    }
    blocks.finish(diagnostics);
    tokens
}

fn quoted(opener: char, rest: &Span, diagnostics: &mut Vec<Diagnostic>) -> Symbol {
    let start = opener.len_utf8();
    let inside = &rest.text()[start..];
    match inside
        .char_indices()
        .find(|&(_, next)| next == '\n' || is_quote(next))
    {
        Some((length, closer)) if closer != '\n' => {
            let end = start + length;
            Symbol::within(rest.part(0..end + closer.len_utf8()), start..end)
        }
        _ => {
            let end = start + inside.find(is_blank).unwrap_or(inside.len());
            let span = rest.part(0..end);
            diagnostics.push(Diagnostic::error(&span, "this name has no closing quote"));
            Symbol::within(span, start..end)
        }
    }
}
