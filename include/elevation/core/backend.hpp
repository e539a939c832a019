#pragma once

#include <elevation/detail/base/std_api.hpp>

namespace elevation {

/// An instruction set that bulk calls can run on. Integer results are the same on all. The numbers never change.
enum class Backend : std::uint8_t { scalar = 0, sse2 = 1, avx2 = 2, avx512 = 3, neon = 4, wasm = 5 };

namespace detail {
inline constexpr std::array backends{Backend::scalar, Backend::sse2, Backend::avx2,
                                     Backend::avx512, Backend::neon, Backend::wasm};
} // namespace detail

/// Slowest first within each family of CPUs. Later releases may have more.
inline constexpr std::span<const Backend> all_backends{detail::backends};

/// The enumerator's own name, such as "avx2".
[[nodiscard]] ELEVATION_API const char* name_of(Backend backend);

/// Whether this build has the back end and this CPU runs it. A header-only build has two: `scalar`, and the best that
/// its compiler flags allow. `ELEVATION_DISPATCH` gives the single header all that `elevation::elevation` has.
[[nodiscard]] ELEVATION_API bool is_available(Backend backend);

/// The fastest available back end, which a new `Workspace` uses.
[[nodiscard]] ELEVATION_API Backend best_backend();

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/base/backend.ipp>
#endif
