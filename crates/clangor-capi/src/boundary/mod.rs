//! Makes what C passes safe to use, and turns failures and panics into results.
//!
//! | Module | Job |
//! |---|---|
//! | `calls` | Runs the body of a function, and keeps its message |
//! | `pointers`, `text` | Pointers and strings, in both directions |
//! | `growable` | Structs that begin with their size |
//! | `enumeration` | Integers that stand for the variants of an enum |
//! | `objects` | The table of everything that the caller must destroy |

mod calls;
mod enumeration;
mod growable;
mod objects;
mod pointers;
mod text;

pub use self::calls::{Answer, Failure, call, last_message, pure, realtime};
pub(crate) use self::enumeration::enumeration;
pub(crate) use self::growable::growable;
pub use self::growable::{Growable, check_reserved};
pub use self::objects::{Handle, Object, destroy};
pub use self::pointers::{Bytes, In, Out, User};
pub use self::text::{Text, Texts, c_string};
