#pragma once

// An output that is also an input would be read half-written, and differently on each back end.

#include <elevation/core/validate.hpp>

namespace elevation::detail::inline ELEVATION_ISA {

/// The two have one size, unless `in` is absent. It also catches one that is the other upside down.
[[nodiscard]] inline Status require_own_grid(const char* name, Grid<const std::uint8_t> out, const char* in_name,
                                             Grid<const std::uint8_t> in) {
    if (in.row(0) == out.row(0) || in.row(0) == out.row(out.height() - 1)) {
        return Error{ErrorCode::invalid_argument, name, " is the same memory as ", in_name,
                     ", and must be a grid of its own"};
    }
    return {};
}

/// `out` has the map's size, and is none of its grids.
[[nodiscard]] inline Status require_tier_output(const char* name, Grid<const std::uint8_t> out, const Tiers& tiers) {
    ELEVATION_TRY(require_grid(name, out, tiers.size));
    ELEVATION_TRY(require_own_grid(name, out, "level", tiers.level));
    ELEVATION_TRY(require_own_grid(name, out, "ramp", tiers.ramp));
    return require_own_grid(name, out, "blocked", tiers.blocked);
}

} // namespace elevation::detail::inline ELEVATION_ISA
