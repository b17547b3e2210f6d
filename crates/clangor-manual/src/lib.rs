//! The code blocks of the README and of `docs`, as they stand when the tests are built.

/// One fenced block.
pub struct Block {
    /// Such as `readme` or `command-line`.
    pub page: &'static str,
    /// The word after its opening fence.
    pub language: &'static str,
    /// Its lines.
    pub text: &'static str,
}

/// The text of a page's blocks in one language, in order.
pub fn blocks(page: &str, language: &str) -> Vec<&'static str> {
    let wanted = BLOCKS
        .iter()
        .filter(|it| it.page == page && it.language == language);
    wanted.map(|it| it.text).collect()
}

include!(concat!(env!("OUT_DIR"), "/blocks.rs"));
