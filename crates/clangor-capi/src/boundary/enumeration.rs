//! Integers that stand for the variants of an enum.

/// Declares the integer's type and constants, and its conversions.
macro_rules! enumeration {
    ($(#[$doc:meta])* pub enum $name:ident: $rust:ty {
        $($(#[$constant_doc:meta])* $constant:ident = $number:literal => $variant:expr,)*
    }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Default, PartialEq)]
        #[repr(transparent)]
        pub struct $name(i32);

        $($(#[$constant_doc])* pub const $constant: $name = $name($number);)*

        #[allow(dead_code, reason = "most cross in only one direction")]
        impl $name {
            pub fn get(self) -> $crate::boundary::Answer<$rust> {
                match self {
                    $($constant => Ok($variant),)*
                    _ => Err($crate::boundary::Failure::argument(stringify!($name), "has no such value")),
                }
            }

            pub fn of(variant: $rust) -> Self {
                $(if variant == $variant { return $constant; })*
                Self(-1)
            }
        }
    };
}
pub(crate) use enumeration;
