#pragma once

#include <elevation/core/config.hpp>

namespace elevation::detail::inline ELEVATION_ISA {

/// Starts to bring a cache line in, where the compiler can ask for that.
ELEVATION_INLINE void fetch_early([[maybe_unused]] const void* address) {
#if defined(__GNUC__) || defined(__clang__)
    __builtin_prefetch(address);
#endif
}

} // namespace elevation::detail::inline ELEVATION_ISA
