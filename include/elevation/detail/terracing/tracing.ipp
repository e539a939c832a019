#pragma once

#include <elevation/core/validate.hpp>
#include <elevation/detail/shape/arguments.hpp>
#include <elevation/generate/tracing.hpp>

namespace elevation::detail {
inline namespace ELEVATION_ISA {

inline Status require_trace_options(const TraceOptions& options) {
    ELEVATION_TRY(require_sound_frame(options.frame));
    ELEVATION_TRY(require_positive("height", options.height));
    ELEVATION_TRY(require_between("height", options.height, 0, 1e9));
    if (is_missing(options.shrink) || options.shrink < 0 || options.shrink >= 1) {
        return Error{ErrorCode::invalid_argument, "shrink is ", options.shrink, ", and must be from 0 to below 1"};
    }
    return {};
}

inline std::optional<float> traced_height(RayCast cast, void* context, Point2 at, const TraceOptions& options) {
    const double top = options.height * 1.001;
    const Frame& frame = options.frame;
    const std::optional<Point3> hit = cast(context, frame.to_engine(Point3{at.x, at.y, top}),
                                           frame.to_engine(Point3{at.x, at.y, top - options.height * 1.1}));
    if (!hit || !all_finite(hit->x, hit->y, hit->z)) {
        return std::nullopt;
    }
    return static_cast<float>(clamped(frame.to_map(*hit).z, 0.0, top));
}

} // namespace ELEVATION_ISA

ELEVATION_API Result<std::uint64_t> trace_with(RayCast cast, void* context, Grid<TracedTile> out,
                                               const TraceOptions& options) {
    ELEVATION_TRY(require_map_size(out.size()));
    ELEVATION_TRY(require_grid("out", out, out.size()));
    ELEVATION_TRY(require_trace_options(options));

    const bool at_corners = options.rays == TraceRays::corners;
    const double reach = at_corners ? options.shrink / 2 : 0;
    const Rect area = options.area.clipped(Rect::of(out.size()));
    std::uint64_t misses = 0;
    for (std::int32_t y = area.y0; y < area.y1; ++y) {
        for (std::int32_t x = area.x0; x < area.x1; ++x) {
            TracedTile tile;
            std::optional<float> height;
            for (unsigned i = 0; i < 4; ++i) {
                if (at_corners || i == 0) {
                    const Point2 at{x + 0.5 + (i % 2 == 0 ? -reach : reach), y + 0.5 + (i < 2 ? -reach : reach)};
                    height = traced_height(cast, context, at, options);
                    misses += height ? 0U : 1U;
                }
                tile.heights[i] = height.value_or(0.0F);
                tile.missed |= static_cast<std::uint8_t>(height ? 0U : 1U << i);
            }
            out[{x, y}] = tile;
        }
    }
    return misses;
}

} // namespace elevation::detail
