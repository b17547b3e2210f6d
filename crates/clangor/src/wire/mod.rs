//! Values as bytes, for the files that Clangor writes.
//!
//! Whole numbers are LEB128, floats are little-endian, a list is its length and then its items, and a choice is a tag
//! and then its fields. What users have stored must go on opening, so every tag and every order of fields is written
//! out where the macros are used. None may change: a new meaning takes a new tag.
//!
//! | Module | Job |
//! |---|---|
//! | `records` | A file as a header and a run of checksummed records |
//! | `blob` | Bytes of any length among those records, which are read in place and checked as they are |

mod blob;
mod records;

use std::ops::Range;
use std::path::PathBuf;

pub(crate) use self::blob::Blob;
pub(crate) use self::records::{Fault, Format, RecordReader, RecordWriter};

pub(crate) trait Wire: Sized {
    fn put(&self, out: &mut Vec<u8>);

    /// Reads from the front of `bytes`, or gives `None` if they are not such a value.
    fn take(bytes: &mut &[u8]) -> Option<Self>;

    fn to_wire(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.put(&mut bytes);
        bytes
    }
}

/// Implements [`Wire`] for a struct, by its fields in the order given.
macro_rules! wire_struct {
    ($name:ty { $($field:tt),* $(,)? }) => {
        impl $crate::wire::Wire for $name {
            #[inline]
            fn put(&self, out: &mut Vec<u8>) {
                $($crate::wire::Wire::put(&self.$field, out);)*
            }

            fn take(bytes: &mut &[u8]) -> Option<Self> {
                Some(Self { $($field: $crate::wire::Wire::take(bytes)?),* })
            }
        }
    };
}

/// Implements [`Wire`] for an enum, by a tag for each variant and then its fields.
macro_rules! wire_enum {
    ($name:ty { $($tag:literal => $variant:ident $(($($item:ident),*))? $({$($field:ident),*})?),* $(,)? }) => {
        impl $crate::wire::Wire for $name {
            fn put(&self, out: &mut Vec<u8>) {
                match self {
                    $(Self::$variant $(($($item),*))? $({$($field),*})? => {
                        out.push($tag);
                        $($($crate::wire::Wire::put($item, out);)*)?
                        $($($crate::wire::Wire::put($field, out);)*)?
                    })*
                }
            }

            fn take(bytes: &mut &[u8]) -> Option<Self> {
                match *bytes.split_off_first()? {
                    $($tag => {
                        $($(let $item = $crate::wire::Wire::take(bytes)?;)*)?
                        $($(let $field = $crate::wire::Wire::take(bytes)?;)*)?
                        Some(Self::$variant $(($($item),*))? $({$($field),*})?)
                    })*
                    _ => None,
                }
            }
        }
    };
}

pub(crate) use {wire_enum, wire_struct};

impl Wire for u64 {
    #[inline]
    fn put(&self, out: &mut Vec<u8>) {
        let mut rest = *self;
        while rest >= 0x80 {
            out.push(rest as u8 | 0x80);
            rest >>= 7;
        }
        out.push(rest as u8);
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        let mut value = 0;
        for shift in (0..Self::BITS).step_by(7) {
            let byte = *bytes.split_off_first()?;
            value |= Self::from(byte & 0x7F) << shift;
            if byte < 0x80 {
                return Some(value);
            }
        }
        None
    }
}

macro_rules! wire_as_u64 {
    ($($name:ty),*) => {$(
        impl Wire for $name {
            #[inline]
            fn put(&self, out: &mut Vec<u8>) {
                (*self as u64).put(out);
            }

            fn take(bytes: &mut &[u8]) -> Option<Self> {
                u64::take(bytes)?.try_into().ok()
            }
        }
    )*};
}

wire_as_u64!(u8, u16, u32, usize, bool);

/// Nothing that is stored is NaN, so nothing that is read may be.
macro_rules! wire_float {
    ($($name:ty),*) => {$(
        impl Wire for $name {
            #[inline]
            fn put(&self, out: &mut Vec<u8>) {
                out.extend_from_slice(&self.to_le_bytes());
            }

            fn take(bytes: &mut &[u8]) -> Option<Self> {
                let value = Self::from_le_bytes(bytes.split_off(..size_of::<Self>())?.try_into().ok()?);
                (!value.is_nan()).then_some(value)
            }
        }
    )*};
}

wire_float!(f32, f64);

impl<T: Wire> Wire for Option<T> {
    #[inline]
    fn put(&self, out: &mut Vec<u8>) {
        self.is_some().put(out);
        self.iter().for_each(|value| value.put(out));
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        match bool::take(bytes)? {
            true => T::take(bytes).map(Some),
            false => Some(None),
        }
    }
}

/// Writes items as a `Vec` of them is written.
pub(crate) fn put_list<T: Wire>(items: &[T], out: &mut Vec<u8>) {
    items.len().put(out);
    items.iter().for_each(|item| item.put(out));
}

impl<T: Wire> Wire for Vec<T> {
    fn put(&self, out: &mut Vec<u8>) {
        put_list(self, out);
    }

    /// Memory is taken as items are found, and not on the length's word.
    fn take(bytes: &mut &[u8]) -> Option<Self> {
        (0..usize::take(bytes)?).map(|_| T::take(bytes)).collect()
    }
}

impl<T: Wire + Default, const N: usize> Wire for [T; N] {
    #[inline]
    fn put(&self, out: &mut Vec<u8>) {
        self.iter().for_each(|item| item.put(out));
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        let mut items = std::array::from_fn(|_| T::default());
        for item in &mut items {
            *item = T::take(bytes)?;
        }
        Some(items)
    }
}

impl<A: Wire, B: Wire> Wire for (A, B) {
    fn put(&self, out: &mut Vec<u8>) {
        self.0.put(out);
        self.1.put(out);
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        Some((A::take(bytes)?, B::take(bytes)?))
    }
}

impl Wire for String {
    fn put(&self, out: &mut Vec<u8>) {
        self.len().put(out);
        out.extend_from_slice(self.as_bytes());
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        let length = usize::take(bytes)?;
        Some(str::from_utf8(bytes.split_off(..length)?).ok()?.to_owned())
    }
}

/// A stored path only labels messages. It is written alike on every system.
impl Wire for PathBuf {
    fn put(&self, out: &mut Vec<u8>) {
        self.to_string_lossy().replace('\\', "/").put(out);
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        String::take(bytes).map(Self::from)
    }
}

wire_struct!(Range<u64> { start, end });
