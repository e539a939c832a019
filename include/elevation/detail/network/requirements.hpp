#pragma once

#include <elevation/city/network.hpp>
#include <elevation/detail/network/legs.hpp>

namespace elevation::detail::inline ELEVATION_ISA::network {

[[nodiscard]] inline Status require_land(const RoadGround& ground) {
    ELEVATION_TRY(survey::require_ground(ground.surface.heights, ground.cell_size));
    ELEVATION_TRY(validate(ground.surface));
    if (ground.surface.heights.placement() != Placement::corners) {
        return Error{ErrorCode::invalid_argument, "heights lie at tile centres, and roads need them at corners"};
    }
    const Size size = ground.surface.heights.size();
    ELEVATION_TRY(allow_grid("water", ground.water.cells(), size));
    ELEVATION_TRY(allow_grid("ponds", ground.ponds.cells(), size));
    ELEVATION_TRY(allow_grid("directions", ground.directions.cells(), size));
    ELEVATION_TRY(allow_grid("runoff", ground.runoff.cells(), size));
    ELEVATION_TRY(allow_grid("water_table", ground.water_table.cells(), size));
    if (ground.directions.empty() != ground.runoff.empty()) {
        return Error{ErrorCode::invalid_argument, "directions and runoff go together, and one of them is absent"};
    }
    if (ground.underground != nullptr &&
        (ground.underground->size() != size || ground.underground->cell_size() != ground.cell_size)) {
        return Error{ErrorCode::size_mismatch,
                     "the underground has ",
                     ground.underground->size(),
                     " samples ",
                     ground.underground->cell_size(),
                     " m apart, and the heights have ",
                     size,
                     " at ",
                     ground.cell_size,
                     " m"};
    }
    return require_between("sea_level", ground.sea_level.value_or(0), -highest_ground, highest_ground);
}

[[nodiscard]] inline Status require_fit(const RoadNetwork& roads, const RoadGround& ground) {
    ELEVATION_TRY(require_made("RoadNetwork", roads.size()));
    ELEVATION_TRY(require_land(ground));
    if (ground.surface.tiles() != roads.size() || ground.cell_size != roads.cell_size()) {
        return Error{ErrorCode::size_mismatch,
                     "the ground has ",
                     ground.surface.tiles(),
                     " tiles of ",
                     ground.cell_size,
                     " m, and the network is for ",
                     roads.size(),
                     " of ",
                     roads.cell_size(),
                     " m"};
    }
    return {};
}

[[nodiscard]] inline Status require_standard(RoadClass kind, const RoadStandard& standard) {
    ELEVATION_TRY(
        require_in_range("kind", static_cast<std::int64_t>(kind), 0, static_cast<std::int64_t>(RoadClass::unpaved)));
    ELEVATION_TRY(require_between("max_grade", standard.max_grade, 0.1, 100));
    ELEVATION_TRY(require_between("width", standard.width, 0.5, 200));
    return require_between("curve_radius", standard.curve_radius, 1, 1e5);
}

struct NamedAmount {
    const char* name;
    double value;
    double low = 0;
    double high = survey::largest_measure;
};

[[nodiscard]] inline Status require_options(const RoadOptions& options) {
    const RoadPrices& prices = options.prices;
    const NamedAmount amounts[]{{"prices.pavement", prices.pavement},
                                {"prices.wall", prices.wall},
                                {"prices.deck", prices.deck},
                                {"prices.pier", prices.pier},
                                {"prices.abutment", prices.abutment},
                                {"prices.portal", prices.portal},
                                {"prices.culvert", prices.culvert},
                                {"prices.earth.wet_cut", prices.earth.wet_cut},
                                {"prices.earth.boring", prices.earth.boring},
                                {"prices.earth.haul", prices.earth.haul},
                                {"cut_slope", options.cut_slope, 1e-3},
                                {"fill_slope", options.fill_slope, 1e-3},
                                {"max_reach", options.max_reach, 0, 1000},
                                {"max_cut", options.max_cut, 0, 1000},
                                {"max_fill", options.max_fill, 0, 1000},
                                {"max_pier_height", options.max_pier_height, 0, 1000},
                                {"max_span", options.max_span, 1, 1000},
                                {"headroom", options.headroom, 1, 1000},
                                {"deck_depth", options.deck_depth, 0, 1000},
                                {"bore_cover", options.bore_cover, 0, 1000},
                                {"freeboard", options.freeboard, 0, 1000},
                                {"flood_factor", options.flood_factor},
                                {"least_stream", options.least_stream},
                                {"max_culvert_area", options.max_culvert_area, 0, 1000},
                                {"line_cover", options.line_cover, 0, 1000}};
    for (const NamedAmount& amount : amounts) {
        ELEVATION_TRY(require_between(amount.name, amount.value, amount.low, amount.high));
    }
    for (std::size_t material = 0; material < material_count; ++material) {
        ELEVATION_TRY(survey::require_amount("prices.earth.dig", prices.earth.dig.values[material]));
        ELEVATION_TRY(survey::require_amount("prices.earth.place", prices.earth.place.values[material]));
    }
    return {};
}

[[nodiscard]] inline Status require_design(const RoadDesign& design, const RoadGround& ground, Allocator allocator) {
    const Size tiles = ground.surface.tiles();
    ELEVATION_TRY(require_standard(design.kind, design.standard.value_or(standard_of(design.kind))));
    ELEVATION_TRY(require_in_range("crossings", static_cast<std::int64_t>(design.crossings), 0, 2));
    ELEVATION_TRY(ground_profile(ground.surface.heights, ground.cell_size, design.centreline, allocator));
    for (std::size_t i = 0; i < design.pins.size(); ++i) {
        ELEVATION_TRY(survey::require_on_map("pins", i, design.pins[i].at, tiles));
        ELEVATION_TRY(require_between("a pin's height", design.pins[i].height, -highest_ground, highest_ground));
    }
    return {};
}

} // namespace elevation::detail::inline ELEVATION_ISA::network
