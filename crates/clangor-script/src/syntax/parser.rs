//! Tokens to statements.
//!
//! The grammar is the same for every kind of object. The tables are asked only which keywords
//! open blocks, so that a lost brace costs one diagnostic and no objects.

use super::lexer::Token;
use super::{Argument, Statement, stray_text};
use crate::config::is_hopeless;
use crate::schema::{self, Kind};
use crate::{Diagnostic, Span, Symbol};

/// The language needs four levels. The limit bounds the stack.
const DEEPEST: usize = 16;

pub(super) fn statements(tokens: &[Token], diagnostics: &mut Vec<Diagnostic>) -> Vec<Statement> {
    let mut parser = Parser {
        tokens,
        next: 0,
        open: Vec::new(),
        diagnostics,
    };
    let mut statements = parser.run();
    while let Some(brace) = parser.take('}') {
        parser
            .diagnostics
            .push(Diagnostic::error(brace, "this `}` closes nothing"));
        statements.append(&mut parser.run());
    }
    statements
}

struct Parser<'a> {
    tokens: &'a [Token],
    next: usize,
    /// The keywords of the blocks that are open, outermost first.
    open: Vec<&'a Symbol>,
    diagnostics: &'a mut Vec<Diagnostic>,
}

impl<'a> Parser<'a> {
    fn peek(&self, ahead: usize) -> Option<&'a Token> {
        self.tokens
            .get(self.next + ahead)
            .filter(|_| !is_hopeless(self.diagnostics))
    }

    fn sees(&self, ahead: usize, mark: char) -> bool {
        self.peek(ahead).is_some_and(|token| token.is(mark))
    }

    fn take(&mut self, mark: char) -> Option<&'a Span> {
        let token = self.peek(0).filter(|token| token.is(mark))?;
        self.next += 1;
        Some(token.span())
    }

    fn last_span(&self) -> &'a Span {
        self.tokens[self.next - 1].span()
    }

    /// The keyword of the statement that starts here, if one does.
    fn keyword(&self, ahead: usize) -> Option<&'a Symbol> {
        let word = self.peek(ahead)?.word()?;
        (self.sees(ahead + 1, '(') || self.sees(ahead + 1, '{')).then_some(word)
    }

    /// Reads statements up to a `}`, the end of the file, or a block that cannot be inside this one.
    fn run(&mut self) -> Vec<Statement> {
        let mut statements = Vec::new();
        while let Some(token) = self.peek(0).filter(|token| !token.is('}')) {
            if let Some(keyword) = self.keyword(0) {
                if self.belongs_outside(keyword) {
                    break;
                }
                statements.push(self.statement(keyword));
            } else if token.is(';') || token.is(',') {
                self.next += 1;
            } else if let Some(bracket) = self.take(')') {
                self.diagnostics
                    .push(Diagnostic::warning(bracket, "this `)` closes nothing"));
            } else if token.is('{') {
                self.skip_block("this block belongs to no statement, and is ignored");
            } else {
                self.skip_prose();
            }
        }
        statements
    }

    /// Whether the statement here is a new object, or a sibling of the block that it seems to be in.
    fn belongs_outside(&self, keyword: &Symbol) -> bool {
        let Some(innermost) = self.open.last() else {
            return false;
        };
        self.starts_object() || (keyword == *innermost && schema::always_has_block(keyword.hash()))
    }

    fn statement(&mut self, keyword: &'a Symbol) -> Statement {
        self.next += 1;
        let arguments = match self.take('(') {
            Some(bracket) => self.arguments(keyword, bracket),
            None => Vec::new(),
        };
        let is_object = self.open.is_empty() && Kind::of_keyword(keyword.hash()).is_some();
        let needs_block =
            schema::always_has_block(keyword.hash()) || (is_object && arguments.is_empty());
        while self.take(';').is_some() {}
        if needs_block {
            self.skip_prose_before_brace();
        }
        let block = if self.sees(0, '{') && self.open.len() >= DEEPEST {
            self.skip_block("blocks are nested too deeply; this one is ignored");
            None
        } else if self.take('{').is_some() {
            Some(self.block(keyword, true))
        } else if needs_block && self.open.len() < DEEPEST {
            let message = format!("a `{{` is missing after `{keyword}`");
            self.diagnostics
                .push(Diagnostic::error(keyword.span(), message));
            Some(self.block(keyword, false))
        } else {
            None
        };
        let span = keyword.span().to(self.last_span());
        Statement {
            keyword: keyword.clone(),
            arguments,
            block,
            span,
        }
    }

    fn block(&mut self, keyword: &'a Symbol, opened: bool) -> Vec<Statement> {
        self.open.push(keyword);
        let statements = self.run();
        self.open.pop();
        if self.take('}').is_none() && opened {
            let error = Diagnostic::error(
                keyword.span(),
                format!("this `{keyword}` has no closing `}}`"),
            );
            self.diagnostics.push(match self.peek(0) {
                Some(next) => error.with_related(next.span(), "it is taken to end before this"),
                None => error.with_label("it runs to the end of the file"),
            });
        }
        statements
    }

    /// Reads what follows `(`. If the `)` is missing, whatever must come after it ends the list.
    fn arguments(&mut self, keyword: &Symbol, bracket: &Span) -> Vec<Argument> {
        let mut arguments = Vec::new();
        let mut separated = true;
        let mut surplus_brackets = 0;
        while self.keyword(0).is_none() {
            match self.peek(0) {
                Some(Token::Value(argument)) => {
                    if !separated {
                        let message = "a comma is missing before this argument";
                        self.diagnostics
                            .push(Diagnostic::warning(argument.span(), message));
                    }
                    arguments.push(argument.clone());
                    separated = false;
                }
                Some(Token::Mark(',', comma)) => {
                    if separated {
                        let message = "there is no argument before this comma";
                        self.diagnostics.push(Diagnostic::warning(comma, message));
                    }
                    separated = true;
                }
                Some(Token::Mark('(', surplus)) => {
                    self.diagnostics
                        .push(Diagnostic::warning(surplus, "this `(` is one too many"));
                    surplus_brackets += 1;
                }
                Some(Token::Mark(')', _)) => {
                    self.next += 1;
                    while surplus_brackets > 0 && self.take(')').is_some() {
                        surplus_brackets -= 1;
                    }
                    return arguments;
                }
                _ => break,
            }
            self.next += 1;
        }
        let message = format!("`{keyword}` has no closing `)`");
        self.diagnostics
            .push(Diagnostic::warning(&bracket.to(self.last_span()), message));
        arguments
    }

    /// Skips a run of words that are not statements, with one warning.
    fn skip_prose(&mut self) {
        let first = self.tokens[self.next].span();
        self.next += 1;
        while self.is_prose(0) && self.keyword(0).is_none() {
            self.next += 1;
        }
        self.diagnostics
            .push(stray_text(&first.to(self.last_span())));
    }

    /// In `Sound() a door {`, the last word is no keyword, though a brace follows it.
    fn skip_prose_before_brace(&mut self) {
        let is_remark = |ahead: &usize| {
            let starts_block = |word: &Symbol| {
                Kind::of_keyword(word.hash()).is_some() || schema::always_has_block(word.hash())
            };
            matches!(self.peek(*ahead), Some(Token::Value(_)))
                && !self.keyword(*ahead).is_some_and(starts_block)
        };
        let words = (0..).take_while(is_remark).count();
        if words > 0 && self.sees(words, '{') {
            let first = self.tokens[self.next].span();
            self.next += words;
            self.diagnostics
                .push(stray_text(&first.to(self.last_span())));
        }
    }

    fn is_prose(&self, ahead: usize) -> bool {
        self.peek(ahead)
            .is_some_and(|token| !token.is('{') && !token.is('}'))
    }

    /// Skips from a `{` to its `}`, or to the next object if that comes first.
    fn skip_block(&mut self, why: &str) {
        self.diagnostics
            .push(Diagnostic::error(self.tokens[self.next].span(), why));
        let mut depth = 0_usize;
        while let Some(token) = self.peek(0) {
            if self.starts_object() {
                return;
            }
            self.next += 1;
            depth = depth + usize::from(token.is('{')) - usize::from(token.is('}'));
            if depth == 0 {
                return;
            }
        }
    }

    /// `Bus() {` starts an object, where `Bus("music")` and `Bus();` are properties.
    fn starts_object(&self) -> bool {
        let has_block = self.sees(1, '{') || (self.sees(2, ')') && self.sees(3, '{'));
        has_block
            && self
                .keyword(0)
                .is_some_and(|word| Kind::of_keyword(word.hash()).is_some() && !self.holds(word))
    }

    /// Whether the object that is open here has such a block of its own, as a snapshot has `Bus`.
    fn holds(&self, keyword: &Symbol) -> bool {
        let [object] = self.open[..] else {
            return false;
        };
        let mut properties = Kind::of_keyword(object.hash())
            .into_iter()
            .flat_map(Kind::properties);
        properties.any(|property| property.hash == keyword.hash() && property.has_block())
    }
}
