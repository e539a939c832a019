#pragma once

// A ray on its way across a world.

#include <elevation/core/validate.hpp>
#include <elevation/detail/shape/arguments.hpp>
#include <elevation/surface/hit.hpp>

namespace elevation::detail::inline ELEVATION_ISA::paging {

/// A stretch of a ray, by distance from its origin.
struct Stretch {
    double from;
    double to;

    [[nodiscard]] bool empty() const { return from > to; }

    /// The part in which a coordinate that starts at `start` and changes at `rate` is from `low` to `high`.
    [[nodiscard]] Stretch within(double start, double rate, double low, double high) const {
        if (magnitude(rate) < 1e-30) {
            return start >= low && start <= high ? *this : Stretch{1, 0};
        }
        const double first = (low - start) / rate;
        const double second = (high - start) / rate;
        return {larger(from, smaller(first, second)), smaller(to, larger(first, second))};
    }
};

inline Status require_ray(const Ray& ray, double max_distance) {
    for (const double coordinate : {ray.origin.x, ray.origin.y, ray.origin.z}) {
        ELEVATION_TRY(require_between("a coordinate of the ray's origin", coordinate, -1e8, 1e8));
    }
    if (!points_somewhere(ray.direction)) {
        return Error{ErrorCode::invalid_argument, "the ray's direction must be finite and not zero"};
    }
    // Infinity is allowed, and is told by its bits under any compiler flags.
    const bool is_endless = detail::same_bits<std::uint64_t>(max_distance) == 0x7FF0000000000000U;
    return is_endless ? Status{} : require_between("max_distance", max_distance, 0, 1.7976931348623157e308);
}

/// `max_distance` as a finite number.
inline double limit_of(const PickOptions& options) {
    constexpr double endless = PickOptions{}.max_distance;
    return is_missing(options.max_distance) ? endless : smaller(options.max_distance, endless);
}

} // namespace elevation::detail::inline ELEVATION_ISA::paging
