#pragma once

#include <elevation/detail/water/faces.hpp>

namespace elevation::detail::inline ELEVATION_ISA::water {

/// The cells that a step reads and writes along one row, and what it can tell of a run before stepping it.
template <class Lanes>
struct SweptRow {
    using Value = typename Lanes::Value;
    using Push = typename Faces<Lanes>::Push;

    const std::int32_t* bed;
    std::int32_t* depth;
    std::int32_t* east;
    std::int32_t* north;
    const std::int32_t* bed_above;
    const std::int32_t* depth_above;
    std::int32_t* from_south;
    const std::int32_t* deep;
    const std::int32_t* top_speed;

    [[nodiscard]] ELEVATION_INLINE Push push_east(const Faces<Lanes>& faces, std::ptrdiff_t x) const {
        return faces.push(faces.cell(bed + x, depth + x), faces.cell(bed + x + 1, depth + x + 1),
                          Lanes::load(east + x));
    }

    [[nodiscard]] ELEVATION_INLINE Push push_north(const Faces<Lanes>& faces, std::ptrdiff_t x) const {
        return faces.push(faces.cell(bed + x, depth + x), faces.cell(bed_above + x, depth_above + x),
                          Lanes::load(north + x));
    }

    /// Asks early for what the row below did not read. Left to itself, the CPU is late at the start of every row.
    ELEVATION_INLINE void fetch(std::ptrdiff_t x) const {
        Lanes::fetch(bed_above + x);
        Lanes::fetch(depth_above + x);
        Lanes::fetch(east + x);
        Lanes::fetch(north + x);
    }

    /// Whether water comes into both ends of the run from the south.
    [[nodiscard]] ELEVATION_INLINE bool is_fed(std::ptrdiff_t start) const {
        const std::int32_t* const from = from_south + start;
        return (from[0] | from[1]) != 0 && (from[water_run - 2] | from[water_run - 1]) != 0;
    }

    /// Whether one of the run's first faces has a speed outside −3 to 4. In deep water it must then move something, or
    /// change. The first cell alone would not do, since it may be the rim.
    [[nodiscard]] ELEVATION_INLINE bool has_current(std::ptrdiff_t start) const {
        return static_cast<std::uint32_t>((east[start] + 3) | (east[start + 1] + 3) | (north[start + 1] + 3)) > 7;
    }

    /// Whether the run has a current, and needs only `deep_flow`.
    [[nodiscard]] ELEVATION_INLINE bool is_deep_current(std::ptrdiff_t start) const {
        if (depth[start + water_run] < deep[start + water_run] || !has_current(start)) {
            return false;
        }
        Value spare = Lanes::all(0);
        for (std::ptrdiff_t lane = 0; lane < water_run; lane += Lanes::count) {
            const std::ptrdiff_t x = start + lane;
            Value least = Lanes::lower(Lanes::load(depth + x), Lanes::load(depth_above + x));
            spare = spare | (least - Lanes::load(deep + x));
        }
        return Lanes::bits(spare < Lanes::all(0)) == 0;
    }
};

} // namespace elevation::detail::inline ELEVATION_ISA::water
