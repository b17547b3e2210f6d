//! Why a command failed, and the exit status that follows.

use std::fmt::Display;
use std::io;
use std::path::Path;
use std::process::ExitCode;

use crate::console;

const BAD_INPUT: u8 = 1;
const WRONG_CALL: u8 = 2;

pub type Result<T = ()> = std::result::Result<T, Failure>;

pub struct Failure {
    status: u8,
    message: Option<String>,
    help: Option<String>,
}

impl Failure {
    /// A problem that the command has already described.
    pub const REPORTED: Self = Self {
        status: BAD_INPUT,
        message: None,
        help: None,
    };

    /// A problem in the project, or in the files or devices that the command needs.
    pub fn new(message: impl Into<String>) -> Self {
        Self {
            message: Some(message.into()),
            ..Self::REPORTED
        }
    }

    /// Arguments that make no sense together.
    pub fn wrong_call(message: impl Into<String>) -> Self {
        Self {
            status: WRONG_CALL,
            ..Self::new(message)
        }
    }

    pub fn reading(path: &Path, cause: impl Display) -> Self {
        Self::new(format!("cannot read `{}`: {cause}", path.display()))
    }

    pub fn writing(path: &Path, cause: &io::Error) -> Self {
        Self::new(format!("cannot write `{}`: {cause}", path.display()))
    }

    pub fn standard_output(cause: &io::Error) -> Self {
        Self::new(format!("cannot write to standard output: {cause}"))
    }

    /// Adds a line that says what to do.
    pub fn with_help(self, help: impl Into<String>) -> Self {
        Self {
            help: Some(help.into()),
            ..self
        }
    }

    pub fn report(self) -> ExitCode {
        self.message.into_iter().for_each(console::error);
        self.help.into_iter().for_each(console::help);
        ExitCode::from(self.status)
    }
}

impl From<clangor::Error> for Failure {
    fn from(error: clangor::Error) -> Self {
        Self::new(error.to_string())
    }
}
