#pragma once

// Distances are taken from above, and not in space as `LodTree` takes them. So how wide a band must be does not depend
// on how steep some ground is that has yet to be read, and the memory is known from the start.

#include <elevation/detail/lod/patches.hpp>
#include <elevation/detail/world/ray_stretch.hpp>
#include <elevation/world/horizon.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA::horizon_view {

/// Calls `visit(patch, low, high)` with each patch that is drawn and its box, leaving out all whose tiles, or whose
/// parents' tiles, are not `wanted`. `cell` counts patches of that level.
template <class Wanted, class Visit>
void walk(const HorizonLevels& levels, std::int32_t level, Tile cell, Wanted& wanted, Visit& visit) {
    const std::int32_t side = levels.patch_quads << level;
    const Rect tiles = Rect::at({cell.x * side, cell.y * side}, {side, side});
    const double squared = squared_distance_to(tiles, levels.eye);
    if ((level >= levels.top && squared >= levels.distance * levels.distance) || !wanted(tiles)) {
        return;
    }
    const double finer_reach = level > levels.top ? levels.distance : (level == 0 ? 0 : levels.band(level - 1).reach);
    if (finer_reach > 0 && squared < finer_reach * finer_reach) {
        const std::int32_t nearest =
            (levels.eye.x > tiles.x0 + side / 2.0 ? 1 : 0) + (levels.eye.y > tiles.y0 + side / 2.0 ? 2 : 0);
        for (std::int32_t turn = 0; turn < 4; ++turn) {
            const std::int32_t child = turn ^ nearest;
            walk(levels, level - 1, {cell.x * 2 + child % 2, cell.y * 2 + child / 2}, wanted, visit);
        }
        return;
    }
    const CoarseKey key{level, {tiles.x0 >> (7 + level), tiles.y0 >> (7 + level)}};
    if (!levels.has(key)) {
        return;
    }
    const std::int32_t last = page_side / levels.patch_quads - 1;
    const Tile within{cell.x & last, cell.y & last};
    const std::uint32_t texture = levels.index_of(key);
    if (const HorizonLevels::Bounds bounds = levels.bounds[levels.bounds_index(texture, within)];
        bounds.low <= bounds.high) {
        visit(HorizonPatch{{tiles.x0, tiles.y0},
                           1 << level,
                           levels.band(level).morph_start,
                           levels.band(level).reach,
                           texture,
                           {1 + within.x * levels.patch_quads, 1 + within.y * levels.patch_quads}},
              Point3{static_cast<double>(tiles.x0), static_cast<double>(tiles.y0), bounds.low},
              Point3{static_cast<double>(tiles.x1), static_cast<double>(tiles.y1), bounds.high});
    }
}

/// Starts from the four quarters of the world.
template <class Wanted, class Visit>
void for_each_patch(const HorizonLevels& levels, Wanted wanted, Visit visit) {
    const std::int32_t nearest = (levels.eye.x > 0 ? 1 : 0) + (levels.eye.y > 0 ? 2 : 0);
    for (std::int32_t turn = 0; !levels.textures.empty() && turn < 4; ++turn) {
        const std::int32_t level = std::countr_zero(static_cast<std::uint32_t>(world_bounds.x1 / levels.patch_quads));
        walk(levels, level, {(turn ^ nearest) % 2 - 1, (turn ^ nearest) / 2 - 1}, wanted, visit);
    }
}

/// Keeps the first hit of a ray of unit length.
class Picker {
public:
    Picker(const Horizon& horizon, const Ray& ray, Rect area, double limit)
        : horizon_(horizon), ray_(ray), area_(area), limit_(limit) {}

    [[nodiscard]] const Hit& hit() const { return hit_; }

    [[nodiscard]] paging::Stretch over(Rect tiles) const {
        return paging::Stretch{0, limit_}
            .within(ray_.origin.x, ray_.direction.x, tiles.x0 - slack, tiles.x1 + slack)
            .within(ray_.origin.y, ray_.direction.y, tiles.y0 - slack, tiles.y1 + slack);
    }

    /// A vertex slides only within its block of 2 × 2 quads, so the ray need meet only the blocks that it passes over.
    void try_patch(const HorizonPatch& patch, double low, double high) {
        const std::int32_t blocks = horizon_.patch_quads() / 2;
        const std::int32_t side = 2 * patch.step;
        for (std::int32_t row = 0; row < blocks; ++row) {
            const paging::Stretch strip =
                over(Rect::at({patch.origin.x, patch.origin.y + row * side}, {blocks * side, side}))
                    .within(ray_.origin.z, ray_.direction.z, low - slack, high + slack);
            if (strip.empty()) {
                continue;
            }
            const auto column_at = [&](double distance, double margin) {
                const double east = ray_.origin.x + distance * ray_.direction.x + margin - patch.origin.x;
                return static_cast<std::int32_t>(clamped<double>(east / side, 0, blocks - 1));
            };
            const bool eastward = ray_.direction.x >= 0;
            const std::int32_t last = column_at(eastward ? strip.to : strip.from, slack);
            for (std::int32_t column = column_at(eastward ? strip.from : strip.to, -slack); column <= last; ++column) {
                try_block(patch, {2 * column, 2 * row});
            }
        }
    }

private:
    /// In tiles, so that rounding opens no crack between two boxes.
    static constexpr double slack = 1e-6;

    void try_block(const HorizonPatch& patch, Corner first) {
        Point3 points[3][3];
        for (std::int32_t i = 0; i < 9; ++i) {
            points[i / 3][i % 3] = horizon_.vertex(patch, first.x + i % 3, first.y + i / 3);
        }
        for (std::int32_t i = 0; i < 4; ++i) {
            const Point3* const south = &points[i / 2][i % 2];
            const Point3* const north = &points[i / 2 + 1][i % 2];
            try_triangle(south[0], south[1], north[1]);
            try_triangle(south[0], north[1], north[0]);
        }
    }

    /// Möller and Trumbore (1997). The corners run anticlockwise.
    void try_triangle(Point3 a, Point3 b, Point3 c) {
        if (!all_finite(a.z, b.z, c.z)) {
            return;
        }
        const Vector3 normal = cross(b - a, c - a);
        const double facing = -dot(ray_.direction, normal);
        // Morphing shrinks some triangles to nothing, and stands a few on edge.
        if (longest_part(normal) < 1e-9 || magnitude(facing) < 1e-30) {
            return;
        }
        const Vector3 offset = ray_.origin - a;
        const Vector3 across = cross(offset, ray_.direction);
        const double u = dot(c - a, across) / facing;
        const double v = -dot(b - a, across) / facing;
        const double distance = dot(offset, normal) / facing;
        constexpr double overlap = 1e-7; // Of a side, so that no ray slips between two triangles.
        if (u < -overlap || v < -overlap || u + v > 1 + overlap || distance < 0 || distance > limit_) {
            return;
        }
        const Point3 point = ray_.origin + ray_.direction * distance;
        if (const Tile tile = tile_at(flattened(point)); area_.contains(tile)) {
            hit_ = {point, distance, tile, floats_of(unit_length(normal)), HitKind::ground, facing < 0};
            limit_ = distance;
        }
    }

    const Horizon& horizon_;
    Ray ray_;
    Rect area_;
    double limit_;
    Hit hit_{};
};

/// Sets how far each band reaches, which is far enough for the patches of the next to fit, and how many textures it
/// has. Returns how many there are in all.
inline std::uint32_t plan_bands(const HorizonOptions& options, HorizonLevels& levels) {
    std::uint32_t textures = 0;
    double inner = 0;
    for (levels.top = 0;; ++levels.top) {
        HorizonLevels::Band& band = levels.bands[static_cast<std::size_t>(levels.top)];
        const double reach = levels.top == 0
                                 ? options.detail_distance
                                 : larger(2 * inner, inner + levels.diagonal(levels.top) / (1 - options.morph_share));
        const bool is_top = reach >= options.distance || levels.top == coarse_levels;
        const double side = page_side << levels.top;
        band.full_reach = is_top ? options.distance : reach;
        band.morph_width = options.morph_share * (reach - inner);
        band.range = band.full_reach + side / 4;
        band.side = static_cast<std::int32_t>(std::ceil(2 * band.range / side)) + 1;
        band.first = textures;
        textures += static_cast<std::uint32_t>(band.side * band.side);
        if (is_top) {
            return textures;
        }
        inner = reach;
    }
}

} // namespace detail::inline ELEVATION_ISA::horizon_view

ELEVATION_API Result<Horizon> Horizon::create(const HorizonOptions& options, Allocator allocator) {
    ELEVATION_TRY(detail::require_between("distance", options.distance, 1, 131072));
    ELEVATION_TRY(detail::require_patch_quads(options.patch_quads, 8, 64));
    ELEVATION_TRY(detail::require_between("detail_distance", options.detail_distance, 1, 16384));
    ELEVATION_TRY(detail::require_between("morph_share", options.morph_share, 0.05, 0.9));
    Horizon horizon;
    detail::HorizonLevels& levels = horizon.levels_;
    levels.distance = options.distance;
    levels.patch_quads = options.patch_quads;
    const std::uint32_t textures = detail::horizon_view::plan_bands(options, levels);
    const Limits limits{.max_bytes = detail::smaller<std::uint64_t>(options.limits.max_bytes, PTRDIFF_MAX)};
    const std::uint64_t each = sizeof(float) * detail::horizon_texture_area +
                               sizeof(detail::HorizonLevels::Bounds) * levels.bounds_index(1, {}) +
                               sizeof(detail::HorizonLevels::Texture) + sizeof(HorizonChange);
    if (const Status fits = detail::admit_bytes(limits, (textures + 3) * each); !fits) {
        return fits.error().within("a horizon of ", textures, " textures");
    }
    levels.textures = Buffer<detail::HorizonLevels::Texture>{allocator};
    levels.heights = Buffer<float>{allocator};
    levels.bounds = Buffer<detail::HorizonLevels::Bounds>{allocator};
    horizon.work_.room = Buffer<float>{allocator};
    horizon.changes_ = Buffer<HorizonChange>{allocator};
    ELEVATION_TRY(levels.textures.resize(textures));
    ELEVATION_TRY(levels.heights.resize(textures * detail::horizon_texture_area, missing_height));
    ELEVATION_TRY(levels.bounds.resize(levels.bounds_index(textures, {})));
    ELEVATION_TRY(horizon.work_.room.resize(3 * detail::horizon_texture_area));
    ELEVATION_TRY(horizon.changes_.reserve(textures));
    horizon.source_ = options.source;
    horizon.clear();
    return horizon;
}

ELEVATION_API std::size_t Horizon::max_patches() const {
    std::size_t patches = 0;
    for (std::int32_t level = 0; texture_count() != 0 && level <= levels_.top; ++level) {
        // They come in fours, each four in place of one of the next level that is within reach.
        const double parents = std::ceil(levels_.band(level).full_reach / (levels_.patch_quads << level)) + 2;
        patches += static_cast<std::size_t>(4 * parents * parents);
    }
    return patches;
}

ELEVATION_API Result<std::size_t> Horizon::select(const Frustum& frustum, std::span<HorizonPatch> out) const {
    ELEVATION_TRY(detail::require_frustum(frustum));
    return detail::select_patches(out, max_patches(), [&](std::span<HorizonPatch> patches) {
        std::size_t count = 0;
        // Only a patch's own heights bound it: those of its parent miss the peaks between them.
        const auto may_be_seen = [&frustum](Rect tiles) {
            return frustum.may_see(
                {static_cast<double>(tiles.x0), static_cast<double>(tiles.y0), -detail::coarse_highest},
                {static_cast<double>(tiles.x1), static_cast<double>(tiles.y1), detail::coarse_highest});
        };
        detail::horizon_view::for_each_patch(levels_, may_be_seen,
                                             [&](const HorizonPatch& patch, Point3 low, Point3 high) {
                                                 if (frustum.may_see(low, high) && count++ < patches.size()) {
                                                     patches[count - 1] = patch;
                                                 }
                                             });
        return count;
    });
}

ELEVATION_API Point3 Horizon::vertex(const HorizonPatch& patch, std::int32_t column, std::int32_t row) const {
    const double step = patch.step;
    const double east = patch.origin.x + column * step - levels_.eye.x;
    const double north = patch.origin.y + row * step - levels_.eye.y;
    const double morph = detail::morph_at(std::sqrt(east * east + north * north), patch.morph_start, patch.morph_end);
    const Point2 slid{column - (column & 1) * morph, row - (row & 1) * morph};
    const Surface heights{.smooth = texture(patch.texture)};
    return {patch.origin.x + slid.x * step, patch.origin.y + slid.y * step,
            detail::filtered_point(heights, patch.texel.x + slid.x, patch.texel.y + slid.y).z};
}

ELEVATION_API Picked Horizon::pick(const Ray& ray, const PickOptions& options) const {
    if (const Status status = detail::paging::require_ray(ray, options.max_distance); !status) {
        return {{}, status};
    }
    detail::horizon_view::Picker picker{
        *this, {ray.origin, detail::unit_length(ray.direction)}, options.area, detail::paging::limit_of(options)};
    detail::horizon_view::for_each_patch(
        levels_, [&picker](Rect tiles) { return !picker.over(tiles).empty(); },
        [&picker](const HorizonPatch& patch, Point3 low, Point3 high) { picker.try_patch(patch, low.z, high.z); });
    return {picker.hit(), {}};
}

} // namespace elevation
