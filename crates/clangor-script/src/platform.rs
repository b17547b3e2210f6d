//! The platforms that a project can be loaded for, and the blocks that choose between them.

use std::fmt;
use std::str::FromStr;

use crate::encoding::is_blank;
use crate::{Diagnostic, Span, nearest};

const OPEN: &str = "#ifplatform";
const CLOSE: &str = "#endifplatform";

/// Chooses which `#ifplatform` blocks, and which options of sample lists, apply.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Platform {
    /// `pc`
    #[default]
    Pc,
    /// `ps2`
    Ps2,
    /// `xbox`
    Xbox,
}

impl Platform {
    const ALL: [Self; 3] = [Self::Pc, Self::Ps2, Self::Xbox];

    fn name(self) -> &'static str {
        match self {
            Self::Pc => "pc",
            Self::Ps2 => "ps2",
            Self::Xbox => "xbox",
        }
    }

    fn bit(self) -> u8 {
        1 << self as u8
    }

    /// Reads a platform's name in a file.
    pub(crate) fn written(word: &str, span: &Span) -> Result<Self, Diagnostic> {
        word.parse().map_err(|unknown: UnknownPlatform| {
            Diagnostic::error(span, unknown.to_string())
                .with_suggestion(nearest(word, Self::ALL.map(Self::name)))
        })
    }
}

impl fmt::Display for Platform {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.name())
    }
}

impl FromStr for Platform {
    type Err = UnknownPlatform;

    fn from_str(word: &str) -> Result<Self, Self::Err> {
        let named = |platform: &Self| platform.name().eq_ignore_ascii_case(word);
        Self::ALL
            .into_iter()
            .find(named)
            .ok_or_else(|| UnknownPlatform(word.to_owned()))
    }
}

/// The error from parsing a [`Platform`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownPlatform(String);

impl fmt::Display for UnknownPlatform {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let known = Platform::ALL.map(Platform::name).join(", ");
        write!(
            out,
            "no platform named `{}`; the platforms are {known}",
            self.0
        )
    }
}

impl std::error::Error for UnknownPlatform {}

/// Follows a file's `#` lines and says whether the text between them applies.
pub(crate) struct Blocks {
    platform: Platform,
    /// Each open block's platforms, as bits, and its opening line. Outermost first.
    open: Vec<(u8, Span)>,
}

impl Blocks {
    pub fn new(platform: Platform) -> Self {
        Self {
            platform,
            open: Vec::new(),
        }
    }

    /// Whether the text here is meant for the platform being loaded.
    pub fn applies(&self) -> bool {
        self.open
            .last()
            .is_none_or(|(platforms, _)| platforms & self.platform.bit() != 0)
    }

    /// Acts on `line`, which runs from a `#` to the line's end.
    pub fn directive(&mut self, line: &Span, diagnostics: &mut Vec<Diagnostic>) {
        let mut words = words(line);
        let Some(keyword) = words.next() else { return };
        if keyword.text().eq_ignore_ascii_case(OPEN) {
            let platforms = platforms(words, diagnostics).unwrap_or_else(|| {
                diagnostics.push(Diagnostic::error(
                    line,
                    format!("`{OPEN}` names no platform"),
                ));
                0
            });
            self.open(platforms, line, diagnostics);
        } else if keyword.text().eq_ignore_ascii_case(CLOSE) {
            match (self.open.pop(), platforms(words, diagnostics)) {
                (None, _) => {
                    let message = format!("this `{CLOSE}` has no `{OPEN}`");
                    diagnostics.push(Diagnostic::warning(&keyword, message));
                }
                (Some((opened, opener)), Some(closed)) if opened != closed => {
                    let message = format!("this `{CLOSE}` names other platforms than its block");
                    diagnostics.push(
                        Diagnostic::warning(line, message)
                            .with_related(&opener, "it ends this block"),
                    );
                }
                _ => {}
            }
        } else {
            diagnostics.push(unknown_directive(&keyword, line));
        }
    }

    /// A block nests if it narrows the one around it. Any other could only be meant to follow it.
    fn open(&mut self, platforms: u8, line: &Span, diagnostics: &mut Vec<Diagnostic>) {
        let narrows = |outer: u8| platforms != outer && platforms & !outer == 0;
        while let Some((outer, earlier)) = self.open.pop_if(|(outer, _)| !narrows(*outer)) {
            let label = match outer == platforms {
                true => format!("it is taken to end here; was `{CLOSE}` meant?"),
                false => "it is taken to end here".to_owned(),
            };
            diagnostics.push(unclosed(&earlier).with_related(line, label));
        }
        self.open.push((platforms, line.clone()));
    }

    /// Reports the blocks still open at the end of the file.
    pub fn finish(self, diagnostics: &mut Vec<Diagnostic>) {
        let to_the_end =
            |(_, line): &_| unclosed(line).with_label("it runs to the end of the file");
        diagnostics.extend(self.open.iter().map(to_the_end));
    }
}

/// The words of a directive, up to any comment.
fn words(line: &Span) -> impl Iterator<Item = Span> {
    let text = line.text().split("//").next().unwrap_or_default();
    let separator = |character| is_blank(character) || matches!(character, ',' | ';');
    let mut start = 0;
    text.split_inclusive(separator).filter_map(move |piece| {
        let word = start..start + piece.trim_end_matches(separator).len();
        start += piece.len();
        (!word.is_empty()).then(|| line.part(word))
    })
}

/// The platforms that `words` name, as bits, or `None` if there are no words.
fn platforms(words: impl Iterator<Item = Span>, diagnostics: &mut Vec<Diagnostic>) -> Option<u8> {
    let bit = |word: Span| {
        let platform = Platform::written(word.text(), &word);
        platform
            .map_err(|error| diagnostics.push(error))
            .map_or(0, Platform::bit)
    };
    words.map(bit).reduce(|all, bit| all | bit)
}

fn unclosed(line: &Span) -> Diagnostic {
    Diagnostic::warning(line, format!("this platform block has no `{CLOSE}`"))
        .with_help("close it where it should end: other platforms lose every line up to there")
}

fn unknown_directive(keyword: &Span, line: &Span) -> Diagnostic {
    let word = keyword.text();
    if word[1..].starts_with(char::is_alphabetic) {
        Diagnostic::error(keyword, format!("no directive named `{word}`"))
            .with_suggestion(nearest(word, [OPEN, CLOSE]))
            .with_help(format!(
                "the directives are `{OPEN}` and `{CLOSE}`; a comment starts with `//`"
            ))
    } else {
        crate::syntax::stray_text(line)
    }
}
