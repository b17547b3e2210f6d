//! Turns a file's bytes into text with `\n` line ends.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use unicode_normalization::{UnicodeNormalization, is_nfc};

/// The mark that DOS editors leave at the end of a file.
const END_OF_FILE: char = '\x1a';

/// Decodes UTF-8, UTF-16 or Windows-1252. Gives `None` if the bytes are not text.
pub(crate) fn decode(bytes: &[u8]) -> Option<String> {
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or_else(|| (guess(bytes), 0));
    let body = &bytes[mark..];
    let text = if encoding == UTF_8 {
        utf8_or_windows(body)
    } else {
        encoding.decode_without_bom_handling(body).0.into_owned()
    };
    let text = composed(text.trim_end_matches(['\0', END_OF_FILE]));
    (!text.contains('\0')).then(|| match text.contains('\r') {
        true => text.replace("\r\n", "\n").replace('\r', "\n"),
        false => text.into_owned(),
    })
}

/// With each accent joined to its letter, as it is typed. macOS keeps the two apart in the names of files.
pub fn composed(text: &str) -> Cow<'_, str> {
    match text.is_ascii() || is_nfc(text) {
        true => text.into(),
        false => text.nfc().collect(),
    }
}

/// Configs are mostly ASCII, so in UTF-16 most zero bytes fall on one side of each pair.
fn guess(bytes: &[u8]) -> &'static Encoding {
    let (pairs, _) = bytes.as_chunks::<2>();
    let mostly_zero = |side: usize| {
        let ascii = |pair: &&[u8; 2]| pair[side] == 0 && pair[1 - side] != 0;
        pairs.iter().filter(ascii).count() * 4 > pairs.len()
    };
    if !bytes.contains(&0) {
        UTF_8
    } else if mostly_zero(1) {
        UTF_16LE
    } else if mostly_zero(0) {
        UTF_16BE
    } else {
        UTF_8
    }
}

/// Decides byte by byte, because a file that passed through two editors may hold both.
fn utf8_or_windows(bytes: &[u8]) -> String {
    if let Ok(text) = str::from_utf8(bytes) {
        return text.to_owned();
    }
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.push_str(&WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0);
    }
    text
}

/// Whether a character shows as nothing: any space, or a zero-width mark left by pasting.
#[inline]
pub(crate) fn is_blank(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{feff}' | '\u{200b}'..='\u{200f}')
}

/// Whether a character is a straight or curly double quote.
#[inline]
pub(crate) fn is_quote(character: char) -> bool {
    matches!(character, '"' | '“' | '”' | '„')
}
