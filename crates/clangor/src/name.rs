use std::fmt;

/// The name of a sound, sample, group or bus. Letter case never matters.
///
/// Any `&str` converts into one. A constant saves hashing the text on each call:
///
/// ```
/// const JUMP: clangor::Name = clangor::Name::new("jump");
/// assert_eq!(JUMP, "Jump");
/// ```
#[derive(Clone, Copy)]
pub struct Name<'a> {
    pub(crate) hash: u32,
    /// Empty where only the hash is known.
    pub(crate) text: &'a str,
}

impl<'a> Name<'a> {
    /// The name spelt `text`.
    pub const fn new(text: &'a str) -> Self {
        Self {
            hash: clangor_script::hash(text),
            text,
        }
    }
}

impl<'a> From<&'a str> for Name<'a> {
    fn from(text: &'a str) -> Self {
        Self::new(text)
    }
}

impl<'a> From<&'a String> for Name<'a> {
    fn from(text: &'a String) -> Self {
        Self::new(text)
    }
}

impl<'a, T: Copy + Into<Name<'a>>> PartialEq<T> for Name<'_> {
    fn eq(&self, other: &T) -> bool {
        self.hash == (*other).into().hash
    }
}

impl Eq for Name<'_> {}

impl fmt::Display for Name<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.text {
            "" if self.hash != 0 => write!(f, "{:#010x}", self.hash),
            text => f.pad(text),
        }
    }
}

impl fmt::Debug for Name<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\"{self}\"")
    }
}
