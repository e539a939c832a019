#include <elevation/core/missing.hpp>
#include <elevation/tiers/direction.hpp>
#include <elevation/tiers/state_hash.hpp>

#include "cli/commands.hpp"
#include "cli/facts.hpp"
#include "cli/fairness_facts.hpp"
#include "cli/progress.hpp"
#include "cli/reading_options.hpp"

#include <fmt/ranges.h>

#include <algorithm>

namespace elevation::cli {
namespace {

struct InfoArguments {
    MapArgument map{};
    bool json = false;
};

Fact count(const std::string& key, std::size_t number) { return {key, std::to_string(number), std::to_string(number)}; }

std::size_t count_set(const Layer<std::uint8_t>& layer, std::uint8_t bits = 0xFF) {
    return static_cast<std::size_t>(std::count_if(layer.cells().begin(), layer.cells().end(),
                                                  [bits](std::uint8_t cell) { return (cell & bits) != 0; }));
}

/// Punched, or beside a missing height.
std::size_t count_holes(const Map& map) {
    const auto lacks = [&](Corner corner) { return is_missing(map.smooth.grid().value_or(corner, 0)); };
    std::size_t holes = 0;
    for (std::int32_t y = 0; y < map.size.height; ++y) {
        for (std::int32_t x = 0; x < map.size.width; ++x) {
            const bool gap = lacks({x, y}) || lacks({x + 1, y}) || lacks({x, y + 1}) || lacks({x + 1, y + 1});
            holes += gap || map.holes.grid().value_or({x, y}, 0) != 0 ? 1U : 0U;
        }
    }
    return holes;
}

void add_level_facts(const Map& map, std::vector<Fact>& facts) {
    const Tiers tiers = map.tiers();
    std::array<std::size_t, 256> tiles{};
    std::size_t edges = 0;
    std::size_t ramp_edges = 0;
    for (std::int32_t y = 0; y < map.size.height; ++y) {
        for (std::int32_t x = 0; x < map.size.width; ++x) {
            const std::uint8_t level = tiers.level_at({x, y});
            ++tiles[level];
            for (const Direction side : {Direction::east, Direction::north, Direction::west, Direction::south}) {
                if (tiers.level.value_or(neighbour({x, y}, side), level) != level) {
                    ++edges;
                    ramp_edges += tiers.is_ramp({x, y}) ? 1U : 0U;
                    break;
                }
            }
        }
    }
    std::vector<std::size_t> levels;
    std::vector<std::size_t> areas;
    for (std::size_t level = 0; level < tiles.size(); ++level) {
        if (tiles[level] != 0) {
            levels.push_back(level);
            areas.push_back(tiles[level]);
        }
    }
    const double share = edges == 0 ? 0 : 100 * static_cast<double>(ramp_edges) / static_cast<double>(edges);
    facts.push_back({"levels", fmt::format("{}", levels), fmt::format("{}", fmt::join(levels, ", "))});
    facts.push_back({"level_tiles", fmt::format("{}", areas), fmt::format("{}", fmt::join(areas, ", "))});
    facts.push_back(count("ramp_tiles", count_set(map.ramp)));
    facts.push_back({"ramp_share", fmt::format("{:.2f}", share),
                     fmt::format("{:.1f}% of the {} tiles beside another level", share, edges)});
}

Fact blocked_fact(const Map& map) {
    const std::size_t tiles = count_set(map.blocked);
    const std::array<std::size_t, 4> by{
        count_set(map.blocked, blocked_by::cliff_face), count_set(map.blocked, blocked_by::obstacle),
        count_set(map.blocked, blocked_by::water), count_set(map.blocked, blocked_by::hole)};
    return {"blocked",
            fmt::format(R"({{"tiles": {}, "cliff_face": {}, "obstacle": {}, "water": {}, "hole": {}}})", tiles, by[0],
                        by[1], by[2], by[3]),
            tiles == 0 ? "0"
                       : fmt::format("{} tiles: {} cliff face, {} obstacle, {} water, {} hole", tiles, by[0], by[1],
                                     by[2], by[3])};
}

Fact smooth_fact(const Map& map) {
    std::size_t present = 0;
    double sum = 0;
    float low = 0;
    float high = 0;
    for (const float height : map.smooth.cells()) {
        if (!is_missing(height)) {
            low = present == 0 ? height : std::min(low, height);
            high = present == 0 ? height : std::max(high, height);
            sum += height;
            ++present;
        }
    }
    if (present == 0) {
        return {"smooth", "null", "none"};
    }
    const std::size_t missing = map.smooth.cells().size() - present;
    const double mean = sum / static_cast<double>(present);
    return {"smooth",
            fmt::format(R"({{"min": {}, "max": {}, "mean": {:.9g}, "missing": {}, "seeded": {}}})", low, high, mean,
                        missing, map.smooth_recipe.has_value()),
            fmt::format("{:.6g} to {:.6g}, mean {:.6g}, {} missing", low, high, mean, missing)};
}

Fact sites_fact(const std::string& key, std::span<const Site> sites) {
    std::vector<std::string> json;
    std::vector<std::string> text;
    for (const Site& site : sites) {
        json.push_back(fmt::format(R"({{"x": {}, "y": {}, "player": {}}})", site.tile.x, site.tile.y, site.player));
        text.push_back(fmt::format("{},{}", site.tile.x, site.tile.y));
    }
    return {key, fmt::format("[{}]", fmt::join(json, ", ")), fmt::format("{}", fmt::join(text, "  "))};
}

std::vector<Fact> facts_of(const Map& map) {
    const Progress progress{"measuring"};
    std::vector<Fact> facts{count("width", static_cast<std::size_t>(map.size.width)),
                            count("height", static_cast<std::size_t>(map.size.height))};
    facts.push_back(cell_size_fact(map.cell_size));
    facts.push_back({"tier_height", fmt::format("{}", map.tier_height), fmt::format("{:.6g}", map.tier_height)});
    facts.push_back({"smooth_scale", fmt::format("{}", map.smooth_scale), ""});
    add_level_facts(map, facts);
    facts.push_back(blocked_fact(map));
    facts.push_back(count("holes", count_holes(map)));
    facts.push_back(smooth_fact(map));
    facts.push_back(sites_fact("starts", map.starts));
    facts.push_back(sites_fact("expansions", map.expansions));
    add_fairness_facts(map, facts);
    const std::string hash = fmt::format("{:016x}", must(state_hash(map.tiers())));
    facts.push_back({"hash", '"' + hash + '"', hash});
    return facts;
}

void run_info(const InfoArguments& arguments) { print_facts(facts_of(read_map(arguments.map)), arguments.json); }

} // namespace

void add_info(Command& program) {
    Command command = program.subcommand("info", "Describe a map");
    InfoArguments& arguments = command.runs(run_info);
    command.flag("--json", "Print JSON", arguments.json);
    add_map_argument(command, arguments.map);
}

} // namespace elevation::cli
