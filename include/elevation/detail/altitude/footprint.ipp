#pragma once

#include <elevation/core/samples.hpp>
#include <elevation/core/validate.hpp>
#include <elevation/detail/grid/cliff_faces.hpp>
#include <elevation/detail/shape/tile_shape.hpp>
#include <elevation/generate/footprint.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA::base_pad {

struct Pad {
    std::uint8_t level;
    float smooth;
};

inline Result<Pad> choose(const Surface& surface, Rect footprint) {
    std::array<std::uint32_t, 256> counts{};
    double sum = 0;
    for (std::int32_t y = footprint.y0; y < footprint.y1; ++y) {
        for (std::int32_t x = footprint.x0; x < footprint.x1; ++x) {
            if (!shape_of(surface, {x, y}).solid) {
                return Error{ErrorCode::impossible, "footprint has a hole at ", Tile{x, y}};
            }
            ++counts[surface.tiers.level_at({x, y})];
            for (int i = 0; i < 4; ++i) {
                sum += surface.smooth.value_or(corner_of({x, y}, i), 0);
            }
        }
    }
    return Pad{static_cast<std::uint8_t>(std::max_element(counts.begin(), counts.end()) - counts.begin()),
               static_cast<float>(sum / 4 / static_cast<double>(footprint.size().area()))};
}

/// Draws the samples in and around the footprint to `height`.
inline void ease(Samples<float> samples, Rect footprint, std::int32_t margin, float height) {
    const Rect range = footprint.grown(margin + 1).clipped(Rect::of(samples.size()));
    for (std::int32_t y = range.y0; y < range.y1; ++y) {
        for (std::int32_t x = range.x0; x < range.x1; ++x) {
            const Point2 at = samples.position(x, y);
            const double dx = at.x - clamped<double>(at.x, footprint.x0, footprint.x1);
            const double dy = at.y - clamped<double>(at.y, footprint.y0, footprint.y1);
            const double distance = std::sqrt(dx * dx + dy * dy);
            float& sample = samples.cells()[{x, y}];
            if (distance == 0) {
                sample = height;
            } else if (distance < margin && !is_missing(sample)) {
                const double t = 1 - distance / margin;
                sample = static_cast<float>(sample + (double{height} - sample) * t * t * (3 - 2 * t));
            }
        }
    }
}

} // namespace detail::inline ELEVATION_ISA::base_pad

ELEVATION_API Result<Rect> level_footprint(Map& map, Rect footprint, const FootprintOptions& options) {
    ELEVATION_TRY(validate(map.surface()));
    ELEVATION_TRY(detail::require_in_range("margin", options.margin, 0, 64));
    if (footprint.empty() || footprint.clipped(Rect::of(map.size)) != footprint) {
        return Error{ErrorCode::invalid_argument, "footprint is ", footprint, ", and must lie on a map of ", map.size};
    }
    detail::base_pad::Pad pad{};
    ELEVATION_TRY(assign(pad, detail::base_pad::choose(map.surface(), footprint)));

    detail::cliff_faces::clear_for(map.level, footprint, pad.level, map.blocked);
    map.level.grid().window(footprint).fill(pad.level);
    map.ramp.grid().window(footprint.grown(1)).fill(0);
    const Grid<std::uint8_t> blocked = map.blocked.grid().window(footprint);
    for (std::int32_t y = 0; y < blocked.height(); ++y) {
        for (std::int32_t x = 0; x < blocked.width(); ++x) {
            blocked[{x, y}] &= static_cast<std::uint8_t>(~blocked_by::cliff_face);
        }
    }
    detail::base_pad::ease(map.smooth, footprint, options.margin, pad.smooth);
    detail::base_pad::ease(map.centres, footprint, options.margin, pad.smooth);
    map.smooth_recipe.reset();
    return footprint.grown(detail::larger(options.margin, 1)).clipped(Rect::of(map.size));
}

} // namespace elevation
