//! Text to a tree of statements, whatever slips the text holds.
//!
//! | Module | Job |
//! |---|---|
//! | `lexer` | Characters to tokens, dropping comments and other platforms' lines |
//! | `parser` | Tokens to statements, mending brackets and braces |

mod lexer;
mod parser;

pub(crate) use lexer::unmended;

use crate::{Diagnostic, Platform, Span, Symbol};

/// `Keyword(arguments) { block }`, before any table has been consulted.
pub(crate) struct Statement {
    pub keyword: Symbol,
    pub arguments: Vec<Argument>,
    pub block: Option<Vec<Statement>>,
    /// All of the statement, block included.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum Argument {
    Number(f64, Span),
    Quoted(Symbol),
    /// Anything else: a name without its quotes, or a malformed number.
    Word(Symbol),
}

impl Argument {
    pub fn span(&self) -> &Span {
        match self {
            Self::Number(_, span) => span,
            Self::Quoted(symbol) | Self::Word(symbol) => symbol.span(),
        }
    }
}

/// Reads the statements of a whole file that apply to `platform`.
pub(crate) fn parse(
    file: &Span,
    platform: Platform,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Statement> {
    let tokens = lexer::tokens(file, platform, diagnostics);
    parser::statements(&tokens, diagnostics)
}

pub(crate) fn stray_text(span: &Span) -> Diagnostic {
    Diagnostic::warning(span, "this text is not a statement, and is ignored")
        .with_help("a statement looks like `Gain(0.5);`, and a comment starts with `//`")
}

/// The length of the comment that `rest` starts with, if it starts with one.
pub(crate) fn comment_length(rest: &Span, diagnostics: &mut Vec<Diagnostic>) -> Option<usize> {
    let text = rest.text();
    if text.starts_with("//") {
        return Some(line_length(text));
    }
    let close = text.strip_prefix("/*")?.find("*/");
    if close.is_none() {
        let error = Diagnostic::error(&rest.part(0..2), "this comment has no closing `*/`");
        diagnostics.push(error.with_label("it hides the rest of the file"));
    }
    Some(close.map_or(text.len(), |inside| inside + "/**/".len()))
}

pub(crate) fn line_length(text: &str) -> usize {
    text.find('\n').unwrap_or(text.len())
}
