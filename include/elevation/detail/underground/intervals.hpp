#pragma once

// The arithmetic of one column's log.

#include <elevation/core/missing.hpp>
#include <elevation/detail/base/std_impl.hpp>
#include <elevation/underground/borehole.hpp>

namespace elevation::detail::inline ELEVATION_ISA::underground {

inline constexpr double max_height = max_borehole_height_mm / 1000.0;

/// No stratum, passage or voxel is thicker, in metres.
inline constexpr double max_thickness = 10000;

/// What a height that is missing or out of range becomes.
inline constexpr std::int32_t no_height = INT32_MIN;

[[nodiscard]] inline std::int32_t held_in_range(std::int64_t height_mm) {
    return static_cast<std::int32_t>(clamped<std::int64_t>(height_mm, -max_borehole_height_mm, max_borehole_height_mm));
}

/// To the nearest, and held in range. One product and no sum, so that no set of flags rounds it otherwise.
[[nodiscard]] inline std::int32_t millimetres(double metres) {
    return is_missing(metres) ? max_borehole_height_mm
                              : static_cast<std::int32_t>(std::lround(clamped(metres, -max_height, max_height) * 1000));
}

[[nodiscard]] inline std::int32_t height_of(float metres) {
    return is_missing(metres) || magnitude(metres) > max_height ? no_height : millimetres(metres);
}

/// The part between two heights. It is upside down if there is none.
[[nodiscard]] inline BoreholeInterval part_of(BoreholeInterval interval, std::int32_t low, std::int32_t high) {
    return {larger(interval.bottom_mm, low), smaller(interval.top_mm, high), interval.material, interval.id};
}

[[nodiscard]] inline std::int32_t thickness_between(const BoreholeInterval& interval, std::int32_t low,
                                                    std::int32_t high) {
    const BoreholeInterval part = part_of(interval, low, high);
    return larger(part.top_mm - part.bottom_mm, 0);
}

/// Of the interval that holds a height within the log.
[[nodiscard]] inline std::size_t index_at(const Borehole& column, std::int32_t height_mm) {
    std::size_t index = column.count - 1;
    while (column.log[index].bottom_mm > height_mm) {
        --index;
    }
    return index;
}

/// Adds to the top of a log, as far up as `top_mm`.
inline void stack(Borehole& column, std::int32_t top_mm, DigMaterial material) {
    const std::int32_t bottom_mm = column.count == 0 ? -max_borehole_height_mm : column.log[column.count - 1].top_mm;
    if (top_mm <= bottom_mm) {
        return;
    }
    if (column.count != 0 && column.log[column.count - 1].material == material) {
        column.log[column.count - 1].top_mm = top_mm;
    } else {
        column.log[column.count++] = {bottom_mm, top_mm, material, 0};
    }
}

/// Lays `fresh`, which is not empty, over the log. Fails, and changes nothing, if the log is too full.
inline bool overwrite(Borehole& column, BoreholeInterval fresh) {
    // Neighbours that only touch it are taken too, so that like joins like.
    const std::size_t first = index_at(column, larger(fresh.bottom_mm - 1, -max_borehole_height_mm));
    const std::size_t last = index_at(column, fresh.top_mm);
    const BoreholeInterval below = part_of(column.log[first], -max_borehole_height_mm, fresh.bottom_mm);
    const BoreholeInterval above = part_of(column.log[last], fresh.top_mm, max_borehole_height_mm);
    fresh.bottom_mm = below.conduit() == fresh.conduit() ? below.bottom_mm : fresh.bottom_mm;
    fresh.top_mm = above.conduit() == fresh.conduit() ? above.top_mm : fresh.top_mm;
    const std::size_t at = first + (below.bottom_mm < fresh.bottom_mm ? 1 : 0);
    const std::size_t rest = at + (above.top_mm > fresh.top_mm ? 2 : 1);
    const std::size_t kept = column.count - last - 1;
    if (rest + kept > column.log.size()) {
        return false;
    }
    std::memmove(column.log.data() + rest, column.log.data() + last + 1, kept * sizeof(BoreholeInterval));
    column.log[first] = below;
    column.log[rest - 1] = above;
    column.log[at] = fresh;
    column.count = rest + kept;
    return true;
}

/// Calls `visit(interval)` for each longest stretch of one material in which `column` is not as `plain` is.
template <class Visit>
void for_each_difference(const Borehole& column, const Borehole& plain, Visit visit) {
    for (const BoreholeInterval& interval : column.intervals()) {
        std::int32_t from = interval.bottom_mm;
        for (const BoreholeInterval& usual : plain.intervals()) {
            if (usual.material == interval.material && thickness_between(usual, from, interval.top_mm) > 0) {
                if (from < usual.bottom_mm) {
                    visit(part_of(interval, from, usual.bottom_mm));
                }
                from = usual.top_mm;
            }
        }
        if (from < interval.top_mm) {
            visit(part_of(interval, from, interval.top_mm));
        }
    }
}

[[nodiscard]] inline std::optional<BoreholeInterval> highest_conduit(const Borehole& column, std::int32_t low,
                                                                     std::int32_t high) {
    for (std::size_t i = column.count; i-- > 0;) {
        if (is_conduit(column.log[i].material) && thickness_between(column.log[i], low, high) > 0) {
            return column.log[i];
        }
    }
    return {};
}

[[nodiscard]] inline BoreholeInterval interval_at(const Borehole& column, std::int32_t height_mm) {
    return column.count != 0 ? column.log[index_at(column, height_mm)]
                             : BoreholeInterval{-max_borehole_height_mm, max_borehole_height_mm};
}

} // namespace elevation::detail::inline ELEVATION_ISA::underground
