#pragma once

#include <elevation/core/result.hpp>
#include <elevation/core/surface.hpp>

namespace elevation {

/// Whether a view is sound: a size within 1..`max_side`, and every grid absent or of that size, with rows that do not
/// overlap. Bulk calls do this themselves; call it once after wrapping an engine's arrays for point queries.
[[nodiscard]] ELEVATION_API Status validate(const Tiers& tiers);

/// As above, and both scales are finite and above 0.
[[nodiscard]] ELEVATION_API Status validate(const Surface& surface);

namespace detail {

[[nodiscard]] ELEVATION_API Status require_map_size(Size size);
[[nodiscard]] ELEVATION_API Status require_shape(const char* name, Size size, std::ptrdiff_t stride, Size expected);

/// `name` is how the message calls the grid: the parameter's name.
template <class T, class At>
[[nodiscard]] Status require_grid(const char* name, Grid<T, At> grid, Size expected) {
    return require_shape(name, grid.size(), grid.stride(), expected);
}

template <class T, class At>
[[nodiscard]] Status allow_grid(const char* name, Grid<T, At> grid, Size expected) {
    return grid.empty() ? Status{} : require_grid(name, grid, expected);
}

/// For an owner whose `size` is empty until `type::create` makes it.
[[nodiscard]] ELEVATION_API Status require_made(const char* type, Size size);

[[nodiscard]] ELEVATION_API Status require_finite(const char* name, double value);
[[nodiscard]] ELEVATION_API Status require_positive(const char* name, double value);

/// Both ends are allowed.
[[nodiscard]] ELEVATION_API Status require_between(const char* name, double value, double low, double high);
[[nodiscard]] ELEVATION_API Status require_in_range(const char* name, std::int64_t value, std::int64_t low,
                                                    std::int64_t high);

} // namespace detail
} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/base/validate.ipp>
#endif
