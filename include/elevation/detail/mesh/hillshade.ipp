#pragma once

#include <elevation/core/validate.hpp>
#include <elevation/detail/base/checks.hpp>
#include <elevation/detail/mesh/shading.hpp>
#include <elevation/detail/shape/arguments.hpp>
#include <elevation/surface/hillshade.hpp>
#include <elevation/surface/mesh.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA {

/// `light.towards_sun` has a length of one.
[[nodiscard]] inline double lambert(Float3 normal, const Light& light) {
    const double facing = clamped(dot({normal.x, normal.y, normal.z}, light.towards_sun), 0.0, 1.0);
    return light.ambient + (1 - light.ambient) * facing;
}

/// Blends the slopes at a tile's corners over its pixels.
inline void shade_tile(const ShapeRows& shapes, Tile tile, const Light& light, Grid<std::uint8_t> pixels) {
    if (!shapes[tile].solid) {
        return pixels.fill(0);
    }
    const Gradient corners[4]{shapes.corner_slope(tile, 0), shapes.corner_slope(tile, 1), shapes.corner_slope(tile, 2),
                              shapes.corner_slope(tile, 3)};
    const double step = 1.0 / pixels.width();
    for (std::int32_t y = 0; y < pixels.height(); ++y) {
        for (std::int32_t x = 0; x < pixels.width(); ++x) {
            const double u = (x + 0.5) * step;
            const double v = (y + 0.5) * step;
            const double weights[4]{(1 - u) * (1 - v), u * (1 - v), (1 - u) * v, u * v};
            Gradient slope;
            for (int corner = 0; corner < 4; ++corner) {
                slope.x += weights[corner] * corners[corner].x;
                slope.y += weights[corner] * corners[corner].y;
            }
            pixels[{x, y}] = static_cast<std::uint8_t>(std::lround(255 * lambert(normal_of(slope), light)));
        }
    }
}

} // namespace detail::inline ELEVATION_ISA

ELEVATION_API Status hillshade(const Surface& surface, Grid<std::uint8_t> out, Workspace& workspace,
                               const HillshadeOptions& options) {
    const std::int32_t scale = options.pixels_per_tile;
    const Vector3 sun = options.light.towards_sun;
    ELEVATION_TRY(validate(surface));
    ELEVATION_TRY(detail::require_in_range("pixels_per_tile", scale, 1, 256));
    ELEVATION_TRY(detail::require_grid("out", out, {surface.size().width * scale, surface.size().height * scale}));
    ELEVATION_TRY(detail::require_apart_from("out", out, surface.tiers));
    ELEVATION_TRY(detail::require_own_grid("out", out, "holes", surface.holes));
    ELEVATION_TRY(detail::require_own_grid("out", out, "smooth", surface.smooth));
    ELEVATION_TRY(detail::require_own_grid("out", out, "centres", surface.centres));
    ELEVATION_TRY(detail::require_between("light.ambient", options.light.ambient, 0, 1));
    if (!detail::points_somewhere(sun)) {
        return Error{ErrorCode::invalid_argument,         "light.towards_sun is (", sun.x, ", ", sun.y, ", ", sun.z,
                     "), and must be finite and not zero"};
    }
    const Light light{detail::unit_length(sun), options.light.ambient};
    const Rect area = options.area.clipped(Rect::of(surface.size()));
    detail::Scratch scratch{workspace};
    detail::ShapeRows shapes{surface, area, scratch};
    ELEVATION_TRY(scratch.status());
    for (std::int32_t y = area.y0; y < area.y1; ++y) {
        shapes.move_to(y);
        for (std::int32_t x = area.x0; x < area.x1; ++x) {
            detail::shade_tile(shapes, {x, y}, light, out.window(Rect::at({x * scale, y * scale}, {scale, scale})));
        }
    }
    return {};
}

ELEVATION_API Result<Rect> update_hillshade(const Surface& surface, Rect dirty, Grid<std::uint8_t> out,
                                            Workspace& workspace, const HillshadeOptions& options) {
    HillshadeOptions part = options;
    part.area = mesh_area_of(dirty).clipped(options.area).clipped(Rect::of(surface.size()));
    ELEVATION_TRY(hillshade(surface, out, workspace, part));
    return part.area;
}

ELEVATION_API std::size_t hillshade_scratch_bytes(Size size) {
    return detail::ShapeRows::bytes_for(detail::clamped(size.width, 0, max_side));
}

ELEVATION_API float brightness(Float3 normal, const Light& light) {
    const float ambient = is_missing(light.ambient) ? 0 : detail::clamped(light.ambient, 0.0F, 1.0F);
    if (!detail::points_somewhere(light.towards_sun) || !detail::all_finite(normal.x, normal.y, normal.z)) {
        return ambient;
    }
    return static_cast<float>(detail::lambert(normal, {detail::unit_length(light.towards_sun), ambient}));
}

} // namespace elevation
