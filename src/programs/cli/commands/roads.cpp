#include <elevation/city/network.hpp>
#include <elevation/formats/chunks.hpp>
#include <elevation/io.hpp>
#include <elevation/underground/saving.hpp>

#include "cli/commands/commands.hpp"
#include "cli/depth_file.hpp"
#include "cli/files.hpp"
#include "cli/number_lines.hpp"
#include "cli/progress.hpp"

#include <fmt/format.h>

#include <cmath>
#include <sstream>

namespace elevation::cli {
namespace {

struct RoadsArguments {
    MapArgument map{};
    std::string plan{};
    std::optional<std::string> profiles{};
    std::optional<std::string> water{};
    std::optional<double> sea_level{};
    bool no_bridges = false;
    bool no_tunnels = false;
    RoadCrossingRule crossings = RoadCrossingRule::usual;
    std::string output{};
};

struct PlannedRoad {
    std::size_t line = 0;
    RoadClass kind = RoadClass::local;
    std::vector<Point2> centreline{};
};

constexpr const char* road_classes = "freeway, highway, collector, local, alley or unpaved";

RoadClass road_class_of(const std::string& word) {
    for (std::uint8_t number = 0; number <= static_cast<std::uint8_t>(RoadClass::unpaved); ++number) {
        if (detail::text::same_word(word, name_of(RoadClass{number}))) {
            return RoadClass{number};
        }
    }
    throw std::runtime_error{
        fmt::format("'{}' is no class of road: write {}", detail::text::excerpt(word), road_classes)};
}

std::vector<PlannedRoad> read_road_plan(const std::string& path) {
    const Buffer<std::byte> bytes = must(read_file(path));
    std::stringbuf text{std::string{detail::as_text(bytes)}};
    NumberLines lines{text, {}, {}};
    std::vector<PlannedRoad> roads;
    try {
        for (std::vector<std::string> words; !(words = lines.read_named_points()).empty();) {
            if (roads.empty() && detail::text::same_word(words[0], "class")) {
                continue; // A row of headings.
            }
            PlannedRoad& road = roads.emplace_back(PlannedRoad{lines.line_number(), road_class_of(words[0])});
            if (words.size() < 5 || words.size() % 2 == 0) {
                throw std::runtime_error{fmt::format("it has {} number{}, and a road is two or more points of x y",
                                                     words.size() - 1, words.size() == 2 ? "" : "s")};
            }
            for (std::size_t i = 1; i < words.size(); i += 2) {
                Point2& point = road.centreline.emplace_back();
                parse(words[i], point.x);
                parse(words[i + 1], point.y);
            }
        }
    } catch (const std::runtime_error& error) {
        throw std::runtime_error{fmt::format("{}: line {}: {}", path, lines.line_number(), error.what())};
    }
    if (roads.empty()) {
        throw std::runtime_error{path + " holds no road: a line is a class and then x y points"};
    }
    return roads;
}

/// A map's heights in metres, to build in. What has not moved goes back bit for bit.
class MetricHeights {
public:
    explicit MetricHeights(const Map& map)
        : unit_(map.smooth_scale * metres_per_tile(map)),
          base_(map.level.grid().value_or({0, 0}, 0) * double{map.tier_height} * metres_per_tile(map)),
          corners_(must(CornerLayer<float>::copy_of(map.smooth))), centres_(must(Layer<float>::copy_of(map.centres))) {
        // The scale of a heightmap in metres is a rounded 1 / cell size, which must not disturb its heights.
        unit_ = std::abs(unit_ - 1) < 1e-6 ? 1 : unit_;
        for (const std::span<float> heights : {corners_.cells(), centres_.cells()}) {
            std::transform(heights.begin(), heights.end(), heights.begin(), [this](float h) { return in_metres(h); });
        }
    }

    [[nodiscard]] EditableGround ground_of(Map& map) {
        return {corners_, centres_, map.holes, map.blocked, map.unbuildable};
    }

    void write_to(Map& map) const {
        const auto moved = [this](float metres, float height) {
            return is_missing(metres) || metres == in_metres(height) ? height
                                                                     : static_cast<float>((metres - base_) / unit_);
        };
        for (const auto& [from, to] :
             {std::pair{corners_.cells(), map.smooth.cells()}, std::pair{centres_.cells(), map.centres.cells()}}) {
            std::transform(from.begin(), from.end(), to.begin(), to.begin(), moved);
        }
    }

private:
    [[nodiscard]] float in_metres(float height) const { return static_cast<float>(base_ + height * unit_); }

    double unit_;
    double base_;
    CornerLayer<float> corners_;
    Layer<float> centres_;
};

/// The surface of the water that `--water` gives, or else of the map's own. A tile's water lies over all its corners.
CornerLayer<float> water_surface_of(const Map& map, const RoadsArguments& arguments, Grid<const float> heights) {
    Depths depths;
    if (arguments.water) {
        depths = read_depths(*arguments.water, map);
    } else if (!map.water_depth_256ths.empty()) {
        depths = {must(Layer<float>::create(map.size)), Placement::tile_centres};
        const std::span<const std::uint16_t> own = map.water_depth_256ths.cells();
        std::transform(own.begin(), own.end(), depths.metres.cells().begin(),
                       [&](std::uint16_t depth) { return static_cast<float>(depth * metres_per_tile(map) / 256); });
    } else {
        return {};
    }
    CornerLayer<float> surface = must(CornerLayer<float>::create(heights.size(), missing_height));
    const std::int32_t reach = depths.placement == Placement::corners ? 0 : 1;
    for (std::int32_t y = 0; y < depths.metres.size().height; ++y) {
        for (std::int32_t x = 0; x < depths.metres.size().width; ++x) {
            const float depth = depths.metres[{x, y}];
            const float level = heights[{x, y}] / 2 + heights[{x + reach, y + reach}] / 2 + depth;
            for (const Corner at : {Corner{x, y}, {x + reach, y}, {x, y + reach}, {x + reach, y + reach}}) {
                if (!is_missing(level) && depth > 0) {
                    surface[at] = is_missing(surface[at]) ? level : std::max(surface[at], level);
                }
            }
        }
    }
    return surface;
}

std::string profiles_of(const RoadNetwork& network) {
    std::string table = "road,x,y,z,kind\n";
    for (std::size_t road = 0; road < network.roads().size(); ++road) {
        for (const RoadStation& station : network.stations_of(road)) {
            const char* const kind = is_tunnel(station.kind)           ? "tunnel"
                                     : station.kind == Roadway::bridge ? "bridge"
                                                                       : "ground";
            table += fmt::format("{},{},{},{},{}\n", road, station.at.x, station.at.y, station.height, kind);
        }
    }
    return table;
}

std::string summary_of(const RoadPlan& plan) {
    const auto count = [](std::size_t number, const char* thing) {
        return number == 0 ? "" : fmt::format(", {} {}{}", number, thing, number == 1 ? "" : "s");
    };
    const auto tunnels =
        static_cast<std::size_t>(std::count_if(plan.structures.begin(), plan.structures.end(),
                                               [](const RoadStructure& structure) { return structure.tunnel; }));
    const auto junctions =
        static_cast<std::size_t>(std::count_if(plan.crossings.begin(), plan.crossings.end(),
                                               [](const RoadCrossing& crossing) { return crossing.is_junction(); }));
    const RoadBill& bill = plan.road.bill;
    return fmt::format("Road {}, {}: {:.0f} m{}{}{}{}; cut {:.0f} m3, fill {:.0f} m3, cost {:.0f}\n", plan.number,
                       name_of(plan.road.kind), plan.stations.back().distance, count(junctions, "junction"),
                       count(plan.structures.size() - tunnels, "bridge"), count(tunnels, "tunnel"),
                       count(plan.culverts.size(), "culvert"), bill.cut, bill.fill, bill.cost);
}

void require_road_outputs(const RoadsArguments& arguments) {
    const std::string profiles = arguments.profiles.value_or("");
    require_format(arguments.output, {".elev"});
    require_format(profiles, {".csv"});
    if (profiles == "-") {
        throw std::runtime_error{"--profiles is '-': for standard output, write /dev/stdout"};
    }
    if (profiles == arguments.output) {
        throw std::runtime_error{"--profiles and -o name the same file"};
    }
    for (const std::string& input : {arguments.plan, arguments.water.value_or("")}) {
        require_another_file(arguments.output, input);
        require_another_file(profiles, input);
    }
    require_another_file(profiles, arguments.map.path);
    require_another_file(profiles, arguments.output);
}

/// Returns what to print.
std::string build_roads(const std::vector<PlannedRoad>& roads, const RoadsArguments& arguments, Map& map,
                        RoadNetwork& network) {
    Progress progress{"building roads"};
    MetricHeights heights{map};
    RoadGround ground{
        .surface = heights.ground_of(map), .cell_size = metres_per_tile(map), .sea_level = arguments.sea_level};
    if (map.sea_level && !ground.sea_level) {
        ground.sea_level = *map.sea_level * ground.cell_size;
    }
    const CornerLayer<float> water = water_surface_of(map, arguments, ground.surface.heights.cells());
    ground.water = water;
    Underground underground;
    if (find_chunk(map, underground_tag).ok()) {
        underground = must(load_underground(map, arguments.map.reading.limits));
        ground.underground = &underground;
    }
    Workspace workspace;
    const RoadDrainage drainage = must(RoadDrainage::create(ground, workspace, &network));
    ground = drainage.added_to(ground);

    std::string summary;
    double cost = 0;
    double done = 0;
    for (const PlannedRoad& road : roads) {
        const Result<RoadPlan> plan =
            network.plan(ground, {.kind = road.kind, .centreline = road.centreline, .crossings = arguments.crossings},
                         workspace, {.bridges = !arguments.no_bridges, .tunnels = !arguments.no_tunnels});
        if (!plan) {
            throw std::runtime_error{fmt::format("{}: line {}: {}", arguments.plan, road.line, plan.error().message())};
        }
        must(map.add_layers({.blocked = !plan->portals.empty(), .holes = !plan->portals.empty()}));
        ground.surface = heights.ground_of(map);
        must(network.build(*plan, ground));
        summary += summary_of(*plan);
        cost += plan->road.bill.cost;
        progress.set(++done / static_cast<double>(roads.size()));
    }
    heights.write_to(map);
    must(ground.underground != nullptr ? store_underground(map, underground) : Status{});
    return summary + fmt::format("Total cost {:.0f}\n", cost) +
           (map.cell_size > 0 ? ""
                              : "The cell size is unknown, so a tile counts as 1 m. A heightmap takes --cell-size.\n");
}

void run_roads(const RoadsArguments& arguments) {
    require_road_outputs(arguments);
    const std::vector<PlannedRoad> roads = read_road_plan(arguments.plan);
    Map map = read_map(arguments.map);
    const std::span<const std::uint8_t> levels = map.level.cells();
    if (std::adjacent_find(levels.begin(), levels.end(), std::not_equal_to{}) != levels.end()) {
        throw std::runtime_error{fmt::format(
            "{0} has cliffs, which grading cannot move. To turn them into slopes, run 'elevation export {0} -o "
            "ground.asc', and build on ground.asc{1}",
            arguments.map.path, map.cell_size > 0 ? "" : ", in which a tile is 1 m")};
    }
    must(map.add_layers({.smooth = true}));
    RoadNetwork network = must(find_chunk(map, roads_tag).ok() ? load_roads(map, arguments.map.reading.limits)
                                                               : RoadNetwork::create(map.size, metres_per_tile(map)));
    const std::string summary = build_roads(roads, arguments, map, network);
    must(store_roads(map, network));
    {
        // The table goes first, so that a failure never leaves a map with the roads in it to be built on twice.
        const Progress progress{"writing"};
        if (arguments.profiles) {
            const std::string table = profiles_of(network);
            must(write_file(*arguments.profiles, std::as_bytes(std::span{table})));
        }
        must(save_map(arguments.output, map));
    }
    if (!arguments.output.starts_with("/dev/") && !arguments.profiles.value_or("").starts_with("/dev/")) {
        fmt::print("{}", summary);
    }
}

} // namespace

void add_roads(Command& program) {
    Command command = program.subcommand("roads", "Build a network of roads, with bridges and tunnels");
    RoadsArguments& arguments = command.runs(run_roads);
    add_map_argument(command, arguments.map);
    command.value("PLAN", "", "The roads, one a line, in the order to build them", arguments.plan, Occurs::once);
    command.output("OUT.elev", "The map to write", arguments.output);
    command.value("--profiles", "P.csv", "Also write road, x, y, z and kind for each station", arguments.profiles);
    command.value("--water", "DEPTH.asc", "Metres of water to stay above, as the command water writes [the map's]",
                  arguments.water);
    command.value("--sea-level", "METRES", "No roadway lies lower [the map's]", arguments.sea_level);
    command.choice<RoadCrossingRule>(
        "--crossings", "Whether roads that cross meet at a junction, or pass [usual]", arguments.crossings,
        {{"usual", RoadCrossingRule::usual}, {"meet", RoadCrossingRule::meet}, {"pass", RoadCrossingRule::pass}});
    command.flag("--no-bridges", "Build none", arguments.no_bridges);
    command.flag("--no-tunnels", "Build none", arguments.no_tunnels);
    command.footer(fmt::format("A line of the plan is a class and then 'x y' points, in tiles, with y from the south:\n"
                               "  highway 4 20  60 35  120 30\nThe class is {}.",
                               road_classes));
}

} // namespace elevation::cli
