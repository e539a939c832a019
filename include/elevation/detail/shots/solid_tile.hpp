#pragma once

// The triangles of `shape/tile_shape.hpp`, with each vertex rounded to 1/256 tile. Between vertices nothing is rounded.

#include <elevation/detail/grid/triangle.hpp>
#include <elevation/detail/shape/tilt.hpp>
#include <elevation/tactics/shots.hpp>

namespace elevation::detail::inline ELEVATION_ISA::shots {

inline constexpr std::int64_t tile_width = 256;

/// The column or row of a coordinate. The map's far edge belongs to its last tile.
[[nodiscard]] ELEVATION_INLINE constexpr std::int32_t tile_holding(std::int32_t coordinate, std::int32_t tiles) {
    return coordinate == tiles * tile_width ? tiles - 1 : coordinate >> 8;
}

class SolidTile {
public:
    /// `tile` may be off the map.
    ELEVATION_INLINE SolidTile(const ShotGround& ground, Tile tile)
        : solid_(ground.tiers.size.contains(tile) && ground.holes.value_or(tile, 0) == 0) {
        if (solid_) {
            shape(ground, tile);
        }
    }

    /// For a tile on the map with no ground, whose sides are the tops of its walls.
    [[nodiscard]] static SolidTile rim_of(const ShotGround& ground, Tile tile) {
        SolidTile rim;
        rim.shape(ground, tile);
        return rim;
    }

    [[nodiscard]] bool is_solid() const { return solid_; }

    /// How many lines its triangles may meet along: of u = v, u + v = 1, u = ½ and v = ½, in that order.
    [[nodiscard]] int creases() const {
        return is_fan_ ? 4 : (corner_[0] + corner_[3] != corner_[1] + corner_[2] ? 1 : 0);
    }

    /// No point of it is higher.
    [[nodiscard]] std::int64_t top() const { return top_; }

    /// `width` times the height at (u, v), which run from 0 to `width`: an even number up to 2³⁴.
    [[nodiscard]] ELEVATION_INLINE std::int64_t height(std::int64_t u, std::int64_t v, std::int64_t width) const {
        TileTriangles<std::int64_t> triangles;
        triangles.set_corners(corner_);
        const std::int64_t plain = corner_[0] * width + triangles.rise(u, v);
        if (!is_fan_) {
            return plain;
        }
        const std::int64_t east = u - width / 2;
        const std::int64_t north = v - width / 2;
        const int side = magnitude(east) > magnitude(north) ? (east > 0 ? 0 : 2) : (north > 0 ? 1 : 3);
        const std::int64_t outward = larger(magnitude(east), magnitude(north));
        const std::int64_t along = smaller(magnitude(east), magnitude(north));
        return plain + bump_ * (width / 2 - outward) + notch_[side] * (outward - along);
    }

private:
    SolidTile() = default;

    ELEVATION_INLINE void shape(const ShotGround& ground, Tile tile) {
        const Tilt tilt = tilt_of(ground.tiers, tile);
        std::int64_t smooth[4];
        for (int corner = 0; corner < 4; ++corner) {
            smooth[corner] = ground.smooth_256ths.value_or(corner_of(tile, corner), 0);
            corner_[corner] = raised(ground, 4 * tilt.twelfths[corner], smooth[corner]);
        }
        if (!ground.centres_256ths.empty()) {
            const std::int32_t sum = tilt.twelfths[0] + tilt.twelfths[1] + tilt.twelfths[2] + tilt.twelfths[3];
            bump_ = 2 * raised(ground, sum, ground.centres_256ths.value_or(tile, 0)) - corner_[0] - corner_[3];
        }
        for (int side = 0; tilt.notches >> side != 0; ++side) {
            if ((tilt.notches >> side & 1U) != 0) {
                const int start = side_start[side];
                const int end = side_end[side];
                const std::int64_t middle = raised(ground, 4 * twelfths_per_level * ground.tiers.level_at(tile),
                                                   (smooth[start] + smooth[end]) / 2);
                notch_[side] = 2 * middle - corner_[start] - corner_[end];
            }
        }
        is_fan_ = bump_ != 0 || tilt.notches != 0;
    }

    /// A vertex, from its level in 48ths.
    ELEVATION_INLINE std::int64_t raised(const ShotGround& ground, std::int64_t level, std::int64_t smooth) {
        constexpr std::int64_t parts = std::int64_t{4} * twelfths_per_level;
        const std::int64_t height = clamped<std::int64_t>(
            (level * ground.tier_height_256ths + parts / 2) / parts + smooth, -max_shot_height, max_shot_height);
        solid_ = solid_ && smooth != missing_256ths;
        top_ = larger(top_, height);
        return height;
    }

    bool solid_ = false;
    bool is_fan_ = false;
    std::int64_t corner_[4]{};
    std::int64_t bump_ = 0;   ///< Twice the centre's height above the diagonal.
    std::int64_t notch_[4]{}; ///< Twice that of the middle of each side above its chord.
    std::int64_t top_ = -max_shot_height;
};

} // namespace elevation::detail::inline ELEVATION_ISA::shots
