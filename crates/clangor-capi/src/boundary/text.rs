//! Strings, in both directions.

use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char};
use std::fmt::Display;

use super::{Answer, Failure};

/// `const char *`. One from the caller is null, or ends with a zero and is valid for the length of the call.
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub struct Text(*const c_char);

impl Text {
    /// For handing to the caller, for as long as `text` lives.
    pub fn of(text: &CStr) -> Self {
        Self(text.as_ptr())
    }

    pub fn get(&self, name: &'static str) -> Answer<&str> {
        self.optional(name)?.ok_or(Failure::null(name))
    }

    pub fn optional(&self, name: &'static str) -> Answer<Option<&str>> {
        if self.0.is_null() {
            return Ok(None);
        }
        // SAFETY: it is not null, so it is a valid string.
        let text = unsafe { CStr::from_ptr(self.0) }.to_str();
        text.map(Some)
            .map_err(|_| Failure::argument(name, "is not UTF-8"))
    }
}

/// Zero bytes, which a diagnostic may quote from a damaged file, become spaces.
pub fn c_string(text: impl Display) -> CString {
    CString::new(text.to_string().replace('\0', " ")).unwrap_or_default()
}

thread_local! {
    static KEPT: RefCell<Vec<CString>> = RefCell::default();
}

/// The strings that one call returns.
#[derive(Default)]
pub struct Texts(Vec<CString>);

impl Texts {
    /// Keeps those that `make` adds until the next such call on this thread. A thread that is ending cannot keep any.
    pub fn keep<T>(make: impl FnOnce(&mut Self) -> T) -> Answer<T> {
        let mut texts = Self::default();
        let made = make(&mut texts);
        let kept = KEPT.try_with(|kept| kept.replace(texts.0));
        kept.map(|_| made)
            .map_err(|_| Failure::argument("", "the thread is ending, so it cannot be given text"))
    }

    pub fn one(text: impl Display) -> Answer<Text> {
        Self::keep(|texts| texts.add(text))
    }

    pub fn add(&mut self, text: impl Display) -> Text {
        Text::of(self.0.push_mut(c_string(text)))
    }
}
