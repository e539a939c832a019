#pragma once

// Shifts by a count that is known only at run time.

#include <elevation/detail/simd/batch.hpp>

namespace elevation::detail::inline ELEVATION_ISA {

/// The form of a count that this back end shifts by in one instruction. Make it once, outside the loop.
using ShiftCount = std::conditional_t<native_backend == Backend::sse2 || native_backend == Backend::wasm, std::int32_t,
                                      Batch<std::int32_t>>;

[[nodiscard]] ELEVATION_INLINE Batch<std::uint32_t> shifted_right(Batch<std::uint32_t> values, std::int32_t count) {
    return values >> count;
}

[[nodiscard]] ELEVATION_INLINE Batch<std::uint32_t> shifted_right(Batch<std::uint32_t> values,
                                                                  Batch<std::int32_t> counts) {
    return values >> xsimd::bitwise_cast<std::uint32_t>(counts);
}

} // namespace elevation::detail::inline ELEVATION_ISA
