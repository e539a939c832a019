#pragma once

// Holes and normals, a texel a lane. Every back end runs this one text, so the bits agree.

#include <elevation/core/grid.hpp>
#include <elevation/detail/shape/tilt.hpp>
#include <elevation/detail/simd/lanes.hpp>

namespace elevation::detail {

/// Writes 255 for each tile that has no ground, and 0 for the others. Each input is absent or covers the same tiles.
struct MarkHolesJob {
    CornerGrid<const float> smooth;
    Grid<const float> centres;
    Grid<const std::uint8_t> holes;
    Grid<std::uint8_t> out;
};

/// How many cells past the end of a staged row a kernel may read: the widest vector.
inline constexpr std::int32_t texture_overhang = 16;

/// The inputs are staged, with one more cell all round and an overhang, and start at the first texel's own.
struct BakeNormalsJob {
    Grid<const float> heights;
    Grid<const std::uint8_t> holes; ///< As `MarkHolesJob` writes them, and 255 off the map.
    Grid<const std::uint8_t>
        level; ///< Absent, as `ramp` is, if no tile can tilt. Off the map both repeat the last tile.
    Grid<const std::uint8_t> ramp;
    float scale;
    float tier_height;
    bool at_corners;
    Grid<std::uint32_t> out;
};

inline namespace ELEVATION_ISA {
namespace texturing {

struct OneTexel : OneLane<float> {
    using Wholes = OneLane<std::int32_t>;

    static ELEVATION_INLINE std::int32_t widened(const std::uint8_t* from) { return *from; }
    static ELEVATION_INLINE float real(std::int32_t value) { return static_cast<float>(value); }
    static ELEVATION_INLINE void store_bytes(std::uint8_t* to, float value) { *to = static_cast<std::uint8_t>(value); }
    static ELEVATION_INLINE std::uint32_t truncated(float value) { return static_cast<std::uint32_t>(value); }
    static ELEVATION_INLINE void store_words(std::uint32_t* to, std::uint32_t word, std::int32_t /*texels*/) {
        *to = word;
    }
};

/// Rows are at least one run of lanes long.
template <class Lanes>
void mark_holes(const MarkHolesJob& arguments) {
    using Value = typename Lanes::Value;
    const MarkHolesJob job = arguments; // A copy, which no store of a byte can alias.
    const auto lacks = [](const float* at) { return Lanes::missing(Lanes::load(at)); };
    const std::int32_t width = job.out.width();
    for (std::int32_t y = 0; y < job.out.height(); ++y) {
        for (std::int32_t x = 0; x < width; x = next_run<Lanes>(x, width)) {
            typename Lanes::Flag is_hole =
                (job.holes.empty() ? Value{0} : Lanes::real(Lanes::widened(job.holes.row(y) + x))) != Value{0};
            if (!job.smooth.empty()) {
                const float* const south = job.smooth.row(y) + x;
                const float* const north = job.smooth.row(y + 1) + x;
                is_hole = is_hole || lacks(south) || lacks(south + 1) || lacks(north) || lacks(north + 1);
            }
            if (!job.centres.empty()) {
                is_hole = is_hole || lacks(job.centres.row(y) + x);
            }
            Lanes::store_bytes(job.out.row(y) + x, Lanes::select(is_hole, Value{255}, Value{0}));
        }
    }
}

template <class Lanes>
struct Normals {
    using Value = typename Lanes::Value;
    using Wholes = typename Lanes::Wholes;
    using Whole = typename Wholes::Value;
    using Around = TilesAround<Whole, typename Wholes::Flag>;

    /// The rise from one height to another, in tiles, if `tiles` of ground lie along that line. It is bounded so that
    /// its square is a float.
    static ELEVATION_INLINE Value rise(Value from, Value to, float scale, Value tiles) {
        const Value known = Lanes::select(tiles > Value{0}, (to - from) * scale, Value{0});
        return Lanes::higher(Lanes::lower(known, Value{1e15F}), Value{-1e15F}) * tiles;
    }

    /// The texel of ground that rises by `east` and `north` over a distance of `run`, which is 0 where there is none.
    static ELEVATION_INLINE auto packed(Value east, Value north, Value run) {
        const Value up = Lanes::higher(run, Value{1});
        const Value scale = Value{511} / Lanes::sqrt(east * east + north * north + up * up);
        const Value middle{512.5F};
        return Lanes::truncated(middle - east * scale) | (Lanes::truncated(middle - north * scale) << 10) |
               (Lanes::truncated(middle + up * scale) << 20) |
               (Lanes::truncated(Lanes::lower(run, Value{1}) * 3.0F) << 30);
    }

    /// 1 for a tile with ground, and otherwise 0.
    static ELEVATION_INLINE Value ground(const std::uint8_t* holes) {
        return Lanes::select(Lanes::real(Lanes::widened(holes)) == Value{0}, Value{1}, Value{0});
    }

    /// Each tile at the corner adds the slopes of its two sides that end there.
    static ELEVATION_INLINE auto at_corner(const BakeNormalsJob& job, std::int32_t x, std::int32_t y) {
        const float* const at = job.heights.row(y) + x;
        const Value here = Lanes::load(at);
        const Value south_west = ground(job.holes.row(y - 1) + x - 1);
        const Value south_east = ground(job.holes.row(y - 1) + x);
        const Value north_west = ground(job.holes.row(y) + x - 1);
        const Value north_east = ground(job.holes.row(y) + x);
        const Value south = south_west + south_east;
        const Value north = north_west + north_east;
        return packed(rise(Lanes::load(at - 1), here, job.scale, south_west + north_west) +
                          rise(here, Lanes::load(at + 1), job.scale, south_east + north_east),
                      rise(Lanes::load(at - job.heights.stride()), here, job.scale, south) +
                          rise(here, Lanes::load(at + job.heights.stride()), job.scale, north),
                      south + north);
    }

    /// How many levels a corner of the middle tile lies above that tile's own.
    static ELEVATION_INLINE Value lift(const Around& around, int corner) {
        const CornerGroup<Whole, typename Wholes::Flag> group = around.group(corner);
        return Lanes::real(group.rise) / Lanes::real(group.count);
    }

    /// Adds what ramps do to the rises along a tile's diagonals.
    static ELEVATION_INLINE void tilt(const BakeNormalsJob& job, std::int32_t x, std::int32_t y, Value tiles,
                                      Value& northward, Value& southward) {
        const auto level = [&](int i) { return Lanes::widened(job.level.row(y + i / 3 - 1) + x + i % 3 - 1); };
        const auto ramp = [&](int i) {
            return Lanes::widened(job.ramp.row(y + i / 3 - 1) + x + i % 3 - 1) != Whole{0};
        };
        if (Wholes::none(ramp(1) || ramp(3) || ramp(4) || ramp(5) || ramp(7))) {
            return;
        }
        const Around around{level, ramp};
        northward = northward + rise(lift(around, 0), lift(around, 3), job.tier_height, tiles);
        southward = southward + rise(lift(around, 2), lift(around, 1), job.tier_height, tiles);
    }

    /// From the tile's two diagonals, both run eastward.
    static ELEVATION_INLINE auto at_middle(const BakeNormalsJob& job, std::int32_t x, std::int32_t y) {
        const float* const south = job.heights.row(y) + x;
        const float* const north = south + job.heights.stride();
        const Value tiles = ground(job.holes.row(y) + x);
        Value northward = rise(Lanes::load(south), Lanes::load(north + 1), job.scale, tiles);
        Value southward = rise(Lanes::load(north), Lanes::load(south + 1), job.scale, tiles);
        if (!job.ramp.empty()) {
            tilt(job, x, y, tiles, northward, southward);
        }
        return packed(northward + southward, northward - southward, tiles + tiles);
    }

    static void bake(const BakeNormalsJob& arguments) {
        const BakeNormalsJob job = arguments;
        for (std::int32_t y = 0; y < job.out.height(); ++y) {
            for (std::int32_t x = 0; x < job.out.width(); x += Lanes::count) {
                Lanes::store_words(job.out.row(y) + x, job.at_corners ? at_corner(job, x, y) : at_middle(job, x, y),
                                   job.out.width() - x);
            }
        }
    }
};

} // namespace texturing

inline void run_scalar(const MarkHolesJob& job) { texturing::mark_holes<texturing::OneTexel>(job); }
inline void run_scalar(const BakeNormalsJob& job) { texturing::Normals<texturing::OneTexel>::bake(job); }

} // namespace ELEVATION_ISA
} // namespace elevation::detail
