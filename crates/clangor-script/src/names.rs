//! Turns hashes back into the names that they came from.

use foldhash::HashMap;

use crate::encoding::{self, is_blank, is_quote};
use crate::hash;
use crate::symbol::spelt_hash;

/// The names that are known, by hash. Of two spellings, the first is kept.
#[derive(Clone, Debug, Default)]
pub struct Names(HashMap<u32, String>);

impl Names {
    /// Adds a name, unless it could not be written in quotes.
    pub fn learn(&mut self, name: &str) {
        let hash = hash(name);
        let is_unwritable = |letter: char| letter.is_control() || is_quote(letter);
        if !self.0.contains_key(&hash)
            && !name.contains(is_unwritable)
            && spelt_hash(name).is_none()
        {
            self.0.insert(hash, name.to_owned());
        }
    }

    /// Adds whatever a file has in quotes.
    pub fn learn_quoted(&mut self, bytes: &[u8]) {
        self.learn_quoted_in(&encoding::decode(bytes).unwrap_or_default());
    }

    fn learn_quoted_in(&mut self, text: &str) {
        for line in text.lines() {
            let quoted = line.split(is_quote).skip(1).step_by(2);
            quoted.for_each(|name| self.learn(name));
        }
    }

    /// Adds all that could be a name in any kind of text: what is in quotes, each line and each
    /// word, with and without folders and extensions. Returns whether the bytes are text.
    pub fn learn_all(&mut self, bytes: &[u8]) -> bool {
        let Some(text) = encoding::decode(bytes) else {
            return false;
        };
        self.learn_quoted_in(&text);
        let ends_word = |letter| is_blank(letter) || is_quote(letter) || ",;()'".contains(letter);
        let lines = text.lines().map(|line| line.trim_matches(is_blank));
        for piece in lines.chain(text.split(ends_word)) {
            let name = piece.rsplit(['/', '\\']).next().unwrap_or(piece);
            self.learn(name);
            self.learn(name.rsplit_once('.').map_or(name, |(stem, _)| stem));
        }
        true
    }

    /// The name with this hash, if it is known.
    pub fn find(&self, hash: u32) -> Option<&str> {
        self.0.get(&hash).map(String::as_str)
    }

    /// The name with this hash, or else the `0x` spelling that stands for it.
    pub fn spell(&self, hash: u32) -> String {
        match self.find(hash) {
            Some(name) => name.to_owned(),
            None if hash == 0 => String::new(),
            None => format!("{hash:#010x}"),
        }
    }

    /// Every name, in no order.
    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.values().map(String::as_str)
    }
}
