//! Characters to tokens.

use super::{Argument, comment_length, line_length};
use crate::config::is_hopeless;
use crate::encoding::{is_blank, is_quote};
use crate::platform::Blocks;
use crate::{Diagnostic, Platform, Span, Symbol};

const PUNCTUATION: [char; 6] = ['(', ')', '{', '}', ',', ';'];

/// What word processors and web pages put in place of a minus sign.
const DASHES: [char; 4] = ['−', '–', '—', '‑'];

pub(super) enum Token {
    /// One of [`PUNCTUATION`].
    Mark(char, Span),
    Value(Argument),
}

impl Token {
    pub fn span(&self) -> &Span {
        match self {
            Self::Mark(_, span) => span,
            Self::Value(argument) => argument.span(),
        }
    }

    pub fn is(&self, wanted: char) -> bool {
        matches!(self, Self::Mark(mark, _) if *mark == wanted)
    }

    pub fn word(&self) -> Option<&Symbol> {
        match self {
            Self::Value(Argument::Word(word)) => Some(word),
            _ => None,
        }
    }
}

pub(super) fn tokens(
    file: &Span,
    platform: Platform,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Token> {
    let mut blocks = Blocks::new(platform);
    let mut tokens: Vec<Token> = Vec::with_capacity(file.text().len() / 4);
    let mut rest = file.text().trim_start_matches(is_blank);
    let mut here = file.clone();
    while let Some(first) = rest.chars().next().filter(|_| !is_hopeless(diagnostics)) {
        here.skip_to(file.range().end - rest.len());
        let length = if first == '/'
            && let Some(length) = comment_length(&here, diagnostics)
        {
            length
        } else if first == '#' {
            let line = rest[..line_length(rest)]
                .split("/*")
                .next()
                .unwrap_or_default();
            blocks.directive(&here.part(0..line.len()), diagnostics);
            line.len()
        } else {
            let in_list = tokens
                .last()
                .is_some_and(|last| last.is('(') || last.is(','));
            let (token, problem) = token(first, &here, in_list);
            let length = token.span().range().len();
            if blocks.applies() {
                tokens.push(token);
                diagnostics.extend(problem);
            }
            length
        };
        rest = rest[length..]
            .trim_ascii_start()
            .trim_start_matches(is_blank);
    }
    blocks.finish(diagnostics);
    tokens
}

/// The token at the start of `rest`, whose first character is `first`.
fn token(first: char, rest: &Span, in_list: bool) -> (Token, Option<Diagnostic>) {
    let is_single_quote = |character| matches!(character, '\'' | '‘' | '’');
    if PUNCTUATION.contains(&first) {
        (Token::Mark(first, rest.part(0..1)), None)
    } else if is_quote(first) {
        quoted(first, rest, is_quote)
    } else if in_list && is_single_quote(first) {
        quoted(first, rest, is_single_quote)
    } else {
        let span = rest.part(0..word_length(rest.text()));
        let value = match number(span.text()) {
            Some(value) => Argument::Number(value, span),
            None => Argument::Word(Symbol::bare(span)),
        };
        (Token::Value(value), None)
    }
}

/// A string whose closing quote is missing ends where the argument seems to.
fn quoted(opener: char, rest: &Span, closes: fn(char) -> bool) -> (Token, Option<Diagnostic>) {
    let start = opener.len_utf8();
    let inside = &rest.text()[start..];
    let stop = past_letters(inside).find(|&(_, next)| next == '\n' || closes(next));
    let name = &inside[..stop.map_or(inside.len(), |(at, _)| at)];
    let closer = stop
        .map(|(_, closer)| closer)
        .filter(|closer| *closer != '\n');
    // In `Play("a, "b")` the next quote opens another string: a name follows it at once.
    let closer = closer.filter(|closer| {
        let after = &inside[name.len() + closer.len_utf8()..];
        !(name.contains([',', ')']) && after.starts_with(char::is_alphanumeric))
    });
    let (length, closer_length) = match closer {
        Some(closer) => (name.len(), closer.len_utf8()),
        None => (
            name.split([',', ')', ';'])
                .next()
                .unwrap_or_default()
                .trim_end()
                .len(),
            0,
        ),
    };
    let span = rest.part(0..start + length + closer_length);
    let symbol = Symbol::within(span, start..start + length);
    let problem = closer.is_none().then(|| {
        Diagnostic::error(symbol.span(), "this name has no closing quote")
            .with_label(format!("\"{symbol}\" seems to be meant"))
            .with_help(
                "add the quote; without it, Battlefront takes the rest of the line as the name",
            )
    });
    (Token::Value(Argument::Quoted(symbol)), problem)
}

/// A name whose closing quote is missing, as a reader that mends nothing takes it: up to the next
/// quote or the end of the line.
pub(crate) fn unmended(name: &Symbol) -> Option<Symbol> {
    let span = name.span();
    if span.text().strip_prefix('"')? != name.text() {
        return None;
    }
    let rest = span.to_end();
    let length = rest.text()[1..].find(['"', '\n']);
    let end = length.map_or(rest.text().len(), |length| 1 + length);
    Some(Symbol::within(rest.part(0..end), 1..end))
}

fn word_length(text: &str) -> usize {
    let ends_word = |&(at, character): &(usize, char)| {
        is_blank(character)
            || is_quote(character)
            || PUNCTUATION.contains(&character)
            || (character == '/' && text[at + 1..].starts_with(['/', '*']))
    };
    past_letters(text)
        .find(ends_word)
        .map_or(text.len(), |(at, _)| at)
}

/// The characters and their places, from the first that could end a word or a name. Most text is passed over here.
fn past_letters(text: &str) -> impl Iterator<Item = (usize, char)> {
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    let start = text.bytes().take_while(is_plain).count();
    text[start..]
        .char_indices()
        .map(move |(at, character)| (start + at, character))
}

/// A decimal number, with any exponent and C's `f` suffix. `inf` and `nan` are only words.
fn number(word: &str) -> Option<f64> {
    let unsigned = word
        .strip_prefix(['+', '-'])
        .or_else(|| word.strip_prefix(DASHES));
    let digits = unsigned.unwrap_or(word);
    if !digits.starts_with(|first: char| first.is_ascii_digit() || first == '.') {
        return None;
    }
    let digits = digits.strip_suffix(['f', 'F']).unwrap_or(digits);
    let size: f64 = digits
        .parse()
        .or_else(|_| digits.replace(DASHES, "-").parse())
        .ok()?;
    let negative = unsigned.is_some() && !word.starts_with('+');
    // Subtracting keeps `-0` from becoming a negative zero.
    Some(if negative { 0.0 - size } else { size })
}
