#pragma once

#include <elevation/core/validate.hpp>
#include <elevation/detail/base/dispatch.hpp>
#include <elevation/detail/render/texture_job.hpp>
#include <elevation/render/hole_mask.hpp>

#if ELEVATION_WITH_KERNELS
#include <elevation/detail/render/texture_kernel.hpp>
#endif

namespace elevation {
namespace detail::inline ELEVATION_ISA::texturing {

// The kinds of tile that an area holds.
inline constexpr unsigned some_ground = 1;
inline constexpr unsigned some_hole = 2;

/// The mean of four texels, which is 0 or 255 only if they all are.
inline std::uint8_t merged(int sum) {
    return static_cast<std::uint8_t>(clamped((sum + 2) / 4, sum != 0 ? 1 : 0, sum == 4 * 255 ? 255 : 254));
}

/// Where `fine` has an odd side, its last texels count twice, so what is off the map has no say.
inline void halve(Grid<const std::uint8_t> fine, Grid<std::uint8_t> coarse) {
    const std::ptrdiff_t pairs = fine.width() / 2;
    for (std::int32_t y = 0; y < coarse.height(); ++y) {
        const std::uint8_t* const south = fine.row(2 * y);
        const std::uint8_t* const north = fine.row(smaller(2 * y + 1, fine.height() - 1));
        std::uint8_t* const row = coarse.row(y);
        for (std::ptrdiff_t x = 0; x < pairs; ++x) {
            row[x] = merged(south[2 * x] + south[2 * x + 1] + north[2 * x] + north[2 * x + 1]);
        }
        if (pairs < coarse.width()) {
            row[pairs] = merged(2 * (south[2 * pairs] + north[2 * pairs]));
        }
    }
}

/// What some texels cover, `levels` further down.
inline Rect refined(Rect texels, std::int32_t levels) {
    return {texels.x0 << levels, texels.y0 << levels, texels.x1 << levels, texels.y1 << levels};
}

} // namespace detail::inline ELEVATION_ISA::texturing

ELEVATION_API Result<HoleMask> HoleMask::create(const Surface& surface, Workspace& workspace, std::int32_t levels,
                                                Allocator allocator) {
    ELEVATION_TRY(validate(surface));
    ELEVATION_TRY(detail::require_in_range("levels", levels, 1, max_hole_mask_levels));
    HoleMask mask;
    mask.tiles_ = surface.size();
    mask.levels_ = levels;
    mask.texels_ = Buffer<std::uint8_t>{allocator};
    ELEVATION_TRY(mask.texels_.resize(mask.offset_of(levels)));
    ELEVATION_TRY(mask.update(surface, everywhere, workspace));
    return mask;
}

ELEVATION_API Size HoleMask::size_of(std::int32_t level) const {
    const std::int32_t coarsest = 1 << (levels_ - 1);
    return {detail::round_up(tiles_.width, coarsest) >> level, detail::round_up(tiles_.height, coarsest) >> level};
}

ELEVATION_API std::size_t HoleMask::offset_of(std::int32_t level) const {
    // Each level has a quarter of the texels of the one before.
    const std::size_t finest = size_of(0).area();
    return level == 0 ? 0 : finest + (finest - size_of(level - 1).area()) / 3;
}

ELEVATION_API Grid<const std::uint8_t> HoleMask::texels(std::int32_t level) const {
    if (level < 0 || level >= levels()) {
        return {};
    }
    return {texels_.data() + offset_of(level), size_of(level)};
}

ELEVATION_API Rect HoleMask::texels_over(Rect tiles, std::int32_t level) const {
    const Rect part = tiles.clipped(Rect::of(tiles_));
    if (part.empty() || level < 0 || level >= levels()) {
        return {};
    }
    return {part.x0 >> level, part.y0 >> level, ((part.x1 - 1) >> level) + 1, ((part.y1 - 1) >> level) + 1};
}

ELEVATION_API Result<Rect> HoleMask::update(const Surface& surface, Rect dirty, Workspace& workspace) {
    ELEVATION_TRY(validate(surface));
    if (texels_.empty() || surface.size() != tiles_) {
        return Error{ErrorCode::size_mismatch, "the surface is ", surface.size(), ", and the mask was made for ",
                     texels_.empty() ? Size{} : tiles_};
    }
    // A corner on the rim of `dirty` also belongs to the tile beyond it.
    const Rect tiles = dirty.grown(1).clipped(Rect::of(tiles_));
    const auto changed = [&](std::int32_t level) {
        return Grid<std::uint8_t>{texels_.data() + offset_of(level), size_of(level)}.window(texels_over(tiles, level));
    };
    detail::dispatch(workspace.backend(),
                     detail::MarkHolesJob{surface.smooth.window(tiles), surface.centres.window(tiles),
                                          surface.holes.window(tiles), changed(0)});
    for (std::int32_t level = 1; level < levels_; ++level) {
        const Rect finer = detail::texturing::refined(texels_over(tiles, level), 1);
        detail::texturing::halve(texels(level - 1).window(finer.clipped(texels_over(everywhere, level - 1))),
                                 changed(level));
    }
    return tiles;
}

ELEVATION_API unsigned HoleMask::kinds_within(Rect tiles, std::int32_t level) const {
    namespace texturing = detail::texturing;
    constexpr unsigned both = texturing::some_ground | texturing::some_hole;
    const Grid<const std::uint8_t> shares = texels(level);
    const Rect range = texels_over(tiles, level);
    unsigned kinds = 0;
    for (Tile at{range.x0, range.y0}; at.y < range.y1 && kinds != both; ++at.y) {
        for (at.x = range.x0; at.x < range.x1 && kinds != both; ++at.x) {
            if (shares[at] == 0 || shares[at] == 255) {
                kinds |= shares[at] == 0 ? texturing::some_ground : texturing::some_hole;
            } else {
                kinds |= kinds_within(texturing::refined(Rect::at(at), level).clipped(tiles), level - 1);
            }
        }
    }
    return kinds;
}

ELEVATION_API HoleCover HoleMask::cover(Rect area) const {
    const unsigned kinds = kinds_within(area, levels() - 1);
    if ((kinds & detail::texturing::some_hole) == 0) {
        return HoleCover::none;
    }
    return (kinds & detail::texturing::some_ground) == 0 ? HoleCover::all : HoleCover::some;
}

} // namespace elevation
