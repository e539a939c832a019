#pragma once

#include <elevation/detail/water/metres.hpp>
#include <elevation/water/readings.hpp>

namespace elevation::detail::inline ELEVATION_ISA::water {

[[nodiscard]] inline WaterReading reading_of(const WaterSimulation& water, Tile sample, bool with_velocity = true) {
    const std::int32_t depth = water.depths().cells()[sample];
    if (depth == 0) {
        return {};
    }
    const WaterCurrent current = with_velocity ? water.current_at(sample) : WaterCurrent{};
    return {static_cast<float>(metres_of(depth)), static_cast<float>(metres_of(water.bed().cells()[sample] + depth)),
            static_cast<float>(current.east_mm_per_second) / 1000,
            static_cast<float>(current.north_mm_per_second) / 1000};
}

[[nodiscard]] inline FlowTexel texel_of(const WaterReading& reading, const FlowTextureOptions& options) {
    const auto byte = [](double value, double least) {
        return static_cast<std::uint8_t>(std::lround(clamped(value, least, 255.0)));
    };
    const double froude = std::hypot(reading.east, reading.north) / std::sqrt(gravity_mm / 1000.0 * reading.depth);
    return {byte(128 + 127 * reading.east / options.full_speed, 1),
            byte(128 + 127 * reading.north / options.full_speed, 1), byte(255 * reading.depth / options.full_depth, 1),
            byte(255 * (froude - 0.5), 0)};
}

} // namespace elevation::detail::inline ELEVATION_ISA::water

namespace elevation {

ELEVATION_API WaterReading water_at(const WaterSimulation& water, Point2 point) {
    const Size tiles = water.depths().tiles();
    if (tiles.empty() || !detail::all_finite(point.x, point.y) || point.x < 0 || point.y < 0 || point.x > tiles.width ||
        point.y > tiles.height) {
        return {};
    }
    const Point2 inset = water.depths().position(0, 0);
    const Point2 place{point.x - inset.x, point.y - inset.y};
    const Tile first = tile_at(place);
    // The surface and the velocity are weighted by depth, so that a dry bank neither lifts nor slows them.
    double depth = 0;
    Vector3 sums{};
    detail::water::for_samples(Rect::at(first, {2, 2}), [&](Tile at) {
        const WaterReading reading =
            detail::water::reading_of(water, {detail::clamped(at.x, 0, water.size().width - 1),
                                              detail::clamped(at.y, 0, water.size().height - 1)});
        if (reading.depth > 0) {
            const double weight = reading.depth * (1 - std::fabs(place.x - at.x)) * (1 - std::fabs(place.y - at.y));
            depth += weight;
            sums = sums + Vector3{reading.east, reading.north, reading.surface} * weight;
        }
    });
    if (depth < 1e-9) {
        return {};
    }
    const Float3 means = detail::floats_of(sums * (1 / depth));
    return {static_cast<float>(depth), means.z, means.x, means.y};
}

ELEVATION_API Status write_water(const WaterSimulation& water, const WaterGrids& out, Rect area) {
    ELEVATION_TRY(detail::water::require_between_steps(water.internal()));
    ELEVATION_TRY(detail::allow_grid("depth", out.depth.cells(), water.size()));
    ELEVATION_TRY(detail::allow_grid("surface", out.surface.cells(), water.size()));
    ELEVATION_TRY(detail::allow_grid("east", out.east.cells(), water.size()));
    ELEVATION_TRY(detail::allow_grid("north", out.north.cells(), water.size()));
    detail::water::for_samples(detail::water::samples_of(water.depths(), area), [&](Tile at) {
        const WaterReading reading = detail::water::reading_of(water, at, !out.east.empty() || !out.north.empty());
        const auto write = [at](Samples<float> grid, float value) {
            if (!grid.empty()) {
                grid.cells()[at] = value;
            }
        };
        write(out.depth, water.has_ground(at) ? reading.depth : missing_height);
        write(out.surface, reading.surface);
        write(out.east, reading.east);
        write(out.north, reading.north);
    });
    return {};
}

ELEVATION_API Status write_flow_texture(const WaterSimulation& water, Samples<FlowTexel> out,
                                        const FlowTextureOptions& options) {
    using namespace detail::water;
    ELEVATION_TRY(require_between_steps(water.internal()));
    ELEVATION_TRY(detail::require_grid("out", out.cells(), water.size()));
    ELEVATION_TRY(detail::require_positive("full_speed", options.full_speed));
    ELEVATION_TRY(detail::require_positive("full_depth", options.full_depth));
    const Result<std::int32_t> least = least_units(options.least_depth);
    ELEVATION_TRY(least);
    // A current depends on the depths beside it.
    for_samples(samples_of(water.depths(), options.area.grown(1)), [&](Tile at) {
        out.cells()[at] = water.depths().cells()[at] < *least ? FlowTexel{} : texel_of(reading_of(water, at), options);
    });
    return {};
}

} // namespace elevation
