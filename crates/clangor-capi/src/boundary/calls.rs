//! Runs the body of a function, and keeps its message.

use std::any::{Any, type_name};
use std::borrow::Cow;
use std::cell::RefCell;
use std::ffi::CString;
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::{Text, c_string};
use crate::results::*;

pub type Answer<T = ()> = Result<T, Failure>;

/// Any result but `CLANGOR_OK`. With fixed words, making one does not allocate.
#[derive(Debug)]
pub struct Failure {
    pub code: clangor_result,
    /// The parameter or field that is at fault, if there is one.
    subject: &'static str,
    complaint: Cow<'static, str>,
}

impl Failure {
    pub const ENDED: Self = Self::of(CLANGOR_ENDED, "", "");
    pub const NONE: Self = Self::of(CLANGOR_NONE, "", "");

    pub const fn of(code: clangor_result, subject: &'static str, complaint: &'static str) -> Self {
        Self {
            code,
            subject,
            complaint: Cow::Borrowed(complaint),
        }
    }

    pub fn new(code: clangor_result, message: String) -> Self {
        Self {
            code,
            subject: "",
            complaint: message.into(),
        }
    }

    pub const fn null(subject: &'static str) -> Self {
        Self::of(CLANGOR_ERROR_NULL, subject, "is null")
    }

    pub const fn argument(subject: &'static str, complaint: &'static str) -> Self {
        Self::of(CLANGOR_ERROR_ARGUMENT, subject, complaint)
    }

    #[allow(dead_code, reason = "a build may have every feature")]
    pub const fn lacks(feature: &'static str) -> Self {
        Self::of(
            CLANGOR_ERROR_UNSUPPORTED,
            feature,
            "is a Cargo feature that this library was built without",
        )
    }

    fn of_panic(panic: Box<dyn Any + Send>) -> Self {
        let text = (panic.downcast_ref::<String>().map(String::as_str))
            .or(panic.downcast_ref().copied())
            .unwrap_or("no cause was given");
        Self::new(CLANGOR_ERROR_PANIC, format!("a bug in Clangor: {text}"))
    }
}

impl From<clangor::Error> for Failure {
    fn from(error: clangor::Error) -> Self {
        Self::new(CLANGOR_ERROR_FAILED, error.to_string())
    }
}

thread_local! {
    static MESSAGE: RefCell<CString> = RefCell::default();
}

pub fn last_message() -> Text {
    // A thread that is ending may have no storage left.
    (MESSAGE.try_with(|message| Text::of(&message.borrow()))).unwrap_or(Text::of(c""))
}

/// Runs the body of an ordinary function.
pub fn call<F: FnOnce() -> Answer>(body: F) -> clangor_result {
    match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => CLANGOR_OK,
        Ok(Err(failure)) => report(type_name::<F>(), failure),
        Err(panic) => report(type_name::<F>(), Failure::of_panic(panic)),
    }
}

/// Runs the body of a function that an audio callback may call. It keeps no message, since even the first touch of a
/// thread's storage can allocate.
pub fn realtime(body: impl FnOnce() -> Answer) -> clangor_result {
    match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => CLANGOR_OK,
        Ok(Err(failure)) => failure.code,
        Err(_) => CLANGOR_ERROR_PANIC,
    }
}

/// Runs the body of a function of numbers alone.
pub fn pure<T: Default>(body: impl FnOnce() -> T) -> T {
    catch_unwind(AssertUnwindSafe(body)).unwrap_or_default()
}

/// The name of a closure's type has that of the function which it is written in.
#[cold]
fn report(
    closure: &str,
    Failure {
        code,
        subject,
        complaint,
    }: Failure,
) -> clangor_result {
    if code < 0 {
        let function = (closure.split("::").zip(closure.split("::").skip(1)))
            .find(|(step, next)| step.starts_with("clangor_") && next.starts_with("{{closure}}"))
            .map_or("clangor", |(step, _)| step);
        let message = c_string(match subject {
            "" => format!("{function}: {complaint}"),
            _ => format!("{function}: `{subject}` {complaint}"),
        });
        _ = MESSAGE.try_with(|kept| kept.replace(message));
    }
    code
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::boundary::{Handle, destroy};

    #[test]
    fn a_panic_becomes_a_result_and_leaves_its_object_fit_only_to_be_destroyed() {
        fn clangor_trip(bank: Handle<clangor::Bank>) -> clangor_result {
            call(|| bank.with(|_| panic!("tripped")))
        }
        let bank = Handle::new(clangor::Bank::default()).unwrap();
        assert_eq!(clangor_trip(bank), CLANGOR_ERROR_PANIC);
        let message = last_message();
        assert_eq!(
            message.get("").unwrap(),
            "clangor_trip: a bug in Clangor: tripped"
        );
        assert_eq!(call(|| bank.with(|_| Ok(()))), CLANGOR_ERROR_PANIC);
        assert_eq!(call(|| destroy(bank.bits())), CLANGOR_OK);

        assert_eq!(realtime(|| panic!("tripped")), CLANGOR_ERROR_PANIC);
        assert_eq!(pure::<f32>(|| panic!("tripped")), 0.0);
    }
}
