#pragma once

#include <elevation/detail/altitude/applied_altitude.hpp>
#include <elevation/detail/altitude/basins.hpp>
#include <elevation/detail/altitude/checks.hpp>
#include <elevation/detail/altitude/field_at.hpp>
#include <elevation/detail/altitude/shores.hpp>
#include <elevation/detail/base/scratch.hpp>
#include <elevation/generate/altitude.hpp>

namespace elevation {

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
    ELEVATION_TRY(detail::require_between("max_grade", options.max_grade, 0, 100));
    ELEVATION_TRY(detail::require_between("shore_width", options.shore_width, 0, 32));
    ELEVATION_TRY(detail::require_between("fade_width", options.fade_width, options.shore_width, 32));
    if (is_off() || wet.empty()) {
        levelled_ = {};
        return {};
    }
    ELEVATION_TRY(detail::require_grid("wet", wet, size()));

    CornerLayer<float> levelled;
    ELEVATION_TRY(assign(levelled, CornerLayer<float>::copy_of(raw_, allocator_)));
    detail::Scratch scratch{workspace};
    const Grid<std::uint8_t> seen = scratch.take_grid<std::uint8_t>(size());
    const CornerGrid<std::uint32_t> distance = scratch.take_grid<std::uint32_t, Corner>(raw_.size());
    const CornerGrid<detail::shores::Pull> pulls = scratch.take_grid<detail::shores::Pull, Corner>(raw_.size());
    ELEVATION_TRY(scratch.status());

    detail::basins::Leveller leveller{wet, raw_, options.max_grade / 100, seen, distance, workspace.allocator()};
    ELEVATION_TRY(leveller.level_all(levelled));
    detail::shores::blend(wet, {options.shore_width, options.fade_width}, pulls, levelled);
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
