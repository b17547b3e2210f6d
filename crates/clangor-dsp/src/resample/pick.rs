//! Gives each lane its own entry of a row. Up to a rate of 2 the entries lie within two vectors, so
//! contiguous loads and a permute do what a gather would, several times faster.

use fearless_simd::prelude::*;

/// A span that makes no promise about where the entries lie.
pub const ANYWHERE: usize = 0;

/// `row[first + index]` for each lane's index. Indices are within `SPAN` vectors.
#[inline(always)]
pub fn pick<S: Simd, const SPAN: usize>(
    simd: S,
    row: &[f32],
    first: usize,
    indices: S::i32s,
) -> S::f32s {
    if SPAN == ANYWHERE {
        return S::f32s::from_fn(simd, |lane| row[first + indices[lane] as usize]);
    }
    let len = SPAN * S::f32s::LEN;
    let near = &row[first..first + len];
    match simd.level() {
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        fearless_simd::Level::Avx2(avx2) => {
            S::f32s::from_slice(simd, &x86::pick_8::<SPAN>(avx2, near, indices.as_slice()))
        }
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        fearless_simd::Level::Avx512(avx512) => S::f32s::from_slice(
            simd,
            &x86::pick_16::<SPAN>(avx512, near, indices.as_slice()),
        ),
        // The mask changes no index. It shows the compiler that none is out of bounds.
        _ => S::f32s::from_fn(simd, |lane| near[indices[lane] as usize & (len - 1)]),
    }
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
        pub fn pick_8<const SPAN: usize>(avx2: Avx2, near: &[f32], indices: &[i32]) -> [f32; 8] {
            let indices = i32x8::from_slice(avx2, indices).into();
            let low = f32x8::from_slice(avx2, &near[..8]).into();
            let mut picked = _mm256_permutevar8x32_ps(low, indices);
            if SPAN == 2 {
                let high = f32x8::from_slice(avx2, &near[8..]).into();
                // Bit 3 of an index chooses the vector; the blend reads it from the sign.
                let in_high = _mm256_castsi256_ps(_mm256_slli_epi32::<28>(indices));
                picked = _mm256_blendv_ps(picked, _mm256_permutevar8x32_ps(high, indices), in_high);
            }
            f32x8::simd_from(avx2, picked).to_array()
        }
    );

    kernel!(
        #[inline(always)]
        pub fn pick_16<const SPAN: usize>(
            avx512: Avx512,
            near: &[f32],
            indices: &[i32],
        ) -> [f32; 16] {
            let indices = i32x16::from_slice(avx512, indices).into();
            let low = f32x16::from_slice(avx512, &near[..16]).into();
            let picked = if SPAN == 2 {
                _mm512_permutex2var_ps(low, indices, f32x16::from_slice(avx512, &near[16..]).into())
            } else {
                _mm512_permutexvar_ps(indices, low)
            };
            f32x16::simd_from(avx512, picked).to_array()
        }
    );
}
