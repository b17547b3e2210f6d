//! Turns vectors of consecutive frames into vectors of one frame from each row, and back. A
//! recursive filter cannot run along a vector, but it can run a different row in every lane.

use fearless_simd::{f32x16, prelude::*};

use crate::simd::{MAX_LANES, load, store};
use crate::{BLOCK, Block};

/// Frames in a [`Tile`], on every path.
pub const TILE: usize = MAX_LANES;

/// A vector for each of a few frames. Lanes hold rows.
pub type Tile<S> = [<S as Simd>::f32s; TILE];

/// Values that lie side by side, at least a tile of them.
pub trait Row: AsRef<[f32]> + AsMut<[f32]> {}

impl<T: AsRef<[f32]> + AsMut<[f32]>> Row for T {}

/// Has `change` work on each tile of a vector of rows in turn, given the frame where it begins.
#[inline(always)]
pub fn each_tile<S: Simd>(
    simd: S,
    rows: &mut [Block],
    mut change: impl FnMut(&mut Tile<S>, usize),
) {
    for start in (0..BLOCK).step_by(TILE) {
        let mut tile = [S::f32s::splat(simd, 0.0); TILE];
        read_tile(simd, rows, start, &mut tile);
        change(&mut tile, start);
        write_tile(simd, &tile, rows, start);
    }
}

/// A tile with a lane for every row, on any path. Narrower vectors then take turns, and hide each other's latency.
pub type WideTile<S> = [f32x16<S>; TILE];

/// As [`read_tile`], of [`MAX_LANES`] rows.
#[inline(always)]
pub fn read_wide<S: Simd>(simd: S, rows: &[impl Row], frame: usize) -> WideTile<S> {
    let (mut wide, mut tile) = (
        [f32x16::splat(simd, 0.0); TILE],
        [S::f32s::splat(simd, 0.0); TILE],
    );
    for group in 0..MAX_LANES / S::f32s::LEN {
        let first = group * S::f32s::LEN;
        read_tile(simd, &rows[first..], frame, &mut tile);
        for (wide, part) in wide.iter_mut().zip(tile) {
            store::<S>(part, &mut wide.as_mut_slice()[first..]);
        }
    }
    wide
}

/// Puts a tile where [`read_wide`] would find it.
#[inline(always)]
pub fn write_wide<S: Simd>(simd: S, wide: &WideTile<S>, rows: &mut [impl Row], frame: usize) {
    let mut tile = [S::f32s::splat(simd, 0.0); TILE];
    for group in 0..MAX_LANES / S::f32s::LEN {
        let first = group * S::f32s::LEN;
        for (part, wide) in tile.iter_mut().zip(wide) {
            *part = load(simd, &wide.as_slice()[first..]);
        }
        write_tile(simd, &tile, &mut rows[first..], frame);
    }
}

/// Fills `tile` from `frame` onwards in as many of `rows` as there are lanes.
#[inline(always)]
pub fn read_tile<S: Simd>(simd: S, rows: &[impl Row], frame: usize, tile: &mut Tile<S>) {
    let lanes = S::f32s::LEN;
    for (index, part) in tile.chunks_exact_mut(lanes).enumerate() {
        let mut square = [S::f32s::splat(simd, 0.0); MAX_LANES];
        for (vector, row) in square.iter_mut().zip(&rows[..lanes]) {
            *vector = load(simd, &row.as_ref()[frame..frame + TILE][index * lanes..]);
        }
        transpose(simd, &mut square);
        part.copy_from_slice(&square[..lanes]);
    }
}

/// Puts a tile where [`read_tile`] would find it.
#[inline(always)]
pub fn write_tile<S: Simd>(simd: S, tile: &Tile<S>, rows: &mut [impl Row], frame: usize) {
    let lanes = S::f32s::LEN;
    for (index, part) in tile.chunks_exact(lanes).enumerate() {
        let mut square = [S::f32s::splat(simd, 0.0); MAX_LANES];
        square[..lanes].copy_from_slice(part);
        transpose(simd, &mut square);
        for (vector, row) in square.iter().zip(&mut rows[..lanes]) {
            store::<S>(
                *vector,
                &mut row.as_mut()[frame..frame + TILE][index * lanes..],
            );
        }
    }
}

/// Transposes as many vectors as there are lanes. Each round interleaves pairs of vectors, and so
/// trades one bit of a lane's number for one of its vector's.
#[inline(always)]
fn transpose<S: Simd>(simd: S, square: &mut [S::f32s; MAX_LANES]) {
    let lanes = S::f32s::LEN;
    // Interleaving within fours is the quicker kind, so it does the two rounds that it can.
    for four in square[..lanes].as_chunks_mut::<4>().0 {
        for _ in 0..2 {
            let [a, b] = interleave::<S, false>(simd, four[0], four[2]);
            let [c, d] = interleave::<S, false>(simd, four[1], four[3]);
            *four = [a, b, c, d];
        }
    }
    for _ in 2..lanes.ilog2() {
        let before = *square;
        for row in 0..lanes / 2 {
            let (first, second) = (row / 4 * 8 + row % 4, row / 4 * 8 + row % 4 + 4);
            [square[first], square[second]] =
                interleave::<S, true>(simd, before[row], before[row + lanes / 2]);
        }
    }
}

/// Interleaves whole groups of four lanes if `FOURS`, and otherwise the lanes within each group.
#[inline(always)]
fn interleave<S: Simd, const FOURS: bool>(simd: S, a: S::f32s, b: S::f32s) -> [S::f32s; 2] {
    match simd.level() {
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        fearless_simd::Level::Avx2(avx2) => {
            let [low, high] = x86::interleave_8::<FOURS>(avx2, a.as_slice(), b.as_slice());
            [load(simd, &low), load(simd, &high)]
        }
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        fearless_simd::Level::Avx512(avx512) => {
            let [low, high] = x86::interleave_16::<FOURS>(avx512, a.as_slice(), b.as_slice());
            [load(simd, &low), load(simd, &high)]
        }
        // Every other level has one group of four.
        _ => a.interleave(b).into(),
    }
}

#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
mod x86 {
    #[cfg(target_arch = "x86")]
    use std::arch::x86::*;
    #[cfg(target_arch = "x86_64")]
    use std::arch::x86_64::*;

    use fearless_simd::{f32x8, f32x16, i32x16, kernel, prelude::*};

    kernel!(
        #[inline(always)]
        pub fn interleave_8<const FOURS: bool>(avx2: Avx2, a: &[f32], b: &[f32]) -> [[f32; 8]; 2] {
            let a = f32x8::from_slice(avx2, a).into();
            let b = f32x8::from_slice(avx2, b).into();
            let (low, high) = if FOURS {
                let low = _mm256_permute2f128_ps::<0x20>(a, b);
                (low, _mm256_permute2f128_ps::<0x31>(a, b))
            } else {
                (_mm256_unpacklo_ps(a, b), _mm256_unpackhi_ps(a, b))
            };
            let low = f32x8::simd_from(avx2, low).to_array();
            [low, f32x8::simd_from(avx2, high).to_array()]
        }
    );

    kernel!(
        #[inline(always)]
        pub fn interleave_16<const FOURS: bool>(
            avx512: Avx512,
            a: &[f32],
            b: &[f32],
        ) -> [[f32; 16]; 2] {
            let a = f32x16::from_slice(avx512, a).into();
            let b = f32x16::from_slice(avx512, b).into();
            let (low, high) = if FOURS {
                let lanes = [0, 1, 2, 3, 16, 17, 18, 19, 4, 5, 6, 7, 20, 21, 22, 23];
                let lanes = i32x16::from_slice(avx512, &lanes);
                let low = _mm512_permutex2var_ps(a, lanes.into(), b);
                (low, _mm512_permutex2var_ps(a, (lanes + 8).into(), b))
            } else {
                (_mm512_unpacklo_ps(a, b), _mm512_unpackhi_ps(a, b))
            };
            let low = f32x16::simd_from(avx512, low).to_array();
            [low, f32x16::simd_from(avx512, high).to_array()]
        }
    );
}
