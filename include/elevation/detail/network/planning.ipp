#pragma once

// A road is staked out (staking.hpp) and surveyed (surveying.hpp, earlier_roads.hpp), given a profile (choosing.hpp)
// and a bed (roadbed.hpp), and then furnished and priced (structures.hpp, culverts.hpp). `draw_up` is the outline.

#include <elevation/city/network.hpp>

#include <elevation/detail/network/choosing.hpp>
#include <elevation/detail/network/culverts.hpp>
#include <elevation/detail/network/staking.hpp>
#include <elevation/detail/network/structures.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA::network {

inline Status list_grading(Corridor& corridor, RoadPlan& plan) {
    Earthworks& grading = plan.grading;
    grading.grid = corridor.heights.size();
    for (const Sample& sample : corridor.samples.all()) {
        const GradedSample graded{sample.at.x, sample.at.y, static_cast<float>(sample.before),
                                  static_cast<float>(sample.after)};
        if (graded.after != graded.before || sample.role == Role::bed) {
            ELEVATION_TRY(grading.samples.push_back(graded));
            grading.area = grading.area.joined(corridor.heights.tiles_touching(Rect::at(sample.at)));
        }
    }
    return {};
}

/// The same work in the underground: the grading, and a passage for each bored or covered length of tunnel.
inline Status plan_below(const Corridor& corridor, RoadPlan& plan) {
    const std::size_t earlier = corridor.roads.structures().size();
    const auto conduit_of = [](std::size_t structure) {
        return Conduit{DigMaterial::tunnel, first_road_conduit + static_cast<std::uint32_t>(structure)};
    };
    Buffer<Point3> floors{corridor.allocator};
    Buffer<DigPassage> passages{corridor.allocator};
    Buffer<Conduit> tunnels{corridor.allocator};
    for (const RoadStation& station : plan.stations) {
        ELEVATION_TRY(floors.push_back({station.at.x, station.at.y, station.height}));
    }
    for (std::size_t i = 0; i < earlier; ++i) {
        ELEVATION_TRY(corridor.roads.structures()[i].tunnel ? tunnels.push_back(conduit_of(i)) : Status{});
    }
    for (std::size_t i = 0; i < plan.structures.size(); ++i) {
        const RoadStructure& tunnel = plan.structures[i];
        ELEVATION_TRY(tunnel.tunnel ? tunnels.push_back(conduit_of(earlier + i)) : Status{});
        const auto is_bored = [&](std::size_t leg) {
            return plan.stations[leg].kind == Roadway::bored_tunnel ||
                   plan.stations[leg + 1].kind == Roadway::bored_tunnel;
        };
        for (std::size_t first = tunnel.first, end = first + 1; tunnel.tunnel && first < tunnel.last; ++end) {
            if (end == tunnel.last || is_bored(end) != is_bored(first)) {
                ELEVATION_TRY(passages.push_back({{&floors[first], end - first + 1},
                                                  corridor.standard.width,
                                                  corridor.separation,
                                                  conduit_of(earlier + i),
                                                  is_bored(first) ? DigMethod::bored : DigMethod::open_cut}));
                first = end;
            }
        }
    }
    const DigOptions options{.prices = corridor.options.prices.earth,
                             .water_table = corridor.ground.water_table,
                             .around = tunnels,
                             .through = corridor.options.through};
    Result<DigPlan> dig =
        plan_dig(*corridor.ground.underground, corridor.heights,
                 {.grading = plan.grading.samples, .passages = passages}, options, corridor.allocator);
    ELEVATION_TRY(dig);
    if (!dig->conflicts.empty()) {
        const DigConflict& conflict = dig->conflicts[0];
        return Error{ErrorCode::impossible,
                     "at (",
                     rounded(conflict.at.x),
                     ", ",
                     rounded(conflict.at.y),
                     "), it would cut ",
                     name_of(conflict.conduit.kind),
                     " ",
                     conflict.conduit.id,
                     ", which is not in through"};
    }
    plan.dig.emplace(*std::move(dig));
    return {};
}

inline Status draw_up(Corridor& corridor, Workspace& workspace, RoadPlan& plan) {
    ELEVATION_TRY(Staking{corridor}.set_out());
    ELEVATION_TRY(find_encounters(corridor));
    ELEVATION_TRY(survey_corridor(corridor));
    ELEVATION_TRY(Chooser(corridor, workspace, plan).run());
    ELEVATION_TRY(Roadbed(corridor, plan.stations).lay(workspace));

    const Pricing pricing{corridor};
    ELEVATION_TRY(list_structures(corridor, pricing, plan));
    for (RoadStructure& structure : plan.structures) {
        ELEVATION_TRY(structure.tunnel ? Status{} : place_piers(corridor, pricing, structure, plan));
    }
    ELEVATION_TRY(move_piers(corridor, pricing, plan));
    ELEVATION_TRY(find_portals(corridor, plan));
    ELEVATION_TRY(place_culverts(corridor, pricing, plan));
    ELEVATION_TRY(list_crossings(corridor, plan));
    ELEVATION_TRY(list_grading(corridor, plan));

    RoadBill& bill = plan.road.bill;
    bill.filling_cost += magnitude(bill.cut + bill.tunnelled - bill.fill) * corridor.options.prices.earth.haul;
    bill.cost = bill.digging_cost + bill.filling_cost + bill.pavement_cost + bill.wall_cost + bill.bridge_cost +
                bill.tunnel_cost + bill.culvert_cost;
    return corridor.ground.underground != nullptr ? plan_below(corridor, plan) : Status{};
}

} // namespace detail::inline ELEVATION_ISA::network

ELEVATION_API Result<RoadPlan> RoadNetwork::plan(const RoadGround& ground, const RoadDesign& design,
                                                 Workspace& workspace, const RoadOptions& options) const {
    using namespace detail::network;
    ELEVATION_TRY(require_fit(*this, ground));
    ELEVATION_TRY(require_options(options));
    if (roads().size() == max_roads) {
        return Error{ErrorCode::too_large, "the network has ", max_roads, " roads, which is the limit"};
    }
    const Allocator memory = workspace.allocator();
    RoadPlan made = blank_plan(memory);
    made.number = static_cast<std::uint32_t>(roads().size());
    made.road = {design.kind, design.standard.value_or(standard_of(design.kind))};
    made.revision = state_.ends().revision;
    Status status = require_design(design, ground, memory);
    if (status) {
        Corridor corridor{*this, ground, design, options, memory};
        status = draw_up(corridor, workspace, made);
    }
    if (!status) {
        return status.error().within("road ", made.number);
    }
    return made;
}

ELEVATION_API Result<RoadDrainage> RoadDrainage::create(const RoadGround& ground, Workspace& workspace,
                                                        const RoadNetwork* built) {
    using namespace detail::network;
    ELEVATION_TRY(built != nullptr ? require_fit(*built, ground) : require_land(ground));
    Grid<const float> heights = ground.surface.heights.cells();
    Layer<float> natural;
    if (built != nullptr && !built->roads().empty()) {
        ELEVATION_TRY(assign(natural, Layer<float>::copy_of(heights, workspace.allocator())));
        for (std::size_t i = built->internal().ends().graded; i-- > 0;) {
            const GradedSample& graded = built->internal().graded[i];
            float& height = natural[{graded.column, graded.row}];
            height = is_missing(height) ? height : static_cast<float>(ungraded(height, graded));
        }
        heights = natural;
    }
    RoadDrainage made;
    ELEVATION_TRY(assign(made.ponds, CornerLayer<float>::create(heights.size(), 0, workspace.allocator())));
    ELEVATION_TRY(assign(made.directions, CornerLayer<std::uint8_t>::create(heights.size(), 0, workspace.allocator())));
    ELEVATION_TRY(assign(made.runoff, CornerLayer<float>::create(heights.size(), 0, workspace.allocator())));
    ELEVATION_TRY(fill_depressions(Samples<const float>{heights, Placement::corners}, made.ponds, workspace));
    ELEVATION_TRY(find_flow_directions(made.ponds, made.directions, workspace, ground.sea_level));
    ELEVATION_TRY(accumulate_runoff(made.directions, ground.cell_size, made.runoff, workspace));
    for_samples(Rect::of(heights.size()), [&](Tile at) {
        float& pond = made.ponds[{at.x, at.y}];
        pond = !is_missing(pond) && pond > heights[at] ? pond : missing_height;
    });
    return made;
}

} // namespace elevation
