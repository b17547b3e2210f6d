//! Loads a peer that is in C at run time, so that the benchmark builds without it.

use std::ffi::{CStr, c_char, c_void};

use anyhow::{Context, Result, ensure};
use libloading::Library;

/// One of a library's own objects.
pub type Handle = *mut c_void;

/// Declares `Api`, which holds a library's functions under their own names.
macro_rules! api {
    ($($name:ident: $signature:ty,)*) => {
        /// The library's functions.
        #[allow(non_snake_case, reason = "these are the library's names")]
        pub struct Api {
            $($name: $signature,)*
        }

        impl Api {
            /// Loads the library that the environment's `variable` names.
            pub fn load(variable: &str) -> anyhow::Result<Self> {
                let library = $crate::engines::library::open(variable)?;
                Ok(Self {
                    // SAFETY: each signature is that of the library's headers, and it is never unloaded.
                    $($name: *unsafe { library.get(stringify!($name).as_bytes()) }?,)*
                })
            }
        }
    };
}
pub(super) use api;

/// Loads the library that the environment's `variable` names, for the rest of the process.
pub fn open(variable: &str) -> Result<&'static Library> {
    let path = std::env::var_os(variable)
        .with_context(|| format!("`{variable}` is not set, as `bench/run` would set it"))?;
    // SAFETY: it is one of the peers, whose initialisers need nothing of the caller.
    Ok(Box::leak(Box::new(unsafe { Library::new(path) }?)))
}

/// # Safety
/// `text` must be null, or a live C string.
pub unsafe fn copy_text(text: *const c_char) -> Result<String> {
    ensure!(!text.is_null(), "the library did not answer a query");
    // SAFETY: it is not null, so the caller vouches for it.
    Ok(unsafe { CStr::from_ptr(text) }.to_string_lossy().into())
}
