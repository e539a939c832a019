#include <elevation/core/missing.hpp>
#include <elevation/generate/fairness.hpp>
#include <elevation/tactics/areas.hpp>
#include <elevation/tiers/direction.hpp>
#include <elevation/tiers/regions.hpp>
#include <elevation/tiers/state_hash.hpp>

#include "cli/commands/commands.hpp"
#include "cli/facts.hpp"
#include "cli/files.hpp"
#include "cli/progress.hpp"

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

bool has_one_level(const Map& map) {
    const std::span<const std::uint8_t> levels = map.level.cells();
    return std::adjacent_find(levels.begin(), levels.end(), std::not_equal_to{}) == levels.end();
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

/// A count that people see only if there are some.
Fact rare_count(const std::string& key, std::size_t number) {
    return number == 0 ? Fact{key, "0", ""} : count(key, number);
}

Fact water_fact(const Map& map) {
    std::size_t wet = 0;
    std::size_t wading = 0;
    double deepest = 0;
    const std::span<const std::uint16_t> depths = map.water_depth_256ths.cells();
    for (std::size_t i = 0; i < depths.size(); ++i) {
        wet += depths[i] != 0 ? 1U : 0U;
        wading += depths[i] != 0 && (map.blocked.empty() || map.blocked.cells()[i] == 0) ? 1U : 0U;
        deepest = std::max(deepest, depths[i] / 256.0);
    }
    return {"water", fmt::format(R"({{"tiles": {}, "wading": {}, "deepest": {}}})", wet, wading, deepest),
            wet == 0 ? "" : fmt::format("{} tiles, {} of them open; up to {:.3g} tiles deep", wet, wading, deepest)};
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

void add_place_facts(const Map& map, std::vector<Fact>& facts) {
    const std::string advice = oblong_advice(map);
    facts.push_back({"cell_aspect", fmt::format("{}", map.cell_aspect),
                     map.cell_aspect == 1 ? ""
                                          : fmt::format("{:.4g} wide to 1 long{}{}", map.cell_aspect,
                                                        advice.empty() ? "" : ". ", advice)});
    facts.push_back(system_fact(map.georeference));
    facts.push_back(origin_fact(map.georeference));
    facts.push_back(map.sea_level
                        ? Fact{"sea_level", fmt::format("{}", *map.sea_level), fmt::format("{:.6g}", *map.sea_level)}
                        : Fact{"sea_level", "null", ""});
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

std::string cost_or(std::uint32_t cost, const char* no_route) {
    return cost == unreachable<std::uint32_t> ? no_route : std::to_string(cost);
}

/// One figure of each start, in the order of the starts.
template <class Number>
Fact for_each_start(const std::string& key, const FairnessReport& report, Number StartReport::*field) {
    std::vector<std::string> json;
    std::vector<std::string> text;
    for (const StartReport& start : report.starts) {
        json.push_back(cost_or(static_cast<std::uint32_t>(start.*field), "null"));
        text.push_back(cost_or(static_cast<std::uint32_t>(start.*field), "-"));
    }
    return {key, fmt::format("[{}]", fmt::join(json, ", ")), fmt::format("{}", fmt::join(text, ", "))};
}

Fact distance_table(const FairnessReport& report) {
    std::vector<std::string> json;
    std::string text = report.starts.size() < 2 ? "" : "walk costs, at 5 a step";
    for (std::size_t from = 0; from < report.starts.size(); ++from) {
        std::vector<std::string> row;
        std::string line = "\n                 ";
        for (std::size_t to = 0; to < report.starts.size(); ++to) {
            row.push_back(cost_or(report.distance(from, to), "null"));
            line += fmt::format(" {:>5}", cost_or(report.distance(from, to), "-"));
        }
        json.push_back(fmt::format("[{}]", fmt::join(row, ", ")));
        text += text.empty() ? "" : line;
    }
    return {"start_distances", fmt::format("[{}]", fmt::join(json, ", ")), text};
}

void add_report(const FairnessReport& report, std::vector<Fact>& facts) {
    const auto verdict = [&](const char* key, bool holds) {
        return Fact{key, holds ? "true" : "false", report.starts.empty() ? "" : (holds ? "yes" : "no")};
    };
    facts.push_back({"open_tiles", std::to_string(report.open_tiles), std::to_string(report.open_tiles)});
    facts.push_back({"symmetry", fmt::format("\"{}\"", name_of(report.symmetry)), name_of(report.symmetry)});
    facts.push_back(verdict("sites_symmetric", report.sites_symmetric));
    if (report.symmetry == Symmetry::none) {
        facts.back().text.clear();
    }
    facts.push_back(verdict("starts_connected", report.starts_connected));
    facts.push_back(for_each_start("reachable_tiles", report, &StartReport::reachable_tiles));
    facts.push_back(for_each_start("own_tiles", report, &StartReport::own_tiles));
    facts.push_back(for_each_start("nearest_rival", report, &StartReport::nearest_rival));
    facts.push_back(for_each_start("nearest_expansion", report, &StartReport::nearest_expansion));
    facts.push_back(distance_table(report));
}

/// Symmetry, regions, and what each start can reach and how far it must walk.
void add_fairness_facts(const Map& map, std::vector<Fact>& facts) {
    Workspace workspace;
    const std::uint32_t regions = must(Regions::create(map.tiers(), workspace)).count();
    facts.push_back({"regions", std::to_string(regions), std::to_string(regions)});
    const Result<FairnessReport> report = assess_fairness(map.tiers(), map.starts, map.expansions, workspace);
    if (report) {
        add_report(*report, facts);
        // Symmetry is that of the tiers, and would misdescribe ground whose shape is all in its smooth heights.
        const bool is_heightmap = !map.smooth.empty() && map.starts.empty() && has_one_level(map);
        for (Fact& fact : facts) {
            if (is_heightmap && (fact.key == "symmetry" || fact.key == "sites_symmetric")) {
                fact = {fact.key, "null", ""};
            }
        }
        return;
    }
    // Such as with too many starts. The rest of the description still holds, and a script finds the same keys.
    const std::size_t first = facts.size();
    add_report({}, facts);
    for (Fact& fact : std::span{facts}.subspan(first)) {
        fact = {fact.key, "null", ""};
    }
    facts.back().text = fmt::format("not measured: {}", report.error().message());
}

/// Areas are numbered from 1, as in their layer.
Fact passes_fact(std::span<const Pass> passes) {
    std::vector<std::string> json;
    double narrowest = max_side * 2;
    double widest = 0;
    for (const Pass& pass : passes) {
        const double width = pass.width_256ths / 256.0;
        narrowest = std::min(narrowest, width);
        widest = std::max(widest, width);
        json.push_back(fmt::format(R"({{"areas": [{}, {}], "ends": [[{}, {}], [{}, {}]], "width": {:.2f}}})",
                                   pass.areas[0] + 1, pass.areas[1] + 1, pass.ends[0].x, pass.ends[0].y, pass.ends[1].x,
                                   pass.ends[1].y, width));
    }
    return {"passes", fmt::format("[{}]", fmt::join(json, ", ")),
            passes.empty() ? "0"
                           : fmt::format("{}, from {:.1f} to {:.1f} tiles wide", passes.size(), narrowest, widest)};
}

void add_area_facts(const Map& map, const Limits& limits, std::vector<Fact>& facts) {
    if (has_one_level(map) && count_set(map.blocked) == 0) {
        // Most heightmaps, which may be vast: nothing stops a step.
        facts.insert(facts.end(), {count("areas", 1), passes_fact({})});
    } else if (AreaGraph::scratch_bytes(map.size) > limits.max_bytes) {
        facts.insert(facts.end(),
                     {Fact{"areas", "null", "not measured: over --max-memory"}, Fact{"passes", "null", ""}});
    } else {
        Workspace workspace;
        const AreaGraph graph = must(AreaGraph::create(map.tiers(), workspace));
        facts.insert(facts.end(), {count("areas", graph.areas().size()), passes_fact(graph.passes())});
    }
}

std::vector<Fact> facts_of(const Map& map, const Limits& limits) {
    const Progress progress{"measuring"};
    std::vector<Fact> facts{count("width", static_cast<std::size_t>(map.size.width)),
                            count("height", static_cast<std::size_t>(map.size.height))};
    facts.push_back(cell_size_fact(map.cell_size));
    add_place_facts(map, facts);
    facts.push_back({"tier_height", fmt::format("{}", map.tier_height), fmt::format("{:.6g}", map.tier_height)});
    facts.push_back({"smooth_scale", fmt::format("{}", map.smooth_scale), ""});
    add_level_facts(map, facts);
    facts.push_back(blocked_fact(map));
    facts.push_back(count("holes", count_holes(map)));
    facts.push_back(rare_count("sight_blockers", count_set(map.sight_blockers)));
    facts.push_back(rare_count("unbuildable", count_set(map.unbuildable)));
    facts.push_back(water_fact(map));
    facts.push_back(smooth_fact(map));
    facts.push_back(sites_fact("starts", map.starts));
    facts.push_back(sites_fact("expansions", map.expansions));
    add_area_facts(map, limits, facts);
    add_fairness_facts(map, facts);
    const std::string hash = fmt::format("{:016x}", must(state_hash(map.tiers())));
    facts.push_back({"hash", '"' + hash + '"', hash});
    return facts;
}

void run_info(const InfoArguments& arguments) {
    print_facts(facts_of(read_map_as_tiles(arguments.map), arguments.map.reading.limits), arguments.json);
}

} // namespace

void add_info(Command& program) {
    Command command = program.subcommand("info", "Describe a map");
    InfoArguments& arguments = command.runs(run_info);
    command.flag("--json", "Print JSON", arguments.json);
    add_map_argument(command, arguments.map);
}

} // namespace elevation::cli
