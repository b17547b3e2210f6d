//! Gives each lane its own frame. Up to a rate of about 4 the frames lie within a few vectors, so
//! contiguous loads and permutes do what a gather would, several times faster.

use fearless_simd::prelude::*;

use crate::simd::{MAX_LANES, load};

/// A span that makes no promise about where the frames lie.
pub const ANYWHERE: usize = 0;

/// `near[index]` for each lane's index. Indices are within `SPAN` vectors: one, two or four.
#[inline(always)]
pub fn pick<S: Simd, const SPAN: usize>(simd: S, near: &[f32], indices: S::i32s) -> S::f32s {
    let lanes = S::f32s::LEN;
    if SPAN == ANYWHERE {
        // Neither this nor the mask below changes an index. They show the compiler that none is out of bounds.
        let last = near.len() - 1;
        return S::f32s::from_fn(simd, |lane| near[(indices[lane] as usize).min(last)]);
    }
    if lanes == 4 && SPAN > 2 {
        return S::f32s::from_fn(simd, |lane| {
            near[indices[lane] as usize & (SPAN * lanes - 1)]
        });
    }
    let low = load(simd, near);
    if SPAN == 1 {
        return pick_of_one(simd, low, indices);
    }
    let low = pick_of_two(simd, [low, load(simd, &near[lanes..])], indices);
    if SPAN == 2 {
        return low;
    }
    let high = [
        load(simd, &near[2 * lanes..]),
        load(simd, &near[3 * lanes..]),
    ];
    (indices.simd_lt(2 * lanes as i32)).select(low, pick_of_two(simd, high, indices))
}

/// The vector that starts less than a vector into `near`. A wide load that crosses a cache line takes twice as
/// long, so a filter takes half of its taps this way.
#[inline(always)]
pub fn slid<S: Simd>(simd: S, near: &[f32], first: usize) -> S::f32s {
    match S::f32s::LEN {
        MAX_LANES => pick::<S, 2>(
            simd,
            near,
            S::i32s::from_fn(simd, |lane| (first + lane) as i32),
        ),
        _ => load(simd, &near[first..]),
    }
}

#[inline(always)]
fn pick_of_one<S: Simd>(simd: S, near: S::f32s, indices: S::i32s) -> S::f32s {
    match simd.level() {
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        fearless_simd::Level::Avx2(avx2) => {
            load(simd, &x86::of_8(avx2, near.as_slice(), indices.as_slice()))
        }
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        fearless_simd::Level::Avx512(avx512) => load(
            simd,
            &x86::of_16(avx512, near.as_slice(), indices.as_slice()),
        ),
        _ => S::f32s::from_bytes(
            near.to_bytes()
                .swizzle_dyn(bytes_at::<S, 1>(indices).to_bytes()),
        ),
    }
}

/// Indices wrap round the two vectors.
#[inline(always)]
fn pick_of_two<S: Simd>(simd: S, [low, high]: [S::f32s; 2], indices: S::i32s) -> S::f32s {
    let (first, second) = (low.as_slice(), high.as_slice());
    match simd.level() {
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        fearless_simd::Level::Avx2(avx2) => load(
            simd,
            &x86::of_8_and_8(avx2, first, second, indices.as_slice()),
        ),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        fearless_simd::Level::Avx512(avx512) => load(
            simd,
            &x86::of_16_and_16(avx512, first, second, indices.as_slice()),
        ),
        _ => {
            let _ = (first, second);
            let bytes = bytes_at::<S, 2>(indices).to_bytes();
            S::f32s::from_bytes(low.to_bytes().concat_swizzle_dyn(high.to_bytes(), bytes))
        }
    }
}

/// The places of each entry's four bytes, for a table lookup such as NEON's.
#[inline(always)]
fn bytes_at<S: Simd, const SPAN: usize>(indices: S::i32s) -> S::i32s {
    (indices & (SPAN * S::f32s::LEN - 1) as i32) * 0x0404_0404 + i32::from_ne_bytes([0, 1, 2, 3])
}

#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
mod x86 {
    #[cfg(target_arch = "x86")]
    use std::arch::x86::*;
    #[cfg(target_arch = "x86_64")]
    use std::arch::x86_64::*;

    use fearless_simd::{f32x8, f32x16, i32x8, i32x16, kernel, prelude::*};

    kernel!(
        #[inline(always)]
        pub fn of_8(avx2: Avx2, near: &[f32], indices: &[i32]) -> [f32; 8] {
            let near = f32x8::from_slice(avx2, near).into();
            let picked = _mm256_permutevar8x32_ps(near, i32x8::from_slice(avx2, indices).into());
            f32x8::simd_from(avx2, picked).to_array()
        }
    );

    kernel!(
        #[inline(always)]
        pub fn of_8_and_8(avx2: Avx2, low: &[f32], high: &[f32], indices: &[i32]) -> [f32; 8] {
            let indices = i32x8::from_slice(avx2, indices).into();
            let low = _mm256_permutevar8x32_ps(f32x8::from_slice(avx2, low).into(), indices);
            let high = _mm256_permutevar8x32_ps(f32x8::from_slice(avx2, high).into(), indices);
            // Bit 3 of an index chooses the vector; the blend reads it from the sign.
            let in_high = _mm256_castsi256_ps(_mm256_slli_epi32::<28>(indices));
            f32x8::simd_from(avx2, _mm256_blendv_ps(low, high, in_high)).to_array()
        }
    );

    kernel!(
        #[inline(always)]
        pub fn of_16(avx512: Avx512, near: &[f32], indices: &[i32]) -> [f32; 16] {
            let near = f32x16::from_slice(avx512, near).into();
            let picked = _mm512_permutexvar_ps(i32x16::from_slice(avx512, indices).into(), near);
            f32x16::simd_from(avx512, picked).to_array()
        }
    );

    kernel!(
        #[inline(always)]
        pub fn of_16_and_16(
            avx512: Avx512,
            low: &[f32],
            high: &[f32],
            indices: &[i32],
        ) -> [f32; 16] {
            let low = f32x16::from_slice(avx512, low).into();
            let high = f32x16::from_slice(avx512, high).into();
            let picked =
                _mm512_permutex2var_ps(low, i32x16::from_slice(avx512, indices).into(), high);
            f32x16::simd_from(avx512, picked).to_array()
        }
    );
}
