//! The error for work that could not be done at all.

use std::fmt;

/// Why something could not be done at all. `Display` names the file and the cause.
///
/// Problems within a project, which never stop it from loading, are
/// [`Diagnostic`](crate::Diagnostic)s instead.
#[derive(Debug)]
pub struct Error {
    message: String,
}

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        let message = message.into();
        Self { message }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
