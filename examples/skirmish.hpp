#pragma once

// A headless lockstep game. Eight armies of 250 march on each other by flow fields, see through fog, plant creep and
// put up towers. It is all integers, so it ends on one hash everywhere. It needs nothing but the library.

#include <elevation/elevation.hpp>

#include <algorithm>
#include <array>

namespace elevation::example {

class Skirmish {
public:
    static constexpr std::int32_t players = 8;
    static constexpr std::int32_t army_size = 250;
    static constexpr std::int32_t full_length = 1000; ///< Ticks.

    static constexpr GenerateOptions usual_map{
        .seed = 8, .width = 256, .height = 256, .symmetry = Symmetry::rotate4, .players = players};

    struct Unit {
        Tile tile{};
        std::int32_t player = 0;
        bool flying = false;
        std::int32_t health = 0;
        std::uint32_t stamina = 0; ///< The walk cost that it may spend.
        ViewerId eyes{};
    };

    struct Tally {
        std::int64_t steps = 0;
        std::int64_t climbs = 0;
        std::int64_t deaths = 0;
        std::int64_t towers = 0;
    };

    /// Takes all the memory that the game will need, from the workspace's allocator. Call it once.
    Status begin(const Map& map, Workspace& workspace) {
        ELEVATION_TRY(take_memory(map, workspace));
        ELEVATION_TRY(choose_homes(workspace));
        for (std::int32_t number = 0; number < players; ++number) {
            ELEVATION_TRY(fog_.share_sight(number, number ^ 1));
            ELEVATION_TRY(creep_.add(creep_at(player(number).home, number, 12)));
            ELEVATION_TRY(give_orders(number, workspace));
        }
        for (std::int32_t i = 0; i < players * army_size; ++i) {
            ELEVATION_TRY(units_.push_back({.player = i / army_size, .flying = i % 25 == 0}));
            ELEVATION_TRY(hatch(units_.back(), workspace));
        }
        return {};
    }

    Status tick(Workspace& workspace) {
        ++ticks_;
        for (Unit& unit : units_) {
            march(unit);
            ELEVATION_TRY(fog_.move(unit.eyes, unit.tile, workspace));
            ELEVATION_TRY(suffer(unit, workspace));
        }
        if (ticks_ % 3 == 0) {
            ELEVATION_TRY(plant_creep(ticks_ / 3 % players));
            ELEVATION_TRY(creep_.step(map_.tiers(), workspace));
        }
        if (ticks_ % 10 == 0) {
            ELEVATION_TRY(move_tower(ticks_ / 10 % players, workspace));
        }
        return ticks_ % 25 == 0 ? give_orders(ticks_ / 25 % players, workspace) : Status{};
    }

    /// FNV-1a over the terrain, the units, the creep and what each player knows.
    [[nodiscard]] Result<std::uint64_t> hash() const {
        const Result<std::uint64_t> terrain = state_hash(map_.tiers());
        ELEVATION_TRY(terrain);
        std::uint64_t sum = *terrain;
        const auto add = [&sum](std::int32_t value) {
            sum = (sum ^ static_cast<std::uint32_t>(value)) * 0x100000001B3U;
        };
        for (const Unit& unit : units_) {
            add(unit.tile.x);
            add(unit.tile.y);
            add(unit.health);
        }
        for (std::int32_t y = 0; y < map_.size.height; ++y) {
            for (std::int32_t x = 0; x < map_.size.width; ++x) {
                add(creep_.at({x, y}));
                for (std::int32_t number = 0; number < players; ++number) {
                    add(static_cast<std::int32_t>(fog_.visibility(number, {x, y})));
                }
            }
        }
        return sum;
    }

    [[nodiscard]] const Map& map() const { return map_; }
    [[nodiscard]] const Fog& fog() const { return fog_; }
    [[nodiscard]] const Spread& creep() const { return creep_; }
    [[nodiscard]] std::span<const Unit> units() const { return units_; }
    [[nodiscard]] const Tally& tally() const { return tally_; }

private:
    struct Player {
        Tile home{};
        Layer<std::uint8_t> flow{};
        std::array<SpreadId, 16> tumours{};
        std::size_t planted = 0;
        Rect tower{};
    };

    template <class T>
    static Status keep(T& place, Result<T> made) {
        ELEVATION_TRY(made);
        place = *std::move(made);
        return {};
    }

    static SpreadSource creep_at(Tile tile, std::int32_t number, std::int32_t radius) {
        return {.footprint = Rect::at(tile), .radius = radius, .kinds = static_cast<std::uint8_t>(1 << number)};
    }

    Player& player(std::int32_t number) { return players_[static_cast<std::size_t>(number)]; }

    /// From 0 to `count` − 1. The distributions of <random> differ between compilers.
    std::int32_t roll(std::int32_t count) {
        dice_ = dice_ * 6364136223846793005U + 1442695040888963407U;
        return static_cast<std::int32_t>(((dice_ >> 32U) * static_cast<std::uint32_t>(count)) >> 32U);
    }

    const Unit& any_unit_of(std::int32_t number) {
        const std::int32_t index = number * army_size + roll(army_size);
        return units_[static_cast<std::size_t>(index)];
    }

    Status take_memory(const Map& map, Workspace& workspace) {
        const Allocator allocator = workspace.allocator();
        ELEVATION_TRY(keep(map_, map.clone(allocator)));
        ELEVATION_TRY(map_.add_layers({.level = true, .blocked = true}, allocator));
        ELEVATION_TRY(
            workspace.reserve(std::max({walk_distance_scratch_bytes(map.size), Regions::scratch_bytes(map.size),
                                        Fog::scratch_bytes(), Spread::scratch_bytes(creep_at({}, 0, 12))})));
        ELEVATION_TRY(keep(exits_, Layer<std::uint8_t>::create(map.size, 0, allocator)));
        ELEVATION_TRY(keep(distance_, Layer<std::uint32_t>::create(map.size, 0, allocator)));
        for (Player& each : players_) {
            ELEVATION_TRY(keep(each.flow, Layer<std::uint8_t>::create(map.size, 0, allocator)));
        }
        ELEVATION_TRY(bake_exits(map_.tiers(), exits_, workspace));
        ELEVATION_TRY(keep(regions_, Regions::create(map_.tiers(), workspace, allocator)));
        ELEVATION_TRY(keep(fog_, Fog::create(map_.tiers(), {.teams = players}, allocator)));
        ELEVATION_TRY(keep(creep_, Spread::create(map.size, allocator)));
        units_ = Buffer<Unit>{allocator};
        ELEVATION_TRY(fog_.reserve(players * army_size));
        return creep_.reserve(players * 32);
    }

    /// The map's own starts, or else tiles as far apart as can be, by walking from its largest plateau.
    Status choose_homes(Workspace& workspace) {
        if (map_.starts.size() >= players_.size()) {
            for (std::size_t i = 0; i < players_.size(); ++i) {
                players_[i].home = map_.starts[i].tile;
            }
            return {};
        }
        const Result<PlateauGraph> graph = PlateauGraph::create(map_.tiers(), workspace, workspace.allocator());
        ELEVATION_TRY(graph);
        if (graph->plateaus().empty()) {
            return Error{ErrorCode::impossible, "the map has no open ground"};
        }
        const auto is_smaller = [](const Plateau& a, const Plateau& b) { return a.area < b.area; };
        std::array<Tile, players> homes{
            std::max_element(graph->plateaus().begin(), graph->plateaus().end(), is_smaller)->first};
        for (std::size_t i = 0; i < homes.size(); ++i) {
            ELEVATION_TRY(
                walk_distance(map_.tiers(), {homes.data(), std::max<std::size_t>(i, 1)}, distance_, workspace));
            const std::span<std::uint32_t> costs = distance_.cells();
            std::replace(costs.begin(), costs.end(), unreachable<std::uint32_t>, std::uint32_t{0});
            const auto farthest =
                static_cast<std::int32_t>(std::max_element(costs.begin(), costs.end()) - costs.begin());
            players_[i].home = homes[i] = {farthest % map_.size.width, farthest / map_.size.width};
        }
        return {};
    }

    /// Sends an army to a foe's home, or as near to it as it can get.
    Status give_orders(std::int32_t number, Workspace& workspace) {
        Player& own = player(number);
        const Tile foe = player(number ^ (2 + roll(players - 2))).home;
        const Tile goal = regions_.nearest_reachable(own.home, foe).value_or(own.home);
        ELEVATION_TRY(walk_distance(map_.tiers(), {&goal, 1}, distance_, workspace, {.exits = exits_}));
        return bake_flow_field(exits_, distance_, own.flow, workspace);
    }

    Status hatch(Unit& unit, Workspace& workspace) {
        unit.tile = player(unit.player).home;
        unit.health = 20 + roll(60);
        return keep(unit.eyes, fog_.add(unit.player, {unit.tile, (6 + roll(4)) * sight_unit, unit.flying}, workspace));
    }

    void march(Unit& unit) {
        const bool on_own_creep = (creep_.at(unit.tile) >> unit.player & 1) != 0;
        unit.stamina = std::min(unit.stamina + (on_own_creep ? 3U : 2U), 2 * diagonal_cost);
        if (unit.stamina < diagonal_cost) {
            return;
        }
        const Player& own = player(unit.player);
        const Steps ordered = steps_from(own.flow, unit.tile);
        const Direction direction = ordered.empty() || roll(3) == 0 ? all_directions[roll(8)] : (*ordered).direction;
        const Tile next = neighbour(unit.tile, direction);
        // A tower may have gone up since the flow field was made.
        if (unit.flying ? can_fly(map_.tiers(), unit.tile, next) : (exits_[unit.tile] & exit_bit(direction)) != 0) {
            ++tally_.steps;
            tally_.climbs += !unit.flying && map_.level[next] > map_.level[unit.tile] ? 1 : 0;
            unit.stamina -= step_cost(direction);
            unit.tile = next;
        }
    }

    /// A foe's creep hurts a unit while that foe can see it. The dead hatch again at home.
    Status suffer(Unit& unit, Workspace& workspace) {
        const std::int32_t foe = unit.player ^ (2 + ticks_ % (players - 2));
        if ((creep_.at(unit.tile) >> foe & 1) != 0 && fog_.visibility(foe, unit.tile) == Visibility::visible) {
            unit.health -= 4;
        }
        if (unit.health > 0) {
            return {};
        }
        ++tally_.deaths;
        ELEVATION_TRY(fog_.remove(unit.eyes, workspace));
        return hatch(unit, workspace);
    }

    /// A unit plants a tumour where it stands, and its player's oldest dies.
    Status plant_creep(std::int32_t number) {
        Player& own = player(number);
        SpreadId& tumour = own.tumours[own.planted++ % own.tumours.size()];
        ELEVATION_TRY(tumour != SpreadId{} ? creep_.remove(tumour) : Status{});
        return keep(tumour, creep_.add(creep_at(any_unit_of(number).tile, number, 7)));
    }

    /// Pulls a player's tower down, and builds one beside a unit if the ground is firm and no route would close.
    Status move_tower(std::int32_t number, Workspace& workspace) {
        Rect& tower = player(number).tower;
        ELEVATION_TRY(tower.empty() ? Status{} : reshape(std::exchange(tower, {}), -1, workspace));
        const Tile builder = any_unit_of(number).tile;
        const Rect site = Rect::at({builder.x + 3, builder.y - 5}, {3, 3});
        const auto has_unit = [&](const Unit& unit) { return site.contains(unit.tile); };
        const auto has_home = [&](const Player& each) { return site.contains(each.home); };
        const Result<bool> seals = regions_.would_seal(site, workspace);
        ELEVATION_TRY(seals);
        if (*seals || foundation_of(map_.tiers(), site) != Foundation::firm || map_.level[{site.x0, site.y0}] == 255 ||
            std::any_of(units_.begin(), units_.end(), has_unit) ||
            std::any_of(players_.begin(), players_.end(), has_home)) {
            return {};
        }
        ++tally_.towers;
        tower = site;
        return reshape(site, 1, workspace);
    }

    /// A tower stands on a plinth one level high. All that is derived from the terrain follows the edit.
    Status reshape(Rect site, std::int32_t rise, Workspace& workspace) {
        const Result<Rect> raised = set_level(map_, site, map_.level[{site.x0, site.y0}] + rise);
        const Result<Rect> blocked = rise > 0 ? place_blocker(map_, site) : remove_blocker(map_, site);
        ELEVATION_TRY(raised);
        ELEVATION_TRY(blocked);
        const Rect dirty = raised->joined(*blocked);
        const Tiers tiers = map_.tiers();
        ELEVATION_TRY(update_exits(tiers, dirty, exits_, workspace));
        ELEVATION_TRY(regions_.update(tiers, dirty, workspace));
        ELEVATION_TRY(creep_.update(tiers, dirty, workspace));
        return fog_.update(tiers, dirty, workspace);
    }

    Map map_;
    Layer<std::uint8_t> exits_;
    Layer<std::uint32_t> distance_;
    Regions regions_;
    Fog fog_;
    Spread creep_;
    std::array<Player, players> players_{};
    Buffer<Unit> units_;
    std::uint64_t dice_ = 1;
    std::int32_t ticks_ = 0;
    Tally tally_{};
};

/// Plays a whole game on the usual map, and returns its hash.
inline Result<std::uint64_t> play_skirmish(Workspace& workspace) {
    const Result<Map> map = generate(Skirmish::usual_map, workspace);
    ELEVATION_TRY(map);
    Skirmish game;
    ELEVATION_TRY(game.begin(*map, workspace));
    for (std::int32_t tick = 0; tick < Skirmish::full_length; ++tick) {
        ELEVATION_TRY(game.tick(workspace));
    }
    return game.hash();
}

/// What `play_skirmish` returns with every compiler, CPU and back end.
inline constexpr std::uint64_t skirmish_hash = 0xC297FFBBF56BFD4FU;

} // namespace elevation::example
