#pragma once

#include <elevation/detail/base/dispatch.hpp>
#include <elevation/detail/mapgen/noise_job.hpp>

#if ELEVATION_WITH_KERNELS
#include <elevation/detail/mapgen/noise_kernel.hpp>
#endif

namespace elevation::detail::inline ELEVATION_ISA {

/// Writes the samples from `origin` on. Each depends on its place alone, so a field can be made in pieces.
inline void fill_noise(const Noise& noise, Grid<std::int16_t> out, Backend backend, Tile origin = {}) {
    dispatch(backend, NoiseJob{noise, out, origin, false});
}

/// Lays another octave over `out`.
inline void add_noise(const Noise& noise, Grid<std::int16_t> out, Backend backend, Tile origin = {}) {
    dispatch(backend, NoiseJob{noise, out, origin, true});
}

/// The frequency of a lattice with cells of this many samples.
[[nodiscard]] constexpr std::uint32_t noise_frequency_for(std::int32_t feature_size) {
    return noise_frequency_one / static_cast<std::uint32_t>(feature_size);
}

} // namespace elevation::detail::inline ELEVATION_ISA
