//! Writes a munged config out as text, so that it is read, checked and quoted like any other.
//!
//! An argument is four bytes with no type, so the tables say whether it is a hash or a number.

use std::path::Path;

use crate::schema::{Kind, Property, Type};
use crate::{Config, Diagnostic, Names, Platform, hash};

/// Names that the language gives a meaning, beyond its keywords and choices.
const WORDS: &[&str] = &[
    "Root",
    "Default",
    "gain",
    "pitch",
    "time",
    "turnontime",
    "turnofftime",
    "speed",
    "acceleration",
    "health",
    "proximity",
];

/// A munged config, as far as it has been written out.
pub struct MungedText<'a> {
    names: &'a Names,
    text: String,
    /// The properties that each open block may hold, from the outside in.
    blocks: Vec<Vec<&'static Property>>,
    /// What a block of the last statement may hold.
    next_block: Vec<&'static Property>,
    /// The statements that had arguments to spare, as written.
    overfull: Vec<String>,
}

impl<'a> MungedText<'a> {
    /// Starts a config whose hashes are spelt by `names`.
    pub fn new(names: &'a Names) -> Self {
        Self {
            names,
            text: String::new(),
            blocks: Vec::new(),
            next_block: Vec::new(),
            overfull: Vec::new(),
        }
    }

    /// Adds a statement: the hash of its keyword, and the bits of its arguments.
    pub fn statement(&mut self, keyword: u32, arguments: &[u32]) {
        let kind = Kind::of_keyword(keyword).filter(|_| self.blocks.is_empty());
        let mut allowed = self.blocks.last().into_iter().flatten().copied();
        let property = allowed.find(|property| property.hash == keyword);
        self.next_block = match (kind, property) {
            (Some(kind), _) => kind.properties().collect(),
            (_, Some(property)) => property.block.iter().collect(),
            _ => Vec::new(),
        };
        let keywords = kind.map_or(&[][..], |kind| kind.keywords);
        let word = spelling(keywords, keyword).or(property.map(|property| property.name));
        let is_word = |name: &&str| {
            name.starts_with(char::is_alphabetic) && name.chars().all(char::is_alphanumeric)
        };
        let word = word.or(self.names.find(keyword).filter(is_word));
        let word = word.map_or_else(|| format!("{keyword:#010x}"), str::to_owned);

        let written: Vec<_> = match property {
            Some(property) => {
                let typed = arguments.iter().zip(property.parameters());
                typed
                    .map(|(&bits, parameter)| self.argument(bits, parameter.of))
                    .collect()
            }
            None => arguments.iter().map(|&bits| self.untyped(bits)).collect(),
        };
        let line = format!("{word}({});", written.join(", "));
        self.line(&line);
        if written.len() < arguments.len() {
            self.overfull.push(line);
        }
    }

    /// Starts the last statement's block.
    pub fn open(&mut self) {
        if let Some(statement) = self.text.strip_suffix(";\n") {
            self.text.truncate(statement.len());
            self.text.push('\n');
        }
        self.line("{");
        self.blocks.push(std::mem::take(&mut self.next_block));
    }

    /// Ends a block.
    pub fn close(&mut self) {
        self.blocks.pop();
        self.line("}");
    }

    /// Reads the text. `path` only labels the diagnostics.
    pub fn read(self, path: &Path, diagnostics: &mut Vec<Diagnostic>) -> Config {
        if let Some(first) = self.overfull.first() {
            let message = format!("`{first}` was munged with more arguments, which are ignored");
            let warning = Diagnostic::file_warning(path, message).with_count(self.overfull.len());
            diagnostics.push(warning.with_help("a name in its source may have no closing quote"));
        }
        // The munger has already chosen among the platform blocks.
        Config::read(path, self.text.as_bytes(), Platform::default(), diagnostics)
    }

    fn line(&mut self, line: &str) {
        self.text.extend(self.blocks.iter().map(|_| "    "));
        self.text.extend([line, "\n"]);
    }

    fn argument(&self, bits: u32, of: Type) -> String {
        match of {
            Type::Name | Type::Reference(_) => self.quoted(bits, WORDS),
            Type::Choice(words) => self.quoted(bits, words),
            Type::Number(..) | Type::Whole(..) | Type::Flag => number(bits),
            Type::NumberOrWord => self.untyped(bits),
        }
    }

    /// Few hashes are the bits of a number that anyone would write.
    fn untyped(&self, bits: u32) -> String {
        let is_ordinary = bits == 0 || (1e-6..1e6).contains(&f32::from_bits(bits).abs());
        match is_ordinary && (bits == 0 || self.names.find(bits).is_none()) {
            true => number(bits),
            false => self.quoted(bits, WORDS),
        }
    }

    fn quoted(&self, hash: u32, words: &[&'static str]) -> String {
        match self.names.find(hash).or_else(|| spelling(words, hash)) {
            Some(name) => format!("\"{name}\""),
            None => format!("\"{}\"", self.names.spell(hash)),
        }
    }
}

fn spelling(words: &[&'static str], wanted: u32) -> Option<&'static str> {
    words.iter().copied().find(|word| hash(word) == wanted)
}

/// The shortest text that gives these bits again, though the reader goes by way of an `f64`.
fn number(bits: u32) -> String {
    let value = f32::from_bits(bits);
    let short = value.to_string();
    match short.parse::<f64>().is_ok_and(|read| read as f32 == value) {
        true => short,
        false => f64::from(value).to_string(),
    }
}
