#pragma once

// Vectors for the rows of the window round one viewer. Those are short, so that over 32 bytes a vector is mostly waste.

#include <elevation/tiers/detail/lane_masks.hpp>

namespace elevation::detail::inline ELEVATION_ISA {

using WindowArch = std::conditional_t<ELEVATION_X86_BITS == 512, xsimd::avx2, Arch>;

template <class T>
using WindowBatch = xsimd::batch<T, WindowArch>;

template <class T>
inline constexpr std::int32_t window_lanes = static_cast<std::int32_t>(WindowBatch<T>::size);

template <class T>
[[nodiscard]] ELEVATION_INLINE WindowBatch<T> load_window(const T* from) {
    return WindowBatch<T>::load_unaligned(from);
}

/// Not `store`: for a batch of another width, that name finds xsimd's, which needs alignment.
template <class T>
ELEVATION_INLINE void store_window(T* to, WindowBatch<T> values) {
    values.store_unaligned(to);
}

/// The top bit of each lane, and no bit above them.
[[nodiscard]] ELEVATION_INLINE std::uint64_t top_bits(WindowBatch<std::uint8_t> bytes) {
#if ELEVATION_X86_BITS >= 256
    return static_cast<std::uint32_t>(_mm256_movemask_epi8(bytes));
#else
    return bits_where(xsimd::bitwise_cast<std::int8_t>(bytes) < WindowBatch<std::int8_t>{0});
#endif
}

} // namespace elevation::detail::inline ELEVATION_ISA
