//! The installed library, as programs in other languages meet it.
#![cfg(target_os = "linux")]

mod examples;
mod guide;
mod interface;
mod site;
mod suites;
