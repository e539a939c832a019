#pragma once

// `RayCourse` for a ray a lane, in floats. A ray is measured from the cell in which it starts to matter, so neither a
// far camera nor a large map costs any precision. Its direction has a length of one, so its times are distances.
// It is mirrored to run east and north, and a mirrored column or row is the complement of the real one.

#include <elevation/detail/pick/cell_lanes.hpp>
#include <elevation/detail/pick/pick_job.hpp>

namespace elevation::detail::inline ELEVATION_ISA::ground {

/// Floats keep a ray within half of the promised 0.001 tile for this many tiles. The scalar code takes it from there.
inline constexpr float longest_flight = 1024;

/// Where a ray's path begins or ends, a gap this small is too close to call in floats.
inline constexpr float hair = 1.0F / 2048;

/// No speed is less, so that each can be divided by.
inline constexpr float slowest = 1e-20F;

/// Values of `RayPacket::end` for a ray that never flies.
inline constexpr float out_of_reach = -1;
inline constexpr float unfit_for_floats = -2;

struct RayPacket {
    Cells cell;   ///< The first that it is not known to clear.
    Cells anchor; ///< The one in which it starts.
    Reals x;      ///< Where in that, from 0 up to 1.
    Reals y;
    Reals z;
    Reals speed_x;
    Reals speed_y;
    Reals rise;
    Reals end;        ///< When to give up.
    Reals head_start; ///< How far its origin lies behind its start.
    Reals head_rest;  ///< What a float could not hold of that.
    Wholes ray;       ///< Its place in the batch.

    /// How far east or west, and north or south, from its start to the near sides of a cell.
    [[nodiscard]] ELEVATION_INLINE Pair<Reals> way_to(Cells other) const {
        return {xsimd::to_float(columns_of(other - anchor)) - x, xsimd::to_float(rows_of(other - anchor)) - y};
    }
};

/// What each round works out afresh, which costs less than carrying it along.
struct PacketPace {
    Reals x; ///< The time that a column takes.
    Reals y;
    Reals z; ///< With `sink`, a line that the rest of the ray is never below, and that does not rise.
    Reals sink;
    Reals fall; ///< The time that it takes to drop by one.
    Cells flip; ///< All ones where it is mirrored.
    Cells last; ///< Of the area.

    PacketPace() = default;

    ELEVATION_INLINE PacketPace(const RayPacket& rays, Rect area)
        : x(1.0F / rays.speed_x), y(1.0F / rays.speed_y), z(rays.z), sink(larger(-rays.rise, Reals{slowest})),
          fall(1.0F / sink), flip(rays.anchor >> 15),
          last(larger(cells_at({area.x0, area.y0}) ^ flip, cells_at({area.x1 - 1, area.y1 - 1}) ^ flip)) {
        if (xsimd::any(rays.rise > Reals{0})) {
            const Pair<Reals> way = rays.way_to(rays.cell);
            z = xsimd::fma(larger(larger(way.first * x, way.second * y), Reals{0}), larger(rays.rise, Reals{0}), z);
        }
    }
};

} // namespace elevation::detail::inline ELEVATION_ISA::ground
