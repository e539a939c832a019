#pragma once

#include <elevation/core/missing.hpp>
#include <elevation/core/validate.hpp>
#include <elevation/detail/altitude/checks.hpp>
#include <elevation/detail/altitude/shores.hpp>
#include <elevation/detail/altitude/water_bodies.hpp>
#include <elevation/detail/base/scratch.hpp>
#include <elevation/detail/grid/triangle.hpp>
#include <elevation/generate/altitude.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA {

/// A field between its corners, over triangles split like the ground's, and level beyond its edge.
/// 0 if the field is absent or the point is not finite.
inline double field_at(CornerGrid<const float> field, Point2 point) {
    if (field.empty() || !all_finite(point.x, point.y)) {
        return 0;
    }
    const double x = clamped<double>(point.x, 0, field.width() - 1);
    const double y = clamped<double>(point.y, 0, field.height() - 1);
    const std::int32_t column = smaller(static_cast<std::int32_t>(x), field.width() - 2);
    const std::int32_t row = smaller(static_cast<std::int32_t>(y), field.height() - 2);
    return split_height(field, Corner{column, row}, x - column, y - row);
}

} // namespace detail::inline ELEVATION_ISA

namespace detail::inline ELEVATION_ISA::applied {

// A height that still equals its relief plus its offset is untouched, and goes back to the relief's very bits.
// Any other was edited while the altitude lay under it, and only loses the offset.

inline float lifted(float relief, float offset) { return is_missing(relief) ? relief : relief + offset; }

/// Whether the height was edited.
inline bool lower(float& height, float relief, float offset) {
    const bool edited =
        detail::same_bits<std::uint32_t>(height) != detail::same_bits<std::uint32_t>(lifted(relief, offset));
    height = edited ? lifted(height, -offset) : relief;
    return edited;
}

/// The middle of a tile lies on the diagonal that splits it.
inline float centre_offset(CornerGrid<const float> offsets, Tile tile) {
    return static_cast<float>((double{offsets[{tile.x, tile.y}]} + offsets[{tile.x + 1, tile.y + 1}]) / 2);
}

inline Status require_sound(const Map& map) {
    ELEVATION_TRY(validate(map.surface()));
    ELEVATION_TRY(allow_grid("altitude.offsets", map.altitude.offsets.grid(), map.size.corners()));
    ELEVATION_TRY(allow_grid("the relief under the altitude", map.altitude.internal.smooth.grid(), map.size.corners()));
    return allow_grid("the centres under the altitude", map.altitude.internal.centres.grid(), map.size);
}

/// Takes `altitude` out of a map's heights, and gives the recipe that they then have.
inline std::optional<SmoothRecipe> lower_all(const AppliedAltitude& altitude, CornerLayer<float>& smooth,
                                             Layer<float>& centres) {
    const Size size = smooth.size();
    bool edited = smooth.empty();
    for (std::int32_t y = 0; y < size.height; ++y) {
        for (std::int32_t x = 0; x < size.width; ++x) {
            edited |=
                lower(smooth[{x, y}], altitude.internal.smooth.grid().value_or({x, y}, 0), altitude.offsets[{x, y}]);
        }
    }
    for (std::int32_t y = 0; y < centres.size().height; ++y) {
        for (std::int32_t x = 0; x < centres.size().width; ++x) {
            lower(centres[{x, y}], altitude.internal.centres.grid().value_or({x, y}, 0),
                  centre_offset(altitude.offsets, {x, y}));
        }
    }
    if (!edited && altitude.internal.smooth.empty()) {
        smooth = {};
    }
    return edited ? std::nullopt : altitude.internal.recipe;
}

/// `smooth` is allocated, and `centres` are wherever the relief has them.
inline void lift_all(const AppliedAltitude& altitude, CornerGrid<float> smooth, Grid<float> centres) {
    for (std::int32_t y = 0; y < smooth.height(); ++y) {
        for (std::int32_t x = 0; x < smooth.width(); ++x) {
            smooth[{x, y}] = lifted(altitude.internal.smooth.grid().value_or({x, y}, 0), altitude.offsets[{x, y}]);
        }
    }
    for (std::int32_t y = 0; y < centres.height(); ++y) {
        for (std::int32_t x = 0; x < centres.width(); ++x) {
            centres[{x, y}] = lifted(altitude.internal.centres[{x, y}], centre_offset(altitude.offsets, {x, y}));
        }
    }
}

} // namespace detail::inline ELEVATION_ISA::applied

template <class Source>
Result<Altitude> Altitude::filled_from(const Source& source, Size size, Workspace& workspace, Allocator allocator) {
    ELEVATION_TRY(detail::require_map_size(size));
    Altitude altitude;
    altitude.allocator_ = allocator;
    ELEVATION_TRY(assign(altitude.raw_, CornerLayer<float>::create(size.corners(), 0, allocator)));
    ELEVATION_TRY(fill_altitude(source, altitude.raw_, workspace));
    return altitude;
}

ELEVATION_API Result<Altitude> Altitude::create(Size size, const AltitudeNoise& noise, Workspace& workspace,
                                                Allocator allocator) {
    return filled_from(noise, size, workspace, allocator);
}

ELEVATION_API Result<Altitude> Altitude::create(Size size, const AltitudeImage& image, Workspace& workspace,
                                                Allocator allocator) {
    return filled_from(image, size, workspace, allocator);
}

ELEVATION_API Result<Altitude> Altitude::create(CornerGrid<const float> raw, Allocator allocator) {
    ELEVATION_TRY(detail::require_corners("raw", raw));
    ELEVATION_TRY(detail::require_values_between("raw", raw, -detail::altitude_limit, detail::altitude_limit));
    Altitude altitude;
    altitude.allocator_ = allocator;
    ELEVATION_TRY(assign(altitude.raw_, CornerLayer<float>::copy_of(raw, allocator)));
    return altitude;
}

ELEVATION_API Result<Altitude> Altitude::of(const Map& map, Allocator allocator) {
    ELEVATION_TRY(detail::applied::require_sound(map));
    Altitude altitude;
    altitude.allocator_ = allocator;
    ELEVATION_TRY(assign(altitude.raw_, CornerLayer<float>::copy_of(map.altitude.offsets, allocator)));
    for (float& offset : altitude.raw_.cells()) {
        offset *= map.smooth_scale;
    }
    ELEVATION_TRY(detail::require_values_between("altitude.offsets", altitude.raw(), -detail::altitude_limit,
                                                 detail::altitude_limit));
    return altitude;
}

ELEVATION_API Status Altitude::level_water(Grid<const std::uint8_t> wet, Workspace& workspace,
                                           const LevelWaterOptions& options) {
    using namespace detail::water_bodies;
    ELEVATION_TRY(detail::require_between("max_grade", options.max_grade, 0, 100));
    ELEVATION_TRY(detail::require_between("shore_width", options.shore_width, 0, 32));
    ELEVATION_TRY(detail::require_between("fade_width", options.fade_width, options.shore_width, 32));
    if (is_off() || wet.empty()) {
        levelled_ = {};
        return {};
    }
    ELEVATION_TRY(detail::require_grid("wet", wet, size()));
    ELEVATION_TRY(detail::allow_grid("flowing", options.flowing, size()));
    ELEVATION_TRY(require_wet("spring ", options.springs, wet));
    ELEVATION_TRY(require_wet("outlet ", options.outlets, wet));

    CornerLayer<float> levelled;
    ELEVATION_TRY(assign(levelled, CornerLayer<float>::copy_of(raw_, allocator_)));
    detail::Scratch scratch{workspace};
    const Grid<std::uint8_t> seen = scratch.take_grid<std::uint8_t>(size());
    const CornerGrid<std::uint32_t> distance = scratch.take_grid<std::uint32_t, Corner>(raw_.size());
    const CornerGrid<Pull> pulls = scratch.take_grid<Pull, Corner>(raw_.size());
    ELEVATION_TRY(scratch.status());

    const Courses courses{options.max_grade, options.flowing, options.springs, options.outlets};
    Leveller leveller{wet, raw_, courses, seen, distance, workspace.allocator()};
    ELEVATION_TRY(leveller.level_all(levelled));
    blend_shores(wet, {options.shore_width, options.fade_width}, pulls, levelled);
    levelled_ = std::move(levelled);
    return {};
}

ELEVATION_API double Altitude::offset_at(Point2 point) const { return detail::field_at(offsets(), point); }

ELEVATION_API double Altitude::raw_at(Point2 point) const { return detail::field_at(raw_, point); }

ELEVATION_API Status apply_altitude(const Altitude& altitude, Map& map, Allocator allocator) {
    if (altitude.is_off()) {
        return remove_altitude(map);
    }
    ELEVATION_TRY(detail::applied::require_sound(map));
    if (altitude.size() != map.size) {
        return Error{ErrorCode::size_mismatch, "altitude is ", altitude.size(), ", and must be ", map.size};
    }

    AppliedAltitude next{.internal = {.recipe = map.smooth_recipe}};
    ELEVATION_TRY(assign(next.offsets, CornerLayer<float>::copy_of(altitude.offsets(), allocator)));
    for (float& offset : next.offsets.cells()) {
        const double scaled = double{offset} / map.smooth_scale;
        if (detail::magnitude(scaled) > 1e30) {
            return Error{ErrorCode::invalid_argument, "smooth_scale is ", map.smooth_scale,
                         ", too small for an altitude of ", offset};
        }
        offset = static_cast<float>(scaled);
    }
    ELEVATION_TRY(assign(next.internal.smooth, CornerLayer<float>::copy_of(map.smooth, allocator)));
    ELEVATION_TRY(assign(next.internal.centres, Layer<float>::copy_of(map.centres, allocator)));
    if (!map.altitude.offsets.empty()) {
        next.internal.recipe = detail::applied::lower_all(map.altitude, next.internal.smooth, next.internal.centres);
    }
    if (map.smooth.empty()) {
        ELEVATION_TRY(assign(map.smooth, CornerLayer<float>::create(map.size.corners(), 0, allocator)));
    }

    detail::applied::lift_all(next, map.smooth, map.centres);
    map.smooth_recipe.reset();
    map.altitude = std::move(next);
    return {};
}

ELEVATION_API Status remove_altitude(Map& map) {
    ELEVATION_TRY(detail::applied::require_sound(map));
    if (!map.altitude.offsets.empty()) {
        map.smooth_recipe = detail::applied::lower_all(map.altitude, map.smooth, map.centres);
        map.altitude = {};
    }
    return {};
}

} // namespace elevation
