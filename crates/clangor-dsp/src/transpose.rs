//! Turns vectors of consecutive frames into vectors of one frame from each row, and back. A
//! recursive filter cannot run along a vector, but it can run a different row in every lane.

use fearless_simd::prelude::*;

use crate::Block;
use crate::simd::{MAX_LANES, load, store};

/// Frames in a [`Tile`], on every path.
pub const TILE: usize = MAX_LANES;

/// A vector for each of a few frames. Lanes hold rows.
pub type Tile<S> = [<S as Simd>::f32s; TILE];

/// The tile that begins at `frame`, from as many of `rows` as there are lanes.
#[inline(always)]
pub fn read_tile<S: Simd>(simd: S, rows: &[Block], frame: usize) -> Tile<S> {
    let lanes = S::f32s::LEN;
    let mut tile = [S::f32s::splat(simd, 0.0); TILE];
    for (index, square) in tile.chunks_exact_mut(lanes).enumerate() {
        for (vector, row) in square.iter_mut().zip(&rows[..lanes]) {
            *vector = load(simd, &row[frame..frame + TILE][index * lanes..]);
        }
        transpose(simd, square);
    }
    tile
}

/// Puts a tile where [`read_tile`] would find it.
#[inline(always)]
pub fn write_tile<S: Simd>(simd: S, mut tile: Tile<S>, rows: &mut [Block], frame: usize) {
    let lanes = S::f32s::LEN;
    for (index, square) in tile.chunks_exact_mut(lanes).enumerate() {
        transpose(simd, square);
        for (vector, row) in square.iter().zip(&mut rows[..lanes]) {
            store::<S>(*vector, &mut row[frame..frame + TILE][index * lanes..]);
        }
    }
}

/// Transposes as many vectors as there are lanes, by interleaving their halves once for each bit
/// of a lane's number.
#[inline(always)]
fn transpose<S: Simd>(simd: S, square: &mut [S::f32s]) {
    let lanes = S::f32s::LEN;
    for _ in 0..lanes.ilog2() {
        let mut next = [S::f32s::splat(simd, 0.0); MAX_LANES];
        for row in 0..lanes / 2 {
            (next[2 * row], next[2 * row + 1]) = square[row].interleave(square[row + lanes / 2]);
        }
        square.copy_from_slice(&next[..lanes]);
    }
}
