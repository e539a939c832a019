#pragma once

#include <elevation/core/validate.hpp>
#include <elevation/detail/base/std_impl.hpp>
#include <elevation/detail/lod/patches.hpp>
#include <elevation/surface/lod.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA {

/// Beyond any distance or height, and small enough to subtract from.
inline constexpr float lod_horizon = 1e37F;

inline Status require_lod_surface(const Surface& surface) {
    ELEVATION_TRY(validate(surface));
    if (!surface.tiers.level.empty()) {
        return Error{ErrorCode::invalid_argument, "the surface has levels, and level of detail cannot draw cliffs"};
    }
    return require_grid("smooth", surface.smooth, surface.size().corners());
}

inline double squared_distance_to_box(Point3 point, Point3 low, Point3 high) {
    const Vector3 gap = point - Point3{clamped(point.x, low.x, high.x), clamped(point.y, low.y, high.y),
                                       clamped(point.z, low.z, high.z)};
    return dot(gap, gap);
}

} // namespace detail::inline ELEVATION_ISA

struct LodTree::Selection {
    Point3 eye;
    const Frustum& frustum;
    std::span<LodPatch> out;
    std::size_t count = 0;
};

ELEVATION_API Result<LodTree> LodTree::create(const Surface& surface, const LodOptions& options, Allocator allocator) {
    ELEVATION_TRY(detail::require_lod_surface(surface));
    ELEVATION_TRY(detail::require_patch_quads(options.patch_quads, 2, 256));
    ELEVATION_TRY(detail::require_between("detail_distance", options.detail_distance, 1, 1e6));
    ELEVATION_TRY(detail::require_between("morph_share", options.morph_share, 0.05, 0.9));

    LodTree tree;
    tree.options_ = options;
    tree.size_ = surface.size();
    tree.scale_ = surface.smooth_scale;
    std::size_t total = 0;
    for (std::size_t cells = 0; cells != 1; total += cells) {
        const std::int32_t side = options.patch_quads << tree.levels_;
        Band& band = tree.bands_[tree.levels_++];
        band.cells = {detail::divide_up(tree.size_.width, side), detail::divide_up(tree.size_.height, side)};
        band.first = total;
        cells = band.cells.area();
    }
    tree.bounds_ = Buffer<Bounds>{allocator};
    ELEVATION_TRY(tree.bounds_.resize(total));
    ELEVATION_TRY(tree.update(surface, everywhere));
    return tree;
}

ELEVATION_API Status LodTree::update(const Surface& surface, Rect dirty) {
    ELEVATION_TRY(detail::require_lod_surface(surface));
    if (bounds_.empty() || surface.size() != size_) {
        return Error{ErrorCode::size_mismatch, "the surface is ", surface.size(), ", and the tree was made for ",
                     bounds_.empty() ? Size{} : size_};
    }
    const bool rescaled = std::exchange(scale_, surface.smooth_scale) != surface.smooth_scale;
    // A corner on the rim of `dirty` also belongs to the cell beyond it.
    const Rect tiles = (rescaled ? everywhere : dirty).grown(1).clipped(Rect::of(size_));
    for (std::size_t level = 0; level < levels_; ++level) {
        const std::int32_t side = options_.patch_quads << level;
        for (std::int32_t y = tiles.y0 / side; y < detail::divide_up(tiles.y1, side); ++y) {
            for (std::int32_t x = tiles.x0 / side; x < detail::divide_up(tiles.x1, side); ++x) {
                level == 0 ? measure(surface, {x, y}) : merge(level, {x, y});
            }
        }
    }
    space_bands();
    return {};
}

ELEVATION_API std::size_t LodTree::index_of(std::size_t level, Tile cell) const {
    return bands_[level].first + Size{bands_[level].cells.width, cell.y}.area() + static_cast<std::size_t>(cell.x);
}

ELEVATION_API void LodTree::measure(const Surface& surface, Tile cell) {
    const std::int32_t side = options_.patch_quads;
    const CornerGrid<const float> heights =
        surface.smooth.window(Rect::at({cell.x * side, cell.y * side}, {side, side}));
    Bounds bounds{detail::lod_horizon, -detail::lod_horizon};
    for (std::int32_t y = 0; y < heights.height(); ++y) {
        for (const float height : std::span{heights.row(y), static_cast<std::size_t>(heights.width())}) {
            if (!is_missing(height)) {
                bounds = {detail::smaller(bounds.low, height), detail::larger(bounds.high, height)};
            }
        }
    }
    bounds_[index_of(0, cell)] = bounds;
}

ELEVATION_API void LodTree::merge(std::size_t level, Tile cell) {
    const Rect children = Rect::at({cell.x * 2, cell.y * 2}, {2, 2}).clipped(Rect::of(bands_[level - 1].cells));
    Bounds bounds{detail::lod_horizon, -detail::lod_horizon};
    for (std::int32_t y = children.y0; y < children.y1; ++y) {
        for (std::int32_t x = children.x0; x < children.x1; ++x) {
            const Bounds child = bounds_[index_of(level - 1, {x, y})];
            bounds = {detail::smaller(bounds.low, child.low), detail::larger(bounds.high, child.high)};
        }
    }
    bounds_[index_of(level, cell)] = bounds;
}

// A cell splits when it comes within the reach of the finer band, so all of it lies within that reach plus its own
// diagonal. If its band begins to morph only beyond that, then wherever two bands meet, the finer has finished
// morphing and the coarser has not begun: their edges are the same line.
ELEVATION_API void LodTree::space_bands() {
    constexpr double rounding_margin = 1.001;
    double inner = 0;
    for (std::size_t level = 0; level + 1 < levels_; ++level) {
        Band& band = bands_[level];
        double reach = options_.detail_distance;
        if (level > 0) {
            double tallest = 0;
            for (const Bounds bounds : std::span{bounds_.data() + band.first, band.cells.area()}) {
                tallest = detail::larger(tallest, (double{bounds.high} - bounds.low) * scale_);
            }
            const double side = options_.patch_quads << level;
            const double diagonal = std::sqrt(2 * side * side + tallest * tallest) * rounding_margin;
            reach = detail::larger(2 * inner, inner + diagonal / (1 - options_.morph_share));
            reach = detail::smaller<double>(reach, detail::lod_horizon);
        }
        band.reach = static_cast<float>(reach);
        band.morph_start = static_cast<float>(reach - options_.morph_share * (reach - inner));
        inner = band.reach;
    }
    bands_[levels_ - 1].morph_start = detail::lod_horizon;
    bands_[levels_ - 1].reach = 2 * detail::lod_horizon;
}

ELEVATION_API void LodTree::visit(std::size_t level, Tile cell, Selection& selection) const {
    const Band& band = bands_[level];
    if (!band.cells.contains(cell)) {
        return;
    }
    const Bounds bounds = bounds_[index_of(level, cell)];
    const std::int32_t side = options_.patch_quads << level;
    const Corner origin{cell.x * side, cell.y * side};
    const Point3 low{static_cast<double>(origin.x), static_cast<double>(origin.y), double{bounds.low} * scale_};
    const Point3 high{detail::smaller<double>(low.x + side, size_.width),
                      detail::smaller<double>(low.y + side, size_.height), double{bounds.high} * scale_};
    if (bounds.high < bounds.low || !selection.frustum.may_see(low, high)) {
        return;
    }
    const double finer_reach = level == 0 ? 0 : bands_[level - 1].reach;
    if (detail::squared_distance_to_box(selection.eye, low, high) >= finer_reach * finer_reach) {
        if (selection.count < selection.out.size()) {
            selection.out[selection.count] = {origin, 1 << level, band.morph_start, band.reach};
        }
        ++selection.count;
        return;
    }
    const std::int32_t nearest =
        (selection.eye.x > low.x + side / 2.0 ? 1 : 0) + (selection.eye.y > low.y + side / 2.0 ? 2 : 0);
    for (std::int32_t turn = 0; turn < 4; ++turn) {
        const std::int32_t child = turn ^ nearest;
        visit(level - 1, {cell.x * 2 + child % 2, cell.y * 2 + child / 2}, selection);
    }
}

ELEVATION_API Result<std::size_t> LodTree::select(Point3 eye, const Frustum& frustum, std::span<LodPatch> out) const {
    if (!detail::all_finite(eye.x, eye.y, eye.z)) {
        return Error{ErrorCode::invalid_argument, "the eye is at (", eye.x, ", ", eye.y, ", ", eye.z,
                     "), and must be finite"};
    }
    ELEVATION_TRY(detail::require_frustum(frustum));
    return detail::select_patches(out, max_patches(), [&](std::span<LodPatch> patches) {
        Selection selection{eye, frustum, patches};
        if (!bounds_.empty()) {
            visit(levels_ - 1, {0, 0}, selection);
        }
        return selection.count;
    });
}

ELEVATION_API Point3 lod_vertex(const Surface& surface, const LodPatch& patch, std::int32_t column, std::int32_t row,
                                Point3 eye) {
    const double step = patch.step;
    const double x = patch.origin.x + column * step;
    const double y = patch.origin.y + row * step;
    const Point3 resting = detail::filtered_point(surface, x, y);
    if (is_missing(resting.z) || patch.morph_end <= patch.morph_start) {
        return resting;
    }
    const double distance = std::sqrt(dot(resting - eye, resting - eye));
    const double morph = detail::morph_at(distance, patch.morph_start, patch.morph_end);
    return detail::filtered_point(surface, x - (column & 1) * step * morph, y - (row & 1) * step * morph);
}

} // namespace elevation
