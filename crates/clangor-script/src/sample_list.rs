//! Sample lists (`.sfx`, `.asfx`) and stream lists (`.stm`, `.st4`), which give audio files their names.
//!
//! A line is `path [name] [-resample platform rate ...] [-alias platform name ...]`.

use std::path::Path;

use crate::config::{is_hopeless, read_text};
use crate::encoding::{is_blank, is_quote};
use crate::platform::Blocks;
use crate::syntax::{comment_length, line_length};
use crate::{Diagnostic, Platform, Span, Symbol, nearest};

const RESAMPLE: &str = "-resample";
const ALIAS: &str = "-alias";
const PAIRS: &str =
    "an `.st4` list has two lines for each segment: the front file and a name, then the rear file";

/// Those that cannot be decoded are here too, so that messages can say why.
const AUDIO_EXTENSIONS: &[&str] = &[
    "wav", "wave", "ogg", "oga", "opus", "mp3", "flac", "vag", "bik", "aif", "aiff", "m4a", "aac",
    "wma",
];

/// Whether a path ends as an audio file's does, in any letter case.
pub fn has_audio_extension(path: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, extension)| {
        let mut known = AUDIO_EXTENSIONS.iter();
        known.any(|known| known.eq_ignore_ascii_case(extension))
    })
}

/// One line of a sample list, with the options for the platform being loaded.
#[derive(Clone, Debug)]
pub struct ListEntry {
    /// The audio file, relative to the list. Either slash separates folders.
    pub path: Symbol,
    /// The sample's name: the one given, or else the file's stem.
    pub name: Symbol,
    /// The rate in hertz that `-resample` asks for, and where it does.
    pub resample: Option<(u32, Span)>,
    /// The sample whose audio `-alias` says to use instead.
    pub alias: Option<Symbol>,
    /// The audio file for the rear speakers, in an `.st4` list.
    pub rear: Option<Symbol>,
}

/// Reads the entries of a list that apply to `platform`. `path` only labels the diagnostics.
pub fn read_sample_list(
    path: impl AsRef<Path>,
    bytes: &[u8],
    platform: Platform,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<ListEntry> {
    read_text(path.as_ref(), bytes, diagnostics, |file, found| {
        let mut blocks = Blocks::new(platform);
        let mut entries = Vec::new();
        let mut at = 0;
        while at < file.text().len() && !is_hopeless(found) {
            let fields = line(file, &mut at, found);
            match &fields[..] {
                [first, ..] if first.span().text().starts_with('#') => {
                    blocks.directive(&first.span().to(fields[fields.len() - 1].span()), found);
                }
                [path, rest @ ..] if blocks.applies() => {
                    entries.extend(entry(path, rest, platform, found))
                }
                _ => {}
            }
        }
        blocks.finish(found);
        entries
    })
}

/// Reads an `.st4` list, whose lines pair up: the front speakers' file with the name, then the rear's.
pub fn read_quad_list(
    path: impl AsRef<Path>,
    bytes: &[u8],
    platform: Platform,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<ListEntry> {
    let mut lines = read_sample_list(path, bytes, platform, diagnostics).into_iter();
    let mut entries = Vec::new();
    let mut named_rears = Vec::new();
    while let Some(mut front) = lines.next() {
        match lines.next() {
            Some(rear) => {
                if rear.name != stem(&rear.path) && rear.name != front.name {
                    named_rears.push((rear.name, front.name.clone()));
                }
                front.rear = Some(rear.path);
            }
            None => {
                let message = format!("`{}` has no second line, for its rear speakers", front.name);
                let warning = Diagnostic::warning(front.path.span(), message);
                diagnostics.push(warning.with_label("this is played alone").with_help(PAIRS));
            }
        }
        entries.push(front);
    }
    if let Some((rear, front)) = named_rears.first() {
        let message = format!("this line is the rear of `{front}`, so its own name is ignored");
        let warning = Diagnostic::warning(rear.span(), message).with_count(named_rears.len());
        diagnostics.push(warning.with_help(PAIRS));
    }
    entries
}

/// The one warning for the places where `-resample` would have changed a sample that is in use.
pub fn unplayed_resampling(uses: &[Span]) -> Option<Diagnostic> {
    let message =
        format!("`{RESAMPLE}` has no effect under this profile, which keeps each file's own rate");
    let warning = Diagnostic::warning(uses.first()?, message).with_count(uses.len());
    Some(warning.with_help("the `battlefront` profile applies it"))
}

/// The fields from `at` to the end of the line, leaving `at` on the next line.
fn line(file: &Span, at: &mut usize, diagnostics: &mut Vec<Diagnostic>) -> Vec<Symbol> {
    let mut fields = Vec::new();
    while let Some(first) = file.text()[*at..].chars().next() {
        let rest = file.part(*at..file.text().len());
        if is_blank(first) {
            *at += first.len_utf8();
            if first == '\n' {
                break;
            }
        } else if let Some(length) = comment_length(&rest, diagnostics) {
            *at += length;
            if rest.text()[..length].contains('\n') {
                break;
            }
        } else {
            let field = field(first, &rest, diagnostics);
            *at += field.span().text().len();
            fields.push(field);
        }
    }
    fields
}

fn field(first: char, rest: &Span, diagnostics: &mut Vec<Diagnostic>) -> Symbol {
    let text = rest.text();
    if !is_quote(first) {
        let ends = |&(at, next): &(usize, char)| is_blank(next) || text[at..].starts_with("//");
        let length = text
            .char_indices()
            .find(ends)
            .map_or(text.len(), |(at, _)| at);
        return Symbol::bare(rest.part(0..length));
    }
    let start = first.len_utf8();
    match text
        .char_indices()
        .skip(1)
        .find(|&(_, next)| next == '\n' || is_quote(next))
    {
        Some((end, closer)) if closer != '\n' => {
            Symbol::within(rest.part(0..end + closer.len_utf8()), start..end)
        }
        _ => {
            let span = rest.part(0..line_length(text));
            diagnostics.push(Diagnostic::error(&span, "this path has no closing quote"));
            Symbol::within(span, start..line_length(text))
        }
    }
}

fn entry(
    path: &Symbol,
    fields: &[Symbol],
    platform: Platform,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<ListEntry> {
    let garbled = |field: &&Symbol| field.text().contains(char::is_control);
    if let Some(field) = [path].into_iter().chain(fields).find(garbled) {
        let message = "this line holds a control character, and is ignored";
        diagnostics.push(Diagnostic::error(field.span(), message));
        return None;
    }
    let is_option = |field: &Symbol| field.span().text().starts_with(['-', '–', '−']);
    let (names, options) =
        fields.split_at(fields.iter().position(is_option).unwrap_or(fields.len()));
    let has_extension = |field: &Symbol| has_audio_extension(field.text());
    let split_path = !has_extension(path) && names.iter().any(has_extension);
    if split_path || names.len() > 1 {
        let span = path.span().to(names[names.len() - 1].span());
        let error = Diagnostic::error(&span, "a list entry is one path and at most one name");
        diagnostics.push(
            error.with_help("put a path that has spaces in quotes; a comment starts with `//`"),
        );
        if split_path || !has_extension(path) {
            return None;
        }
    }
    let name = names.first().cloned().unwrap_or_else(|| stem(path));
    let mut entry = ListEntry {
        path: path.clone(),
        name,
        resample: None,
        alias: None,
        rear: None,
    };
    for option in options.chunk_by(|_, next| !is_option(next)) {
        diagnostics.extend(entry.apply(&option[0], &option[1..], platform).err());
    }
    Some(entry)
}

fn stem(path: &Symbol) -> Symbol {
    let text = path.text();
    let start = text.rfind(['/', '\\']).map_or(0, |slash| slash + 1);
    let end = text[start..]
        .rfind('.')
        .map_or(text.len(), |dot| start + dot);
    path.part(start..end)
}

impl ListEntry {
    /// Takes this platform's value from an option's pairs of platform and value.
    fn apply(
        &mut self,
        option: &Symbol,
        pairs: &[Symbol],
        platform: Platform,
    ) -> Result<(), Diagnostic> {
        let is_alias = option.text().eq_ignore_ascii_case(ALIAS);
        if !is_alias && !option.text().eq_ignore_ascii_case(RESAMPLE) {
            return Err(
                Diagnostic::error(option.span(), format!("no option named `{option}`"))
                    .with_suggestion(nearest(option.text(), [RESAMPLE, ALIAS])),
            );
        }
        let (pairs, odd) = pairs.as_chunks::<2>();
        for [name, value] in pairs {
            let applies = Platform::written(name.text(), name.span())? == platform;
            if applies && is_alias {
                self.alias = Some(value.clone());
            } else if applies {
                let rate = value
                    .text()
                    .parse()
                    .ok()
                    .filter(|rate| *rate > 0)
                    .ok_or_else(|| {
                        Diagnostic::error(
                            value.span(),
                            format!("`{value}` is not a rate in whole hertz"),
                        )
                    })?;
                self.resample = Some((rate, value.span().clone()));
            }
        }
        if pairs.is_empty() || !odd.is_empty() {
            let value = if is_alias {
                "a sample's name"
            } else {
                "a rate"
            };
            let message = format!("`{option}` takes pairs of a platform and {value}");
            return Err(Diagnostic::error(
                odd.first().unwrap_or(option).span(),
                message,
            ));
        }
        Ok(())
    }
}
