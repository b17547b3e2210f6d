//! Structs that begin with their size, so that the caller's may be shorter or longer than the library's.

use std::{ptr, slice};

use super::{Answer, Failure, In, Out};
use crate::results::CLANGOR_ERROR_UNSUPPORTED;

/// No struct will ever be longer, so a size above this has not been set.
const LONGEST: usize = 4096;

/// # Safety
/// It must be `repr(C)`, begin with its size as a `u32`, and be valid whatever its bits are.
pub unsafe trait Growable: Copy + Default {}

/// Declares such a struct. A field's default is zero unless it is given, and a caller that lacks the field gets that.
/// There must be no padding, where a later field could be laid over a caller's rubbish.
macro_rules! growable {
    ($(#[$doc:meta])* pub struct $name:ident {
        $($(#[$field_doc:meta])* $field:ident: $type:ty $(= $default:expr)?,)*
    }) => {
        $(#[$doc])*
        #[derive(Clone, Copy)]
        #[repr(C)]
        pub struct $name {
            size: u32,
            $($(#[$field_doc])* $field: $type,)*
        }

        impl Default for $name {
            fn default() -> Self {
                let size = size_of::<Self>() as u32;
                Self { size, $($field: None$(.or(Some($default)))?.unwrap_or_default(),)* }
            }
        }

        // SAFETY: the size comes first, and the header has no types but numbers, pointers and arrays of them.
        unsafe impl $crate::boundary::Growable for $name {}
    };
}
pub(crate) use growable;

/// For a field that only takes the place of padding, until a later version has a use for it.
pub fn check_reserved(is_zero: bool) -> Answer {
    let failure = Failure::of(CLANGOR_ERROR_UNSUPPORTED, "reserved", "must be 0");
    if is_zero { Ok(()) } else { Err(failure) }
}

fn check_size<T>(size: u32, name: &'static str) -> Answer<usize> {
    let size = size as usize;
    if (4..=LONGEST).contains(&size) && size.is_multiple_of(align_of::<T>()) {
        Ok(size)
    } else {
        Err(Failure::argument(
            name,
            "must have its `size` set to that of its struct",
        ))
    }
}

fn size_at<T: Growable>(start: *const T, name: &'static str) -> Answer<usize> {
    if start.is_null() {
        return Err(Failure::null(name));
    }
    // SAFETY: every version of the struct has its size, which the caller sets.
    check_size::<T>(unsafe { start.cast::<u32>().read_unaligned() }, name)
}

impl<T: Growable> In<T> {
    pub fn of(value: &T) -> Self {
        Self(value)
    }

    /// Fields that the library does not know must be zero, so that nothing that was asked for is dropped.
    pub fn read(self, name: &'static str) -> Answer<T> {
        let size = size_at(self.0, name)?;
        let (known, start, mut value) =
            (size.min(size_of::<T>()), self.0.cast::<u8>(), T::default());
        // SAFETY: the caller's struct has `size` bytes with no padding, and any bits make a `T`.
        let unknown = unsafe {
            ptr::copy_nonoverlapping(start, (&raw mut value).cast(), known);
            slice::from_raw_parts(start.add(known), size - known)
        };
        if unknown.iter().any(|&byte| byte != 0) {
            return Err(Failure::of(
                CLANGOR_ERROR_UNSUPPORTED,
                name,
                "sets a field that is newer than this library",
            ));
        }
        Ok(value)
    }

    pub fn read_or_default(self, name: &'static str) -> Answer<T> {
        if self.is_null() {
            Ok(T::default())
        } else {
            self.read(name)
        }
    }

    /// The size of the first gives the step.
    ///
    /// # Safety
    /// `count` must be the one that the caller gave for this pointer.
    pub unsafe fn read_all(self, count: usize, name: &'static str) -> Answer<Vec<T>> {
        let read = |index: usize| {
            let step = size_at(self.0, name)?;
            let each = self.0.wrapping_byte_add(index * step);
            if size_at(each, name)? != step {
                return Err(Failure::argument(name, "must all have the same `size`"));
            }
            Self(each).read(name)
        };
        (0..count).map(read).collect()
    }
}

impl<T: Growable> Out<T> {
    pub fn of(value: &mut T) -> Self {
        Self(value)
    }

    /// Checks the caller's struct before anything is taken for it, and returns what fills it.
    pub fn filler(self, name: &'static str) -> Answer<impl FnOnce(T)> {
        let size = size_at(self.0, name)?;
        Ok(move |value| self.fill(size, value))
    }

    /// Gives the caller's struct its size and its defaults.
    pub fn initialise(self, size: u32, name: &'static str) -> Answer {
        if self.is_null() {
            return Err(Failure::null(name));
        }
        check_size::<T>(size, name).map(|size| self.fill(size, T::default()))
    }

    /// Fields that the library does not know become zero.
    fn fill(self, size: usize, value: T) {
        let (known, start) = (size.min(size_of::<T>()), self.0.cast::<u8>());
        // SAFETY: the caller's struct is not null, and has `size` bytes, which is at least four.
        unsafe {
            ptr::copy_nonoverlapping((&raw const value).cast(), start, known);
            start.add(known).write_bytes(0, size - known);
            start.cast::<u32>().write_unaligned(size as u32);
        }
    }
}
