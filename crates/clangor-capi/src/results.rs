//! Results

use crate::boundary::{Text, last_message, pure};

/// What came of a call. Errors are negative, and the others are harmless to ignore.
pub type clangor_result = i32;
/// It was done.
pub const CLANGOR_OK: clangor_result = 0;
/// The instance has ended, so there was nothing to do.
pub const CLANGOR_ENDED: clangor_result = 1;
/// There is no such thing, or there are no more.
pub const CLANGOR_NONE: clangor_result = 2;
/// A pointer is null.
pub const CLANGOR_ERROR_NULL: clangor_result = -1;
/// A value is out of range or not finite, a name is unknown, text is not UTF-8, or a `size` is not set.
pub const CLANGOR_ERROR_ARGUMENT: clangor_result = -2;
/// A handle is 0, is of another kind, or has been destroyed or removed.
pub const CLANGOR_ERROR_HANDLE: clangor_result = -3;
/// Another call is using the object, on another thread or further up this one's stack.
pub const CLANGOR_ERROR_BUSY: clangor_result = -4;
/// The work could not be done, as when a file cannot be read.
pub const CLANGOR_ERROR_FAILED: clangor_result = -5;
/// The library was built without a feature, or is older than a field that is set.
pub const CLANGOR_ERROR_UNSUPPORTED: clangor_result = -6;
/// There is a bug in Clangor. The objects that the call was using can now only be destroyed.
pub const CLANGOR_ERROR_PANIC: clangor_result = -7;

/// 0 for false, and anything else for true. The library gives 1.
pub type clangor_bool = i32;

/// The message of the last error on this thread, or "". It is valid until the next error there.
/// Real-time functions leave it as it is: for their results, use `clangor_result_text`.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_last_error() -> Text {
    last_message()
}

/// A few words for any result. They are valid for good.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_result_text(result: clangor_result) -> Text {
    pure(|| {
        Text::of(match result {
            CLANGOR_OK => c"done",
            CLANGOR_ENDED => c"the instance has ended",
            CLANGOR_NONE => c"there is none",
            CLANGOR_ERROR_NULL => c"a pointer is null",
            CLANGOR_ERROR_ARGUMENT => c"an argument is invalid",
            CLANGOR_ERROR_HANDLE => c"a handle is 0, stale or of another kind",
            CLANGOR_ERROR_BUSY => c"another call is using the object",
            CLANGOR_ERROR_FAILED => c"the work could not be done",
            CLANGOR_ERROR_UNSUPPORTED => c"this build of the library cannot do that",
            CLANGOR_ERROR_PANIC => c"a bug in Clangor",
            _ => c"an unknown result",
        })
    })
}

/// The library's version, such as "1.2.3". It is valid for good.
#[unsafe(no_mangle)]
pub extern "C" fn clangor_version() -> Text {
    let version = concat!(env!("CARGO_PKG_VERSION"), "\0").as_bytes();
    pure(|| Text::of(std::ffi::CStr::from_bytes_with_nul(version).unwrap_or_default()))
}
