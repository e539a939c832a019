#pragma once

#include <elevation/detail/water/cells.hpp>

namespace elevation::detail::inline ELEVATION_ISA::water {

[[nodiscard]] inline double metres_of(std::int64_t units) { return static_cast<double>(units) / water_units_per_metre; }

/// An option named `least_depth`, as the fewest units that count as wet.
[[nodiscard]] inline Result<std::int32_t> least_units(double metres) {
    ELEVATION_TRY(require_between("least_depth", metres, 0, 1000));
    return larger(static_cast<std::int32_t>(metres * water_units_per_metre), 1);
}

} // namespace elevation::detail::inline ELEVATION_ISA::water
