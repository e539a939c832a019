#pragma once

#include <elevation/detail/underground/columns.hpp>
#include <elevation/underground/volume.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA::underground {

[[nodiscard]] inline Status require_earth(const char* name, DigMaterial material) {
    if (!is_earth(material)) {
        return Error{ErrorCode::invalid_argument, name, " is ", name_of(material), ", and must be soil, rock or fill"};
    }
    return {};
}

[[nodiscard]] inline Status require_stratum(const Stratum& stratum, Size samples) {
    ELEVATION_TRY(require_earth("material", stratum.material));
    ELEVATION_TRY(require_between("thickness", stratum.thickness, 0, max_thickness));
    return allow_grid("thicknesses", stratum.thicknesses.cells(), samples);
}

/// Appends `convert(value)` for each value of a grid. Those that are not missing must lie from `low` to `high`.
template <class Convert>
Status take_grid(const char* name, Grid<const float> grid, double low, double high, Buffer<std::int32_t>& out,
                 Convert convert) {
    for (std::int32_t y = 0; y < grid.height(); ++y) {
        for (std::int32_t x = 0; x < grid.width(); ++x) {
            const float value = grid[{x, y}];
            if (!is_missing(value) && (value < low || value > high)) {
                return require_between(name, value, low, high).error().within("at sample ", Tile{x, y});
            }
            ELEVATION_TRY(out.push_back(convert(value)));
        }
    }
    return {};
}

} // namespace detail::inline ELEVATION_ISA::underground

ELEVATION_API Result<Underground> Underground::create(Samples<const float> heights, double cell_size,
                                                      const Geology& geology, Allocator allocator) {
    using namespace detail::underground;
    ELEVATION_TRY(detail::survey::require_ground(heights, cell_size));
    ELEVATION_TRY(detail::require_map_size(heights.tiles()));
    ELEVATION_TRY(detail::require_positive("column_size", geology.column_size));
    ELEVATION_TRY(require_earth("bedrock", geology.bedrock));
    ELEVATION_TRY(detail::allow_grid("natural_ground", geology.natural_ground.cells(), heights.size()));
    if (geology.strata.size() > max_strata) {
        return Error{ErrorCode::too_large, "there are ", geology.strata.size(), " strata, over the limit of ",
                     max_strata};
    }
    Underground made;
    detail::UndergroundState& state = made.state_;
    const double columns = cell_size / detail::larger(geology.column_size, 1e-9);
    state = {.samples = heights.size(),
             .tiles = heights.tiles(),
             .placement = heights.placement(),
             .cell_size = cell_size,
             .columns_per_tile =
                 static_cast<std::int32_t>(std::lround(detail::clamped<double>(columns, 1, max_columns_per_tile))),
             .bedrock = geology.bedrock,
             .has_natural_ground = !geology.natural_ground.empty(),
             .grids = Buffer<std::int32_t>{allocator},
             .blocks = detail::RunStore{allocator}};
    std::uint64_t grids = state.has_natural_ground ? 1 : 0;
    for (const Stratum& stratum : geology.strata) {
        if (const Status sound = require_stratum(stratum, state.samples); !sound) {
            return sound.error().within("stratum ", state.strata_count);
        }
        state.strata[state.strata_count++] = {stratum.material, !stratum.thicknesses.empty(),
                                              millimetres(stratum.thickness)};
        grids += stratum.thicknesses.empty() ? 0U : 1U;
    }
    ELEVATION_TRY(state.grids.reserve(
        static_cast<std::size_t>(detail::smaller<std::uint64_t>(grids * state.samples.area(), SIZE_MAX))));
    ELEVATION_TRY(
        take_grid("natural_ground", geology.natural_ground.cells(), -max_height, max_height, state.grids, height_of));
    for (const Stratum& stratum : geology.strata) {
        ELEVATION_TRY(
            take_grid("thicknesses", stratum.thicknesses.cells(), 0, max_thickness, state.grids,
                      [&](float value) { return millimetres(is_missing(value) ? stratum.thickness : value); }));
    }
    return made;
}

ELEVATION_API Borehole Underground::borehole(Samples<const float> heights, Point2 at,
                                             Samples<const float> water_table) const {
    using namespace detail::underground;
    Borehole column;
    if (!heights.empty() && heights.size() == state_.samples && heights.placement() == state_.placement &&
        detail::survey::is_on_map(state_.tiles, at)) {
        ColumnReader{state_, heights, water_table}.read(column_under(state_, at), column);
    }
    return column;
}

} // namespace elevation
