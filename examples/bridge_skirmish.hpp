#pragma once

// The skirmish below the tile. Two armies fight over a bridge while two more fight along the gorge under it. Their
// bodies jostle, keep to roads, wade through mud and jump off cliffs, and towers go up on top of them. It is all
// integers, so it ends on one hash everywhere.

#include <elevation/elevation.hpp>

#include <algorithm>
#include <array>

namespace elevation::example {

class BridgeSkirmish {
public:
    static constexpr std::int32_t players = 4;
    static constexpr std::int32_t army_size = 16;
    static constexpr std::int32_t full_length = 600; ///< Ticks.

    static constexpr Size map_size{64, 44};
    static constexpr Rect gorge{26, 0, 38, 44};

    /// Weights.
    static constexpr std::uint8_t road = 2;
    static constexpr std::uint8_t grass = 3;
    static constexpr std::uint8_t mud = 8;

    /// Soldiers follow their army's flow field. The others each find a route, and straighten it.
    enum class Kind : std::uint8_t { soldier, jumper, cart, giant };
    static constexpr std::array<Body, 4> bodies{Body::disc(90), Body::disc(90), Body::box(220, 170), Body::disc(360)};

    struct Unit {
        Kind kind{};
        std::int32_t player = 0;
        Position position{};
        std::int32_t health = 0;
        std::int32_t target = 0; ///< The player whose home it makes for.
        Buffer<Place> waypoints{};
        std::size_t next = 0;
        std::int32_t patience = 0; ///< Ticks until it gives up on a waypoint, and plans again.

        [[nodiscard]] Body body() const { return bodies[static_cast<std::size_t>(kind)]; }
    };

    struct Tally {
        std::int64_t slides = 0;
        std::int64_t jumps = 0;
        std::int64_t arrivals = 0;
        std::int64_t deaths = 0;
        std::int64_t evictions = 0; ///< From under a tower.
    };

    BridgeSkirmish() = default;
    BridgeSkirmish(BridgeSkirmish&&) = delete; ///< Its movers point into it.

    /// Takes all the memory that the game will need, from the workspace's allocator. Call it once.
    Status begin(Workspace& workspace) {
        ELEVATION_TRY(lay_out_map(workspace.allocator()));
        for (std::size_t kind = 0; kind < bodies.size(); ++kind) {
            ELEVATION_TRY(learn_ways(static_cast<Kind>(kind), workspace));
        }
        ELEVATION_TRY(take_memory(workspace));
        return bake_flows(workspace);
    }

    Status tick(Workspace& workspace) {
        ++ticks_;
        if (ticks_ % 8 == 1 && hatched_ < units_.size()) {
            for (std::int32_t number = 0; number < players; ++number) {
                hatch(units_[hatched_++]);
            }
        }
        for (Unit& unit : std::span{units_}.first(hatched_)) {
            ELEVATION_TRY(march(unit));
        }
        return ticks_ % 60 == 0 ? move_tower(workspace) : Status{};
    }

    /// FNV-1a over every move that any unit has made.
    [[nodiscard]] std::uint64_t hash() const { return hash_; }

    [[nodiscard]] const Map& map() const { return map_; }
    [[nodiscard]] const Deck& bridge() const { return bridge_; }
    [[nodiscard]] Grid<const std::uint8_t> weights() const { return weights_; }
    [[nodiscard]] std::span<const Unit> units() const { return std::span{units_}.first(hatched_); }
    [[nodiscard]] const Tally& tally() const { return tally_; }

private:
    /// Players 0 and 1 live on the banks and 2 and 3 in the gorge. Each marches on the other of its pair.
    static constexpr std::array<Tile, players> homes{{{3, 12}, {58, 31}, {29, 2}, {32, 39}}};
    static constexpr std::int32_t stride = 128; ///< How far a unit moves in a tick, times the weight under it.

    /// What one kind of unit knows of the terrain.
    struct Ways {
        Layer<std::uint8_t> exits{};
        Layer<std::uint8_t> bridge_exits{};
        Floor bridge{};
        Links links{};
        Mover mover{};
    };

    template <class T>
    static Status keep(T& place, Result<T> made) {
        ELEVATION_TRY(made);
        place = *std::move(made);
        return {};
    }

    static Tile home_of(std::int32_t player) { return homes[static_cast<std::size_t>(player)]; }

    Ways& ways_of(Kind kind) { return ways_[static_cast<std::size_t>(kind)]; }

    /// From 0 to `count` − 1. The distributions of <random> differ between compilers.
    std::int32_t roll(std::int32_t count) {
        dice_ = dice_ * 6364136223846793005U + 1442695040888963407U;
        return static_cast<std::int32_t>(((dice_ >> 32U) * static_cast<std::uint32_t>(count)) >> 32U);
    }

    Status lay_out_map(Allocator allocator) {
        map_.size = map_size;
        ELEVATION_TRY(map_.add_layers({.level = true, .ramp = true, .blocked = true}, allocator));
        ELEVATION_TRY(set_level(map_, everywhere, 1));
        ELEVATION_TRY(set_level(map_, gorge, 0));
        for (const Rect hill : {Rect{0, 6, 13, 19}, Rect{51, 25, 64, 38}, Rect{17, 24, 22, 30}, Rect{42, 14, 47, 19}}) {
            ELEVATION_TRY(set_level(map_, hill, 2));
        }
        for (const Rect ramp : {Rect{2, 18, 6, 20}, Rect{58, 24, 62, 26}, Rect{25, 37, 27, 41}, Rect{37, 3, 39, 7}}) {
            ELEVATION_TRY(carve_ramp(map_, ramp));
        }
        for (const Rect rock :
             {Rect{30, 12, 33, 14}, Rect{33, 29, 35, 32}, Rect{18, 15, 20, 17}, Rect{44, 26, 46, 28}}) {
            ELEVATION_TRY(place_blocker(map_, rock));
        }
        ELEVATION_TRY(keep(weights_, Layer<std::uint8_t>::create(map_size, grass, allocator)));
        for (const Rect swamp : {Rect{26, 7, 35, 11}, Rect{26, 33, 38, 35}, Rect{46, 20, 52, 24}}) {
            weights_.grid().window(swamp).fill(mud);
        }
        for (const Rect paving :
             {Rect{2, 21, 26, 23}, Rect{38, 21, 46, 23}, Rect{52, 21, 62, 23}, Rect{35, 2, 37, 27}}) {
            weights_.grid().window(paving).fill(road);
        }
        ELEVATION_TRY(keep(bridge_, make_bridge(map_.surface(), {gorge.x0 - 1, 20}, {gorge.x1, 20},
                                                {.width = 4, .apron = 2}, allocator)));
        return keep(bridge_weights_, Layer<std::uint8_t>::create(bridge_.map.size, road, allocator));
    }

    Status learn_ways(Kind kind, Workspace& workspace) {
        Ways& ways = ways_of(kind);
        const std::int32_t side = bodies[static_cast<std::size_t>(kind)].side();
        ELEVATION_TRY(keep(ways.exits, Layer<std::uint8_t>::create(map_size, 0, workspace.allocator())));
        ELEVATION_TRY(keep(ways.bridge_exits, Layer<std::uint8_t>::create(bridge_.map.size, 0, workspace.allocator())));
        ELEVATION_TRY(keep(ways.links, Links::create(map_size, {}, workspace.allocator())));
        ELEVATION_TRY(ways.links.reserve(1024));
        ELEVATION_TRY(bake_footprint_exits(bridge_.map.tiers(), side, ways.bridge_exits, workspace));
        ways.bridge = bridge_.as_floor(ways.bridge_exits, bridge_weights_);
        ways.mover = {.ground = {map_.tiers(), ways.exits, weights_},
                      .decks = {&ways.bridge, 1},
                      .links = &ways.links,
                      .climb_cost = 10,
                      .side = side};
        return follow_edit(kind, Rect::of(map_size), workspace);
    }

    Status follow_edit(Kind kind, Rect dirty, Workspace& workspace) {
        Ways& ways = ways_of(kind);
        ELEVATION_TRY(update_footprint_exits(map_.tiers(), ways.mover.side, dirty, ways.exits, workspace));
        ELEVATION_TRY(update_landings(ways.mover, dirty, ways.links, workspace));
        if (kind == Kind::jumper) {
            ELEVATION_TRY(update_jumps(ways.mover, dirty, ways.links, workspace, {.up = 1}));
        }
        return {};
    }

    Status take_memory(Workspace& workspace) {
        const Allocator allocator = workspace.allocator();
        const Mover& mover = ways_of(Kind::soldier).mover;
        ELEVATION_TRY(
            workspace.reserve(std::max({travel_distance_scratch_bytes(mover, 1), bake_travel_flow_scratch_bytes(mover),
                                        link_making_scratch_bytes(1024)})));
        ELEVATION_TRY(keep(search_, PathSearch::create(mover, allocator)));
        distance_ = Buffer<std::uint32_t>{allocator};
        ELEVATION_TRY(distance_.resize(mover.place_count()));
        for (Buffer<std::uint8_t>& flow : flows_) {
            flow = Buffer<std::uint8_t>{allocator};
            ELEVATION_TRY(flow.resize(mover.place_count()));
        }
        constexpr Kind ranks[]{Kind::jumper, Kind::soldier, Kind::cart,   Kind::soldier,
                               Kind::giant,  Kind::soldier, Kind::jumper, Kind::soldier};
        for (std::size_t i = 0; i < units_.size(); ++i) {
            units_[i] = {.kind = ranks[i / players % 8],
                         .player = static_cast<std::int32_t>(i % players),
                         .waypoints = Buffer<Place>{allocator}};
            ELEVATION_TRY(units_[i].waypoints.reserve(512));
        }
        return {};
    }

    Status bake_flows(Workspace& workspace) {
        const Mover& mover = ways_of(Kind::soldier).mover;
        for (std::size_t i = 0; i < homes.size(); ++i) {
            const Place goal = homes[i];
            ELEVATION_TRY(travel_distance_toward(mover, {&goal, 1}, distance_, workspace));
            ELEVATION_TRY(bake_travel_flow(mover, {&goal, 1}, distance_, flows_[i], workspace));
        }
        return {};
    }

    void hatch(Unit& unit) {
        Position spot = position_of(home_of(unit.player));
        spot.x_256ths += roll(6 * body_unit) - 3 * body_unit;
        spot.y_256ths += roll(6 * body_unit) - 3 * body_unit;
        unit.position = nearest_fit(ways_of(unit.kind).mover, unit.body(), spot, {.same_level = true}).value_or(spot);
        unit.health = 30 + roll(200);
        unit.target = unit.player ^ 1;
        unit.patience = 0;
    }

    /// A route starts at the nearest place with room for the whole footprint.
    Status plan(Unit& unit) {
        const Mover& mover = ways_of(unit.kind).mover;
        const Body footprint = Body::box(mover.side * body_unit / 2, mover.side * body_unit / 2);
        const Position start =
            nearest_fit(mover, footprint, unit.position, {.same_level = true}).value_or(unit.position);
        ELEVATION_TRY(find_path(mover, place_of(start, mover.side), home_of(unit.target), unit.waypoints, search_));
        unit.next = 0;
        unit.patience = 200;
        unit.waypoints.truncate(straighten_route(mover, unit.body(), unit.waypoints).size());
        return {};
    }

    /// Where a unit is heading. Nothing once it has arrived.
    Result<std::optional<Place>> waypoint_of(Unit& unit) {
        const Mover& mover = ways_of(unit.kind).mover;
        if (unit.kind == Kind::soldier) {
            const std::optional<Move> move =
                next_move(mover, flows_[static_cast<std::size_t>(unit.target)], place_of(unit.position));
            return move ? std::optional{move->place} : std::nullopt;
        }
        ELEVATION_TRY(--unit.patience < 0 ? plan(unit) : Status{});
        return unit.next < unit.waypoints.size() ? std::optional{unit.waypoints[unit.next]} : std::nullopt;
    }

    /// Turns to the next waypoint, and jumps there if that is the way.
    void pass_waypoint(Unit& unit) {
        const Mover& mover = ways_of(unit.kind).mover;
        if (++unit.next == unit.waypoints.size()) {
            return;
        }
        const std::optional<Move> move = move_between(mover, unit.waypoints[unit.next - 1], unit.waypoints[unit.next]);
        if (move && move->link != nullptr && move->link->kind == link_kind::jump) {
            unit.position = position_of(move->place, mover.side);
            ++tally_.jumps;
        }
    }

    std::int32_t level_under(const Unit& unit) {
        const Floor& on = ways_of(unit.kind).mover.floor_of(unit.position.deck);
        return on.tiers.level_at(on.local(place_of(unit.position).tile));
    }

    /// Bodies on one level that overlap push each other away, and foes hurt.
    Position jostled(Unit& unit, Position aim, std::int32_t push) {
        Position away = aim;
        for (const Unit& other : units()) {
            const std::int32_t x = unit.position.x_256ths - other.position.x_256ths;
            const std::int32_t y = unit.position.y_256ths - other.position.y_256ths;
            if (x * x + y * y > 4 * body_unit * 4 * body_unit || &other == &unit) {
                continue;
            }
            const std::int32_t reach = unit.body().radius_x_256ths + other.body().radius_x_256ths;
            if (x * x + y * y < reach * reach && level_under(other) == level_under(unit)) {
                away.x_256ths += x;
                away.y_256ths += y;
                unit.health -= other.player != unit.player ? 1 : 0;
            }
        }
        return position_toward(aim, away, push);
    }

    Status march(Unit& unit) {
        const Result<std::optional<Place>> waypoint = waypoint_of(unit);
        ELEVATION_TRY(waypoint);
        if (!*waypoint) {
            ++tally_.arrivals;
            unit.target ^= 1;
            unit.patience = 0;
            return {};
        }
        const Mover& mover = ways_of(unit.kind).mover;
        const Floor& on = mover.floor_of(unit.position.deck);
        const std::int32_t speed = stride / on.weights[on.local(place_of(unit.position).tile)];
        const Position goal = position_of(**waypoint, mover.side);
        const Position aim = position_toward(unit.position, goal, speed);
        const SweepResult moved = slide_body(mover, unit.body(), unit.position, jostled(unit, aim, speed * 2 / 3));
        unit.position = moved.position;
        if (moved.outcome == SweepOutcome::wall) {
            ++tally_.slides;
            unit.patience -= 8;
        }
        if (unit.kind != Kind::soldier && position_toward(unit.position, goal, body_unit / 2) == goal) {
            pass_waypoint(unit);
        }
        if (unit.health <= 0) {
            ++tally_.deaths;
            hatch(unit);
        }
        for (const std::int32_t value : {unit.position.x_256ths, unit.position.y_256ths, unit.position.deck}) {
            hash_ = (hash_ ^ static_cast<std::uint32_t>(value)) * 0x100000001B3U;
        }
        return {};
    }

    /// Pulls the tower down, and builds it where some unit stands. Whoever is in the way steps out.
    Status move_tower(Workspace& workspace) {
        const Unit& builder = units_[static_cast<std::size_t>(roll(static_cast<std::int32_t>(hatched_)))];
        const Rect site = Rect::at(place_of(builder.position, 2).tile, {2, 2});
        const auto has_home = [&](Tile home) { return site.grown(3).contains(home); };
        if (foundation_of(map_.tiers(), site) != Foundation::firm ||
            std::any_of(homes.begin(), homes.end(), has_home) ||
            !site.grown(3).clipped(Rect::at(bridge_.origin, bridge_.map.size)).empty()) {
            return {};
        }
        const Rect ruin = std::exchange(tower_, site);
        ELEVATION_TRY(remove_blocker(map_, ruin));
        ELEVATION_TRY(place_blocker(map_, site));
        for (std::size_t kind = 0; kind < bodies.size(); ++kind) {
            ELEVATION_TRY(follow_edit(static_cast<Kind>(kind), ruin, workspace));
            ELEVATION_TRY(follow_edit(static_cast<Kind>(kind), site, workspace));
        }
        for (Unit& unit : std::span{units_}.first(hatched_)) {
            const Mover& mover = ways_of(unit.kind).mover;
            if (!body_fits(mover, unit.body(), unit.position)) {
                ++tally_.evictions;
                unit.position =
                    nearest_fit(mover, unit.body(), unit.position, {.same_level = true}).value_or(unit.position);
                unit.patience = 0;
            }
        }
        return bake_flows(workspace);
    }

    Map map_;
    Deck bridge_;
    Layer<std::uint8_t> weights_;
    Layer<std::uint8_t> bridge_weights_;
    Rect tower_{};
    std::array<Ways, bodies.size()> ways_{};
    Buffer<std::uint32_t> distance_;
    std::array<Buffer<std::uint8_t>, players> flows_{}; ///< Toward each home.
    PathSearch search_;
    std::array<Unit, std::size_t{players} * army_size> units_{};
    std::size_t hatched_ = 0;
    std::uint64_t dice_ = 1;
    std::uint64_t hash_ = 0xCBF29CE484222325U;
    std::int32_t ticks_ = 0;
    Tally tally_{};
};

/// Plays a whole game, and returns its hash.
inline Result<std::uint64_t> play_bridge_skirmish(Workspace& workspace) {
    BridgeSkirmish game;
    ELEVATION_TRY(game.begin(workspace));
    for (std::int32_t tick = 0; tick < BridgeSkirmish::full_length; ++tick) {
        ELEVATION_TRY(game.tick(workspace));
    }
    return game.hash();
}

/// What `play_bridge_skirmish` returns with every compiler, CPU and back end.
inline constexpr std::uint64_t bridge_skirmish_hash = 0xDBB28886E1176EF4U;

} // namespace elevation::example
