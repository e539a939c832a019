#include <elevation/formats/chunks.hpp>

#include "cli/commands/commands.hpp"
#include "cli/depth_file.hpp"
#include "cli/files.hpp"
#include "cli/layers/layers.hpp"
#include "cli/layers/survey_ground.hpp"
#include "cli/progress.hpp"
#include "cli/router.hpp"
#include "cli/view_options.hpp"
#include "picture/overlays/contours.hpp"
#include "picture/overlays/roads.hpp"
#include "picture/overlays/routes.hpp"
#include "picture/overlays/water.hpp"

#include <fmt/format.h>

namespace elevation::cli {
namespace {

using picture::MapPicture;

struct RenderArguments {
    MapArgument map{};
    picture::PictureOptions view{};
    std::string layer{};
    LayerRequest request{};
    std::int32_t side = 1;
    std::optional<std::string> water{};
    bool no_sites = false;
    std::optional<bool> contours{}; ///< None: as the layer prefers.
    std::optional<double> interval{};
    std::string output{};
};

struct FoundRoute {
    std::vector<Place> places;
    picture::LegendEntry key;
};

std::vector<FoundRoute> find_routes(Router& router, std::span<const Trip> trips) {
    std::vector<FoundRoute> routes;
    for (const auto& [start, goal] : trips) {
        const std::optional<std::uint32_t> cost = router.find(start, goal);
        routes.push_back({{router.route().begin(), router.route().end()},
                          {picture::distinct_colour(static_cast<std::uint32_t>(routes.size())),
                           fmt::format("{},{} to {},{}: {}", start.x, start.y, goal.x, goal.y,
                                       cost ? fmt::format("cost {}", *cost) : "no route")}});
    }
    return routes;
}

/// That of `--water`, or else the map's sea, unless a layer is to be seen.
Depths water_to_draw(const RenderArguments& arguments, const Map& map, Workspace& workspace) {
    if (arguments.water) {
        return read_depths(*arguments.water, map);
    }
    if (!map.sea_level || !arguments.layer.empty()) {
        return {};
    }
    Depths sea{must(Layer<float>::create(map.size.corners()))};
    must(flood(SurveyGround::of(map).heights, *map.sea_level * metres_per_tile(map), sea.samples(), workspace));
    return sea;
}

constexpr picture::Colour tree_green = picture::rgb(0x1E7A3C, 0.9F);
constexpr picture::Colour ford_blue = picture::rgb(0x8CCBF0, 0.8F);

/// Trees and fords, which the colours of `blocked` do not tell from rocks and dry land.
picture::Tint trees_and_fords(const Map& map) {
    if (map.sight_blockers.empty() && map.water_depth_256ths.empty()) {
        return {};
    }
    return [&map](Tile tile) {
        if (map.sight_blockers.grid().value_or(tile, 0) != 0) {
            return tree_green;
        }
        const bool is_ford = map.water_depth_256ths.grid().value_or(tile, 0) != 0 && map.tiers().is_open(tile);
        return is_ford ? ford_blue : picture::Colour{};
    };
}

void add_trees_and_fords_to_key(MapPicture& picture, const Map& map) {
    std::vector<picture::LegendEntry> entries;
    if (!map.sight_blockers.empty()) {
        entries.push_back({tree_green, "blocks sight"});
    }
    if (!map.water_depth_256ths.empty()) {
        entries.push_back({ford_blue, "ford"});
    }
    if (!entries.empty()) {
        picture.legend("on the ground", entries);
    }
}

void run_render(const RenderArguments& arguments) {
    const LayerKind* const kind = arguments.layer.empty() ? nullptr : &layer_named(arguments.layer);
    require_format(arguments.output, {".png"});
    require_another_file(arguments.output, arguments.map.path);
    require_other_files(arguments.output, arguments.request.mover);
    require_another_file(arguments.output, arguments.water.value_or(""));
    const Map map = read_map(arguments.map);
    std::optional<Router> router;
    std::vector<FoundRoute> routes;
    if (!arguments.request.routes.empty()) {
        router.emplace(map, arguments.request.mover, arguments.side, arguments.map.reading.limits);
        routes = find_routes(*router, arguments.request.routes);
    }
    Progress progress{"rendering"};
    Workspace workspace;
    picture::PictureOptions options = arguments.view;
    options.scale = picture::MapScale::of(map);
    options.progress = [&progress](double share) { progress.set(share); };
    options.tint = trees_and_fords(map);
    LayerGrid grid;
    if (kind != nullptr) {
        grid = kind->compute(map, arguments.request, workspace);
        options.tint = [&grid](Tile tile) {
            if (const picture::Colour cover = grid.cover ? grid.cover(tile) : picture::Colour{}; cover.alpha > 0) {
                return cover;
            }
            const std::optional<double> value = grid.value_at(tile);
            return value ? grid.colour(*value) : picture::Colour{};
        };
    }
    Depths depths = water_to_draw(arguments, map, workspace);
    std::optional<picture::WaterOverlay> water;
    if (!depths.metres.empty()) {
        water.emplace(map.surface(), depths.samples(), metres_per_tile(map));
        options.tint = [&water, layer = options.tint](Tile tile) {
            const picture::Colour colour = water->colour_at(tile);
            return layer && colour.alpha < 0.5F ? layer(tile) : colour;
        };
        const std::vector<picture::LegendEntry> key = picture::WaterOverlay::legend();
        grid.legend.insert(grid.legend.end(), key.begin(), key.end());
    }
    MapPicture picture = must(MapPicture::draw(water ? water->surface() : map.surface(), workspace, options));
    if (kind == nullptr) {
        add_trees_and_fords_to_key(picture, map);
    }
    if (arguments.contours.value_or(kind != nullptr && kind->has_contours)) {
        const picture::ContourStyle style{arguments.interval, options.area};
        grid.legend.push_back(must(draw_contours(picture, SurveyGround::of(map).heights, workspace, style)));
    }
    if (grid.draw_over) {
        grid.draw_over(picture);
    }
    if (find_chunk(map, roads_tag).ok()) {
        picture.legend("roads", draw_roads(picture, must(load_roads(map, arguments.map.reading.limits))));
    }
    if (!arguments.no_sites) {
        picture.mark_sites(map);
    }
    const char* const untitled = grid.legend.empty() ? "routes" : "lines";
    for (const FoundRoute& route : routes) {
        draw_route(picture, router->mover(), route.places, route.key.colour);
        grid.legend.push_back(route.key);
    }
    for (const Tile tile : arguments.request.at) {
        picture.marker(centre_of(tile), picture::ink, {}, 4);
    }
    if (kind != nullptr || !grid.legend.empty()) {
        picture.legend(kind != nullptr ? kind->meaning : water && routes.empty() ? "water" : untitled, grid.legend);
    }
    must(picture.save(arguments.output));
}

} // namespace

void add_render(Command& program) {
    Command command = program.subcommand("render", "Draw a map, from above or in perspective");
    RenderArguments& arguments = command.runs(run_render);
    command.output("OUT.png", "The picture to write", arguments.output);
    add_view_options(command, arguments.view);
    command.flag("--no-sites", "Leave out starts and expansions", arguments.no_sites);
    command.option("--contours", "METRES|auto|none",
                   "The interval of contours [auto over slope and the layers after it]",
                   [&arguments](const std::string& text) {
                       arguments.contours = text != "none";
                       if (text != "none" && text != "auto") {
                           parse(text, arguments.interval);
                       }
                   });
    command.value("--route", "X0,Y0,X1,Y1", "Draw a shortest route between two tiles; repeat it for more",
                  arguments.request.routes, Occurs::repeatedly);
    add_side_option(command, arguments.side);
    command.only_for("--side", "a --route", [&arguments] { return !arguments.request.routes.empty(); });
    command.value("--water", "DEPTH.asc", "Draw this water, as elevation water writes it [the map's sea]",
                  arguments.water);
    command.value("--layer", "NAME", "Lay one of the layers below over the ground", arguments.layer);
    add_layer_options(command, arguments.request, arguments.layer, true);
    add_map_argument(command, arguments.map);
}

} // namespace elevation::cli
