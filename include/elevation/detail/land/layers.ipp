#pragma once

#include <elevation/survey/layers.hpp>

#include <elevation/detail/land/groundwater.hpp>
#include <elevation/detail/land/land_value.hpp>
#include <elevation/detail/land/layer_models.hpp>

namespace elevation {

ELEVATION_API Status classify_water(Samples<const float> heights, Samples<const float> filled,
                                    Samples<const float> runoff, Samples<WaterKind> out,
                                    const SurfaceWaterOptions& options, Samples<const float> sea_passes) {
    using namespace detail::survey;
    ELEVATION_TRY(require_samples("heights", heights));
    ELEVATION_TRY(detail::require_grid("filled", filled.cells(), heights.size()));
    ELEVATION_TRY(detail::require_grid("runoff", runoff.cells(), heights.size()));
    ELEVATION_TRY(detail::require_grid("out", out.cells(), heights.size()));
    ELEVATION_TRY(detail::allow_grid("sea_passes", sea_passes.cells(), heights.size()));
    ELEVATION_TRY(require_aligned_output(out, heights, filled, runoff, sea_passes, options.depths_65536ths,
                                         options.depths_in_metres));
    const WaterModel model{heights.cells(), filled.cells(), (sea_passes.empty() ? filled : sea_passes).cells(),
                           runoff.cells(), options};
    ELEVATION_TRY(model.validate());
    write_layer(model, out.cells(), Rect::of(out.size()));
    return {};
}

ELEVATION_API Status find_water_table(Samples<const float> heights, Samples<const float> water_level, double cell_size,
                                      Samples<float> out, Workspace& workspace, const Rainfall& rainfall,
                                      const WaterTableOptions& options) {
    using namespace detail::survey;
    const Size size = heights.size();
    const auto has_ground = [&](Tile at) { return !is_missing(heights.cells()[at]); };
    ELEVATION_TRY(require_ground(heights, cell_size));
    ELEVATION_TRY(detail::allow_grid("water_level", water_level.cells(), size));
    ELEVATION_TRY(require_separate_output(out, heights));
    ELEVATION_TRY(detail::require_own_grid("out", out.cells(), "water_level", water_level.cells()));
    ELEVATION_TRY(require_rainfall(rainfall, size, everywhere, has_ground));
    ELEVATION_TRY(allow_factors("drainage", options.drainage, size, everywhere, has_ground));

    detail::Scratch scratch{workspace};
    const GroundwaterModel model{heights.cells(),
                                 water_level.cells(),
                                 scratch.take_grid<float>(size),
                                 scratch.take_grid<float>(size),
                                 cell_size,
                                 rainfall,
                                 options};
    const GroundwaterScratch work{scratch, size};
    ELEVATION_TRY(model.validate());
    ELEVATION_TRY(scratch.status());
    model.natural.fill(missing_height);
    model.write_natural(Rect::of(size));
    model.write_resting(Rect::of(size), work);
    model.write_depth(out.cells(), Rect::of(size), work);
    return {};
}

ELEVATION_API Status estimate_water_table(Samples<const float> runoff, Samples<const float> slope,
                                          Samples<const WaterKind> water, double cell_size, Samples<float> out,
                                          const WaterTableOptions& options) {
    using namespace detail::survey;
    ELEVATION_TRY(require_samples("runoff", runoff));
    ELEVATION_TRY(detail::require_grid("slope", slope.cells(), runoff.size()));
    ELEVATION_TRY(detail::require_grid("water", water.cells(), runoff.size()));
    ELEVATION_TRY(require_cell_size(cell_size));
    ELEVATION_TRY(detail::require_grid("out", out.cells(), runoff.size()));
    ELEVATION_TRY(allow_factors("drainage", options.drainage, runoff.size(), everywhere,
                                [&](Tile at) { return !is_missing(runoff.cells()[at]); }));
    ELEVATION_TRY(require_aligned_output(out, runoff, slope, water, options.drainage));
    ELEVATION_TRY(require_soil(options));
    const WetnessModel model{runoff.cells(), slope.cells(), water.cells(), cell_size, options};
    write_layer(model, out.cells(), Rect::of(out.size()));
    return {};
}

ELEVATION_API Status rate_buildability(Samples<const float> heights, Samples<const float> filled,
                                       Samples<const float> slope, Samples<const WaterKind> water, Samples<float> out,
                                       const BuildabilityOptions& options, Samples<const float> sea_passes) {
    using namespace detail::survey;
    ELEVATION_TRY(require_samples("heights", heights));
    ELEVATION_TRY(detail::require_grid("filled", filled.cells(), heights.size()));
    ELEVATION_TRY(detail::require_grid("slope", slope.cells(), heights.size()));
    ELEVATION_TRY(detail::require_grid("water", water.cells(), heights.size()));
    ELEVATION_TRY(detail::require_grid("out", out.cells(), heights.size()));
    ELEVATION_TRY(detail::allow_grid("sea_passes", sea_passes.cells(), heights.size()));
    ELEVATION_TRY(require_aligned_output(out, heights, filled, slope, water, sea_passes, options.pollution));
    if (options.max_pollution && options.pollution.empty()) {
        return Error{ErrorCode::size_mismatch, "pollution is absent, and max_pollution is set"};
    }
    const BuildabilityModel model{heights.cells(),
                                  filled.cells(),
                                  (sea_passes.empty() ? filled : sea_passes).cells(),
                                  slope.cells(),
                                  water.cells(),
                                  options,
                                  options.pollution.cells()};
    ELEVATION_TRY(model.validate());
    write_layer(model, out.cells(), Rect::of(out.size()));
    return {};
}

ELEVATION_API Status spread_ground_pollution(Samples<const float> heights, double cell_size,
                                             std::span<const PollutionSource> sources, Samples<float> out) {
    using namespace detail::survey;
    ELEVATION_TRY(require_ground(heights, cell_size));
    ELEVATION_TRY(require_separate_output(out, heights));
    const GroundPollutionModel model{heights, cell_size, sources};
    ELEVATION_TRY(model.validate());
    model.write(out.cells(), Rect::of(out.size()));
    return {};
}

ELEVATION_API Status carry_water_pollution(Samples<const float> ground_pollution,
                                           Samples<const std::uint8_t> directions, Samples<const WaterKind> water,
                                           Samples<float> out, Workspace& workspace, const Rainfall& rainfall,
                                           const WaterPollutionOptions& options) {
    using namespace detail::survey;
    const Size size = directions.size();
    ELEVATION_TRY(require_directions(directions));
    ELEVATION_TRY(detail::require_grid("ground_pollution", ground_pollution.cells(), size));
    ELEVATION_TRY(detail::require_grid("water", water.cells(), size));
    ELEVATION_TRY(require_aligned_output(out, directions, water));
    ELEVATION_TRY(require_separate_output(out, ground_pollution));
    ELEVATION_TRY(
        require_rainfall(rainfall, size, everywhere, [&](Tile at) { return directions.cells()[at] != flow_missing; }));

    detail::Scratch scratch{workspace};
    const WaterPollutionModel model{ground_pollution.cells(),
                                    directions.cells(),
                                    water.cells(),
                                    scratch.take_grid<float>(size),
                                    scratch.take_grid<float>(size),
                                    options};
    PatchFinder bodies{scratch, size};
    ELEVATION_TRY(model.validate());
    ELEVATION_TRY(scratch.status());
    return with_flow_order(directions.cells(), workspace, [&](std::span<const Spot> order) {
        const RainVolumes rain{rainfall, 1}; // The size of a cell cancels out of a concentration.
        for (const Spot spot : order) {
            model.accumulate(spot.tile(), rain);
        }
        bodies.reset();
        model.write(out.cells(), Rect::of(size), bodies, [](Rect, bool) {});
    });
}

ELEVATION_API Status appraise_land(Samples<const float> heights, Samples<const float> slope,
                                   Samples<const WaterKind> water, Samples<const float> ground_pollution,
                                   Samples<const float> water_pollution, double cell_size, Samples<float> out,
                                   Workspace& workspace, const LandValueOptions& options) {
    using namespace detail::survey;
    const Size size = heights.size();
    ELEVATION_TRY(require_ground(heights, cell_size));
    ELEVATION_TRY(detail::require_grid("slope", slope.cells(), size));
    ELEVATION_TRY(detail::require_grid("water", water.cells(), size));
    ELEVATION_TRY(detail::require_grid("ground_pollution", ground_pollution.cells(), size));
    ELEVATION_TRY(detail::require_grid("water_pollution", water_pollution.cells(), size));
    ELEVATION_TRY(require_separate_output(out, heights));
    ELEVATION_TRY(require_aligned_output(out, slope, water, ground_pollution, options.demand, options.zoning));
    ELEVATION_TRY(require_market(options, heights, everywhere));

    detail::Scratch scratch{workspace};
    const Grid<std::uint8_t> appeal = scratch.take_grid<std::uint8_t>(size);
    const LandValueModel model{heights.cells(),
                               slope.cells(),
                               water.cells(),
                               ground_pollution.cells(),
                               appeal,
                               scratch.take_grid<std::int32_t>(size),
                               scratch.take_grid<float>(size),
                               cell_size,
                               options};
    ELEVATION_TRY(model.validate());
    ELEVATION_TRY(scratch.status());
    const Rect whole = Rect::of(size);
    for_samples(whole, [&](Tile at) { appeal[at] = appeal_of(water.cells()[at], water_pollution.cells()[at]); });
    model.write_nearness(whole);
    model.write_view(whole);
    write_layer(model, out.cells(), whole);
    return {};
}

ELEVATION_API Status pack_layer(Samples<const float> layer, Samples<std::uint8_t> out, const PackOptions& options) {
    using namespace detail::survey;
    ELEVATION_TRY(require_samples("layer", layer));
    ELEVATION_TRY(detail::require_grid("out", out.cells(), layer.size()));
    ELEVATION_TRY(require_aligned_output(out, layer));
    ELEVATION_TRY(detail::require_between("zero_at", options.zero_at, -1e38, 1e38));
    ELEVATION_TRY(detail::require_between("full_at", options.full_at, -1e38, 1e38));
    if (detail::magnitude(options.full_at - options.zero_at) < 1e-38) {
        return Error{ErrorCode::invalid_argument, "zero_at and full_at are both ", options.zero_at,
                     ", and must differ"};
    }
    const double scale = 255 / (options.full_at - options.zero_at);
    for_samples(samples_owned_by(options.area, layer), [&](Tile at) {
        const float value = layer.cells()[at];
        out.cells()[at] =
            is_missing(value)
                ? options.missing
                : static_cast<std::uint8_t>(detail::clamped((value - options.zero_at) * scale + 0.5, 0.0, 255.0));
    });
    return {};
}

} // namespace elevation
