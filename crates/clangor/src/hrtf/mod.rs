//! Head-related transfer functions, in the form that is mixed: a few filters that all voices share, and for each
//! direction a gain into each filter and a delay between the ears.
//!
//! | Module | Job |
//! |---|---|
//! | `table` | That form, and its bytes |
//! | `head` | A table at the mix rate, which answers for any direction |
//! | `mesh` | Triangles between the measured directions |
//! | `sofa` | Reads and checks a SOFA file |
//! | `analysis` | The spectra, octave levels and delays of its responses |
//! | `fit` | The table that comes nearest to those |
//!
//! `kemar.bin` is the built-in table. `kemar.md` gives its credit, and says how it is made.

#[cfg(feature = "sofa")]
mod analysis;
#[cfg(feature = "sofa")]
mod fit;
mod head;
mod mesh;
#[cfg(feature = "sofa")]
mod sofa;
mod table;
#[cfg(all(test, feature = "sofa"))]
mod tests;

use std::fmt;
use std::sync::Arc;

pub(crate) use self::head::Head;
pub(crate) use self::table::Response;
use self::table::Table;
use crate::wire::Wire;

const KEMAR: &[u8] = include_bytes!("kemar.bin");

/// How a head and its ears change a sound from each direction, for [`Layout::Binaural`](crate::Layout::Binaural).
///
/// The default is built in. It is derived from the KEMAR measurements of Bill Gardner and Keith Martin, copyright 1994
/// by the MIT Media Laboratory, who ask to be cited wherever the data is used. With the `sofa` feature, any other can
/// be read from a SOFA file. Clones share their memory.
#[derive(Clone)]
pub struct Hrtf(Arc<Table>);

impl Default for Hrtf {
    fn default() -> Self {
        Self(Arc::new(Table::from_bytes(KEMAR)))
    }
}

impl Wire for Hrtf {
    fn put(&self, out: &mut Vec<u8>) {
        self.0.put(out);
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        Table::take(bytes)
            .filter(Table::is_valid)
            .map(|table| Self(Arc::new(table)))
    }
}

impl fmt::Debug for Hrtf {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Hrtf")
            .field("directions", &self.0.points.len())
            .finish_non_exhaustive()
    }
}
