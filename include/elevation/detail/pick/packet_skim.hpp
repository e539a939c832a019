#pragma once

// A packet's way over the cells that it plainly clears. It lists the next few cells of each ray before it reads any of
// them, so no read waits for another, and then moves to the first that the ray may touch.

#include <elevation/detail/pick/ray_packet.hpp>

namespace elevation::detail::inline ELEVATION_ISA::ground {

struct Headroom {
    const std::uint8_t* steps;
    Reals ceiling;
    Reals per_step;
};

/// The next few squares that each ray crosses, of `1 << shift` tiles a side.
template <int shift>
class Skim {
public:
    ELEVATION_INLINE void plan(std::int32_t stride, const RayPacket& rays, const PacketPace& pace) {
        const auto [way_x, way_y] = rays.way_to((rays.cell | Cells{side - 1}) + Cells{1});
        const Reals pace_x = pace.x * side;
        const Reals pace_y = pace.y * side;
        const Cells last = pace.last >> shift;
        Reals time_x = way_x * pace.x;
        Reals time_y = way_y * pace.y;
        Cells square = rays.cell >> shift;
        for (int i = 0; i < steps; ++i) {
            const Mask<float> by_x = time_x <= time_y;
            squares_[i] = square;
            store(offsets_[i].of, offsets_of(smaller(square, last) ^ pace.flip, stride));
            leaves_[i] = smaller(time_x, time_y);
            time_x += only(by_x, pace_x);
            time_y += unless(by_x, pace_y);
            square = stepped(square, by_x);
        }
        squares_[steps] = square;
    }

    /// For tiles.
    [[nodiscard]] ELEVATION_INLINE Cells first_too_high(const Headroom& headroom, const PacketPace& pace) const {
        const Reals start = (headroom.ceiling - pace.z) * headroom.per_step;
        const Reals sink = pace.sink * headroom.per_step;
        Cells tile = squares_[steps];
        for (int i = steps - 1; i >= 0; --i) {
            const Reals room = xsimd::to_float(offsets_[i].wholes(headroom.steps));
            tile = either(xsimd::fma(leaves_[i], sink, start) < room, tile, squares_[i]);
        }
        return tile;
    }

    /// For blocks: finds when each ray first is no higher than the one that it is over.
    ELEVATION_INLINE void descend(const float* tops, const PacketPace& pace) {
        Cells block = squares_[steps];
        Reals enter = leaves_[steps - 1];
        Reals top = pace.z;
        for (int i = steps - 1; i >= 0; --i) {
            const Reals this_top = offsets_[i].reals(tops);
            const Mask<float> lands = xsimd::fnma(leaves_[i], pace.sink, pace.z) <= this_top;
            block = either(lands, squares_[i], block);
            top = xsimd::select(lands, this_top, top);
            enter = i == 0 ? unless(lands, enter) : xsimd::select(lands, leaves_[larger(i - 1, 0)], enter);
        }
        squares_[0] = block;
        leaves_[0] = larger(enter, (pace.z - top) * pace.fall);
    }

    /// The tile where it does. Near a line this may be the one before, which costs a step, but never the one after.
    [[nodiscard]] ELEVATION_INLINE Cells landing(const RayPacket& rays) const {
        const auto cells_on = [&](Reals start, Reals speed) {
            return xsimd::to_int(xsimd::fma(leaves_[0], speed, start - 1.0F / 1024));
        };
        const Cells tile = rays.anchor + cells_at(cells_on(rays.x, rays.speed_x), cells_on(rays.y, rays.speed_y));
        const Cells first = squares_[0] << shift;
        return larger(clamped(tile, first, first | Cells{side - 1}), rays.cell);
    }

private:
    static constexpr int steps = 4;
    static constexpr std::int16_t side = 1 << shift;

    Cells squares_[steps + 1];
    Reals leaves_[steps]; ///< When the ray leaves each.
    Offsets offsets_[steps];
};

} // namespace elevation::detail::inline ELEVATION_ISA::ground
