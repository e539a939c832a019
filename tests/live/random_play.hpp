#pragma once

// A game that does everything that a live map allows, at random.

#include <elevation/edit/tier_edits.hpp>
#include <elevation/live/live_map.hpp>

#include "support/maps.hpp"

#include <algorithm>

namespace elevation::test::live {

inline constexpr std::uint8_t building = 0x10;
inline constexpr std::uint8_t spread_stops = blocked_by::anything & ~building;
inline constexpr std::size_t walker = 0;
inline constexpr std::size_t jumper = 1;
inline constexpr JumpOptions jumps{.down = 2, .gap = 1};

/// Three kinds of mover that keep everything between them.
inline Result<LiveMap> bring_to_life(Map map, Workspace& workspace, Allocator allocator = {}) {
    const Layer<std::uint8_t> weights = must(Layer<std::uint8_t>::create(map.size, 1));
    const MoverKind kinds[]{{.clearance = 3, .jump_points = true, .landmarks = true, .search = true},
                            {.climb_cost = 3,
                             .weights = weights,
                             .jumps = jumps,
                             .reachability = true,
                             .jump_points = true,
                             .landmarks = true,
                             .search = true},
                            {.stops = blocked_by::anything & ~blocked_by::water, .side = 2, .reachability = true}};
    return LiveMap::create(std::move(map),
                           {.movers = kinds,
                            .layers = {.smooth = true, .holes = true},
                            .pick_index = true,
                            .fog = FogOptions{.teams = 2},
                            .spread = true,
                            .spread_stops = spread_stops,
                            .history_bytes = 1 << 18},
                           workspace, allocator);
}

/// Terraces with ponds and trees.
inline LiveMap make_live(std::uint64_t seed, Size size, Workspace& workspace, Allocator allocator = {}) {
    Map map = random_map(seed, size, 9);
    must(map.add_layers({.blocked = true, .sight_blockers = true}));
    Random random{seed};
    for (std::size_t i = 0; i < size.area(); ++i) {
        const bool tree = random.below(25) == 0;
        map.sight_blockers.cells()[i] = tree ? 1 : 0;
        map.blocked.cells()[i] = tree ? blocked_by::obstacle : random.below(30) == 0 ? blocked_by::water : 0;
    }
    return must(bring_to_life(std::move(map), workspace, allocator));
}

/// What a game keeps beside the map, and rolls back by copying.
struct Ledger {
    std::vector<std::pair<BlockerId, Blocker>> blockers{};
    std::vector<std::pair<ViewerId, std::int32_t>> viewers{};
    std::vector<SpreadId> sources{};
    std::vector<Link> portals{};
    std::vector<std::uint32_t> arrivals{}; ///< What each turn of a search gave: its outcome, cost and work.
};

/// One order, chosen by `random`.
class Player {
public:
    Player(LiveMap& live, Ledger& ledger, std::uint64_t seed, Workspace& workspace)
        : live_(live), ledger_(ledger), random_(seed), workspace_(workspace) {}

    void play() {
        switch (random_.below(5)) {
        case 0: build(); break;
        case 1: command(); break;
        case 2: travel_or_undo(); break;
        default: reshape(); break;
        }
        search(walker);
        search(jumper);
    }

private:
    /// Its budget is so small that most searches span several orders.
    void search(std::size_t kind) {
        PathOptions options = live_.path_options(kind);
        options.budget = 9;
        Buffer<Place> route;
        PathSearch& kept = live_.search(kind);
        const Tile from = tile();
        const Tile to = tile();
        const PathResult found = must(kept.is_pending() && random_.below(12) != 0
                                          ? resume_path(live_.mover(kind), route, kept, options)
                                          : find_path(live_.mover(kind), from, to, route, kept, options));
        const detail::PathState& state = detail::state_of(kept);
        ledger_.arrivals.insert(ledger_.arrivals.end(), {static_cast<std::uint32_t>(found.outcome), found.cost,
                                                         found.expanded, state.node_count});
        if (found.has_route()) {
            PathSearch fresh = must(PathSearch::create(live_.mover(kind)));
            const PathResult at_once =
                must(find_path(live_.mover(kind), state.start, state.targets[0].goal, route, fresh));
            REQUIRE(found.cost == at_once.cost);
        }
    }

    Tile tile() { return {random_.between(0, live_.size().width - 1), random_.between(0, live_.size().height - 1)}; }

    /// It may hang over the edge.
    Rect area() {
        return Rect::at(tile(), {random_.between(1, 5), random_.between(1, 5)}).grown(random_.between(0, 1));
    }

    template <class T>
    T take_one(std::vector<T>& values) {
        std::swap(values[random_.next() % values.size()], values.back());
        const T taken = values.back();
        values.pop_back();
        return taken;
    }

    void build() {
        const Blocker fresh{area(), random_.below(3) == 0 ? std::uint8_t{0} : building,
                            random_.below(3) == 0 ? blocked_by::anything : std::uint8_t{0}, random_.below(2) == 0};
        const std::int32_t choice = ledger_.blockers.empty() ? 0 : random_.below(4);
        if (choice < 2) {
            ledger_.blockers.emplace_back(must(live_.place(fresh, workspace_)), fresh);
        } else if (const BlockerId id = take_one(ledger_.blockers).first; choice == 2) {
            must(live_.remove(id, workspace_));
        } else {
            must(live_.change(id, fresh, workspace_));
            ledger_.blockers.emplace_back(id, fresh);
        }
    }

    void command() {
        if (ledger_.viewers.size() < 4 || random_.below(2) == 0) {
            const std::int32_t team = random_.between(0, 1);
            ledger_.viewers.emplace_back(must(live_.fog().add(team, {tile(), 7 * sight_unit}, workspace_)), team);
        } else {
            must(live_.fog().remove(take_one(ledger_.viewers).first, workspace_));
        }
        must(live_.fog().move(ledger_.viewers.front().first, tile(), workspace_));
        if (ledger_.sources.size() < 3) {
            ledger_.sources.push_back(must(live_.spread().add({Rect::at(tile()), 7, 15})));
        } else {
            must(live_.spread().remove(take_one(ledger_.sources)));
        }
        must(live_.step_spread(workspace_));
    }

    void travel_or_undo() {
        switch (random_.below(6)) {
        case 0: must(live_.set_weight(jumper, area(), random_.between(1, 6), workspace_)); break;
        case 1:
            if (ledger_.portals.size() > 2) {
                take_one(ledger_.portals);
            }
            ledger_.portals.push_back({tile(), tile(), static_cast<std::uint32_t>(random_.below(40)),
                                       random_.below(2) == 0 ? link_kind::user : link_kind::plain});
            must(live_.set_links(jumper, ledger_.portals, workspace_));
            break;
        case 2: must(live_.redo(workspace_)); break;
        default: must(live_.undo(workspace_)); break;
        }
    }

    void reshape() {
        const Rect where = area();
        const Point2 centre{static_cast<double>(where.x0), static_cast<double>(where.y0)};
        switch (random_.below(10)) {
        case 0: must(live_.set_level(where, random_.between(0, 4), workspace_)); break;
        case 1: must(live_.destroy_ramp(where, workspace_)); break;
        case 2: must(live_.sculpt_cliffs({.area = where, .marks_faces = true}, workspace_)); break;
        case 3: must(live_.sculpt({.centre = centre, .speed = 3}, workspace_)); break;
        case 4: must(live_.sculpt({.tool = BrushTool::punch, .centre = centre, .radius = 2}, workspace_)); break;
        case 5:
            must(random_.below(2) == 0 ? live_.punch_holes(where, workspace_)
                                       : live_.repair_holes(where.grown(6), workspace_));
            break;
        case 6: must(live_.fell(where.grown(2), workspace_)); break;
        case 7:
            must(live_.update(must(place_blocker(live_.terrain(), where, blocked_by::water, live_.history())),
                              workspace_));
            break;
        default:
            if (const Result<Rect> carved = live_.carve_ramp(where.grown(1), workspace_); !carved) {
                REQUIRE(carved.error().code() == ErrorCode::impossible);
            }
        }
        if (random_.below(3) != 0) {
            must(live_.end_stroke());
        }
    }

    LiveMap& live_;
    Ledger& ledger_;
    Random random_;
    Workspace& workspace_;
};

template <class T>
bool same_bytes(const T* a, const T* b, std::size_t count) {
    return std::memcmp(a, b, count * sizeof(T)) == 0;
}

} // namespace elevation::test::live
