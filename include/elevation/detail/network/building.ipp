#pragma once

#include <elevation/city/network.hpp>

#include <elevation/detail/network/listing.hpp>
#include <elevation/detail/network/obstacles.hpp>
#include <elevation/detail/underground/dig_log.hpp>
#include <elevation/edit/holes.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA::network {

[[nodiscard]] inline Status require_current(const RoadNetwork& roads, const RoadPlan& plan, const RoadGround& ground) {
    if (plan.stations.size() < 2) {
        return Error{ErrorCode::invalid_argument, "the plan was moved from, or not made by RoadNetwork::plan"};
    }
    if (plan.number != roads.roads().size() || plan.revision != roads.internal().ends().revision) {
        return Error{ErrorCode::invalid_argument, "the network has changed since the plan was made"};
    }
    if (plan.dig.has_value() != (ground.underground != nullptr)) {
        return Error{ErrorCode::invalid_argument, "the plan was made ", plan.dig ? "with" : "without",
                     " an underground, and must be built the same way"};
    }
    ELEVATION_TRY(validate(plan.grading, ground.surface));
    for (std::size_t i = 0; i < plan.stations.size(); ++i) {
        const RoadStation& station = plan.stations[i];
        if (const std::optional<Tile> tile = obstacle_at(ground, plan.stations, i, plan.road.standard.width);
            tile && station.kind != Roadway::bored_tunnel) {
            return Error{ErrorCode::impossible, "an obstacle has been put on tile ", *tile, " since the plan was made"};
        }
        if (magnitude(ground_at(ground.surface.heights, station.at).value_or(endless) - station.ground) > 1e-6) {
            return Error{ErrorCode::invalid_argument, "the ground has changed since the plan was made, on tile ",
                         tile_at(station.at)};
        }
    }
    EditableGround built_on = ground.surface;
    built_on.locked = ground.surface.blocked;
    built_on.locked_by = ground.stops;
    ELEVATION_TRY(validate(plan.grading, built_on));
    ELEVATION_TRY(plan.portals.empty() ? Status{} : require_holes(ground.surface));
    for (const Tile portal : plan.portals) {
        if (is_kept(ground, portal)) {
            return Error{ErrorCode::impossible, "a portal would open tile ", portal, ", which is locked"};
        }
    }
    return plan.dig ? validate(*plan.dig, *ground.underground, ground.surface) : Status{};
}

/// Changes the ground, within the open stroke of `history`.
inline Result<Rect> carry_out(const RoadPlan& plan, const RoadGround& ground, DigHistory* history) {
    const EditableGround& surface = ground.surface;
    const auto remember = [&](Rect tiles, const MapLayers& layers) {
        return history != nullptr ? history->surface().remember(surface, tiles, layers) : Status{};
    };
    for (const Tile portal : plan.portals) {
        ELEVATION_TRY(remember(Rect::at(portal), {.blocked = true, .holes = true}));
    }
    for (const GradedSample& sample : plan.grading.samples) {
        ELEVATION_TRY(
            remember(surface.heights.tiles_touching(Rect::at({sample.column, sample.row})), {.smooth = true}));
    }
    Rect area{};
    ELEVATION_TRY(assign(area, plan.dig ? apply_dig(*plan.dig, *ground.underground, surface, history)
                                        : apply_earthworks(plan.grading, surface)));
    for (const Tile portal : plan.portals) {
        set_hole(surface, portal, true);
        area = area.joined(Rect::at(portal));
    }
    return area;
}

/// Ends the open stroke. A history drops one that changed nothing, but a road that moved no earth is still to be
/// undone.
inline Status keep_stroke(DigHistory& history, const EditableGround& surface, std::uint64_t last_stroke) {
    ELEVATION_TRY(history.end_stroke(surface));
    if (DigLog& log = history.internal(); history.stroke_number() == last_stroke) {
        underground::drop_undone(log);
        ELEVATION_TRY(log.strokes.push_back({.number = ++log.last_number, .first = log.changes.size()}));
        ++log.done;
    }
    return {};
}

/// A history asks for an underground. Where there is none, it gets an untouched one, which costs nothing.
inline Result<Rect> step_through(DigHistory& history, const RoadGround& ground, bool forward) {
    Underground untouched;
    if (ground.underground == nullptr) {
        ELEVATION_TRY(assign(untouched, Underground::create(ground.surface.heights, ground.cell_size)));
    }
    Underground& below = ground.underground != nullptr ? *ground.underground : untouched;
    return forward ? history.redo(below, ground.surface) : history.undo(below, ground.surface);
}

} // namespace detail::inline ELEVATION_ISA::network

ELEVATION_API Result<RoadNetwork> RoadNetwork::create(Size tiles, double cell_size, Allocator allocator) {
    ELEVATION_TRY(detail::require_map_size(tiles));
    ELEVATION_TRY(detail::require_between("cell_size", cell_size, 0.1, 1e5));
    RoadNetwork made;
    made.state_ = {.tiles = tiles,
                   .cell_size = cell_size,
                   .roads = Buffer<Road>{allocator},
                   .records = Buffer<detail::RoadRecord>{allocator},
                   .stations = Buffer<RoadStation>{allocator},
                   .structures = Buffer<RoadStructure>{allocator},
                   .piers = Buffer<Pier>{allocator},
                   .moved_piers = Buffer<MovedPier>{allocator},
                   .culverts = Buffer<RoadCulvert>{allocator},
                   .crossings = Buffer<RoadCrossing>{allocator},
                   .graded = Buffer<GradedSample>{allocator}};
    return made;
}

ELEVATION_API Result<Rect> RoadNetwork::build(const RoadPlan& plan, const RoadGround& ground, DigHistory* history) {
    using namespace detail::network;
    ELEVATION_TRY(require_fit(*this, ground));
    ELEVATION_TRY(require_current(*this, plan, ground));
    state_.built = roads().size(); // Moving from a network empties its lists, and not its count.
    ELEVATION_TRY(make_room_for(state_, plan));
    ELEVATION_TRY(history != nullptr ? history->end_stroke(ground.surface) : Status{});
    const std::uint64_t last_stroke = history != nullptr ? history->stroke_number() : 0;
    Result<Rect> area = carry_out(plan, ground, history);
    ELEVATION_TRY(area);
    ELEVATION_TRY(history != nullptr ? keep_stroke(*history, ground.surface, last_stroke) : Status{});
    ELEVATION_TRY(add_road(state_, plan, history != nullptr ? history->stroke_number() : 0));
    return area;
}

ELEVATION_API Result<Rect> RoadNetwork::undo(const RoadGround& ground, DigHistory& history) {
    using namespace detail::network;
    ELEVATION_TRY(require_fit(*this, ground));
    ELEVATION_TRY(history.end_stroke(ground.surface));
    const std::uint64_t stroke = history.undo_count() == 0 ? 0 : history.stroke_number();
    for (std::size_t road = roads().size(); stroke != 0 && road-- > 0;) {
        if (state_.records[road].stroke == stroke && road + 1 != roads().size()) {
            return Error{ErrorCode::impossible,      "road ",  road,
                         " cannot be undone: road ", road + 1, " was built after it without this history"};
        }
    }
    Result<Rect> area = step_through(history, ground, false);
    if (area && stroke != 0 && state_.ends().stroke == stroke) {
        swap_piers(state_, --state_.built);
    }
    return area;
}

ELEVATION_API Result<Rect> RoadNetwork::redo(const RoadGround& ground, DigHistory& history) {
    using namespace detail::network;
    ELEVATION_TRY(require_fit(*this, ground));
    const std::uint64_t before = history.stroke_number();
    Result<Rect> area = step_through(history, ground, true);
    if (area && history.stroke_number() != before && state_.built < state_.records.size() &&
        state_.records[state_.built].stroke == history.stroke_number()) {
        swap_piers(state_, state_.built++);
    }
    return area;
}

} // namespace elevation
