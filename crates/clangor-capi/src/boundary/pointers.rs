//! Pointers from C. Only a caller can make one of these, and by the header's rules it is null or else valid, as its
//! type, for the length of the call. Nothing here keeps one longer, except a [`User`].

use std::ffi::c_void;
use std::{ptr, slice};

use super::{Answer, Failure};

/// `const T *`. Every pattern of bits must be a `T`.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct In<T>(pub(super) *const T);

/// `const void *`.
pub type Bytes = In<u8>;

/// `T *`, which need not be initialised.
#[repr(transparent)]
pub struct Out<T>(pub(super) *mut T);

/// The caller's own `void *`, which is only ever handed back.
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub struct User(*mut c_void);

// SAFETY: it is never read through, and the header says on which threads each callback is given it.
unsafe impl Send for User {}
// SAFETY: as for `Send`.
unsafe impl Sync for User {}

impl User {
    pub fn is_null(self) -> bool {
        self.0.is_null()
    }
}

impl<T> Default for In<T> {
    fn default() -> Self {
        Self(ptr::null())
    }
}

/// Whether `count` of `T` could be at `start`.
fn check_array<T>(start: *const T, count: usize, name: &'static str) -> Answer {
    if start.is_null() {
        Err(Failure::null(name))
    } else if !start.is_aligned() {
        Err(Failure::argument(name, "is not aligned for its type"))
    } else if count > isize::MAX as usize / size_of::<T>() {
        Err(Failure::argument(name, "has an impossible count"))
    } else {
        Ok(())
    }
}

impl<T: Copy> In<T> {
    pub fn is_null(&self) -> bool {
        self.0.is_null()
    }

    /// # Safety
    /// `count` must be the one that the caller gave for this pointer.
    pub unsafe fn slice(&self, count: usize, name: &'static str) -> Answer<&[T]> {
        if count == 0 {
            return Ok(&[]);
        }
        check_array(self.0, count, name)?;
        // SAFETY: the caller says that there are this many.
        Ok(unsafe { slice::from_raw_parts(self.0, count) })
    }
}

impl<T: Copy, const N: usize> In<[T; N]> {
    pub fn get(self, name: &'static str) -> Answer<[T; N]> {
        check_array(self.0, 1, name)?;
        // SAFETY: it is not null, so it is valid.
        Ok(unsafe { self.0.read() })
    }
}

impl<T> Out<T> {
    pub fn is_null(&self) -> bool {
        self.0.is_null()
    }

    /// Zeroes it, so that it holds that if the call fails. Arrays are set in one go instead, since they may be inputs
    /// too.
    pub fn cleared(&mut self, name: &'static str) -> Answer<&mut T>
    where
        T: Default,
    {
        self.set(name, T::default())?;
        // SAFETY: it has just been checked and written.
        Ok(unsafe { &mut *self.0 })
    }

    pub fn set(&self, name: &'static str, value: T) -> Answer {
        check_array(self.0, 1, name)?;
        // SAFETY: it is not null, so it is valid.
        unsafe { self.0.write(value) };
        Ok(())
    }

    /// For an output that the caller may do without.
    pub fn offer(&self, value: T) {
        _ = self.set("", value);
    }

    /// An array that the caller has filled, or with `clears` one that is zeroed here.
    ///
    /// # Safety
    /// `count` must be the one that the caller gave for this pointer, and `T` must be made of numbers.
    pub unsafe fn slice(
        &mut self,
        count: usize,
        clears: bool,
        name: &'static str,
    ) -> Answer<&mut [T]> {
        if count == 0 {
            return Ok(&mut []);
        }
        check_array(self.0, count, name)?;
        // SAFETY: the caller says that there are this many, and zeros are numbers.
        unsafe {
            if clears {
                self.0.write_bytes(0, count);
            }
            Ok(slice::from_raw_parts_mut(self.0, count))
        }
    }
}
