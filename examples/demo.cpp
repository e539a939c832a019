// A tour of the library: make or load a map, walk a unit up to high ground, look around, and click on it.
//
//   demo [--out FOLDER] [MAP]

#include <elevation/elevation.hpp>
#include <elevation/io/map_files.hpp>

#include "common/must.hpp"
#include "picture/landscape.hpp"
#include "picture/map_picture.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace {

using namespace elevation;
using program::must;

Map load(const std::string& path) {
    if (const Result<Heightmap> image = load_heightmap(path); image && image->from_colours) {
        fmt::print("note      colours are read as brightness; if they encode heights, run ./dev build elevation_cli\n"
                   "          and convert the file with build/release/elevation import --encoding\n");
    }
    return must(load_map(path));
}

/// A heightmap has no cliffs or ramps until it is cut into terraces.
Map with_levels(Map map, Workspace& workspace) {
    const picture::HeightSpan span = picture::height_span(map.surface(), Rect::of(map.size));
    if (!map.level.empty() || span.high <= span.low) {
        return map;
    }
    if (map.cell_size == 0) {
        // A picture's grey values have no unit, so give its hills a height that suits its width.
        const double relief = std::max(map.size.width, map.size.height) / 8.0;
        map.smooth_scale *= static_cast<float>(std::min(relief / (span.high - span.low), 1.0));
    }
    constexpr std::int32_t levels = 6;
    fmt::print("terraces  the heightmap is cut into {} levels\n", levels);
    return must(terrace(map.surface(), workspace, {.levels = levels}));
}

/// The first player's start, or on an imported map the lowest tile of its largest region.
Tile starting_tile(const Map& map, Workspace& workspace) {
    if (!map.starts.empty() && map.tiers().is_open(map.starts[0].tile)) {
        return map.starts[0].tile;
    }
    const Tiers tiers = map.tiers();
    const Regions regions = must(Regions::create(tiers, workspace));
    std::vector<std::size_t> area(regions.count() + 1);
    std::vector<Tile> lowest(area.size());
    for (std::int32_t y = 0; y < map.size.height; ++y) {
        for (std::int32_t x = 0; x < map.size.width; ++x) {
            const std::uint32_t region = regions.region_at({x, y});
            if (region != no_region &&
                (area[region]++ == 0 || tiers.level_at({x, y}) < tiers.level_at(lowest[region]))) {
                lowest[region] = {x, y};
            }
        }
    }
    return lowest[static_cast<std::size_t>(std::max_element(area.begin(), area.end()) - area.begin())];
}

/// The shortest walk from `from` to the farthest of the highest tiles that it can reach.
std::vector<Tile> route_to_high_ground(const Tiers& tiers, Tile from, Workspace& workspace) {
    Layer<std::uint32_t> cost = must(Layer<std::uint32_t>::create(tiers.size));
    must(walk_distance(tiers, {&from, 1}, cost, workspace));
    const auto appeal = [&](Tile tile) { return std::pair{tiers.level_at(tile), cost[tile]}; };
    Tile goal = from;
    for (std::int32_t y = 0; y < tiers.size.height; ++y) {
        for (std::int32_t x = 0; x < tiers.size.width; ++x) {
            if (cost[{x, y}] != unreachable<std::uint32_t> && appeal({x, y}) > appeal(goal)) {
                goal = {x, y};
            }
        }
    }
    std::vector<Tile> route{goal};
    while (route.back() != from) {
        const Tile here = route.back();
        for (const Direction direction : all_directions) {
            const Tile next = neighbour(here, direction);
            if (can_step(tiers, here, next) && cost[next] + step_cost(direction) == cost[here]) {
                route.push_back(next);
                break;
            }
        }
    }
    std::reverse(route.begin(), route.end());
    return route;
}

void describe_route(const Tiers& tiers, const std::vector<Tile>& route) {
    std::size_t climbs = 0;
    for (std::size_t i = 1; i < route.size(); ++i) {
        climbs += tiers.level_at(route[i]) > tiers.level_at(route[i - 1]) ? 1U : 0U;
    }
    fmt::print("route     ({}, {}) on level {} to ({}, {}) on level {}: {} steps, {} of them up a ramp\n",
               route.front().x, route.front().y, tiers.level_at(route.front()), route.back().x, route.back().y,
               tiers.level_at(route.back()), route.size() - 1, climbs);
}

/// What the unit has seen by the end of its walk.
Layer<std::uint8_t> explore(const Tiers& tiers, const std::vector<Tile>& route, Workspace& workspace) {
    std::vector<Viewer> steps;
    steps.reserve(route.size());
    for (const Tile tile : route) {
        steps.push_back({.tile = tile, .radius_256ths = 9 * sight_unit});
    }
    Layer<std::uint8_t> seen = must(Layer<std::uint8_t>::create(tiers.size));
    must(reveal(tiers, steps, seen.grid(), workspace));
    fmt::print("sight     {} tiles seen on the way\n", std::count(seen.cells().begin(), seen.cells().end(), 1));
    return seen;
}

/// A click on `tile`, from a camera to the south of it.
void click(const Surface& surface, Tile tile, Workspace& workspace) {
    const PickIndex index = must(PickIndex::create(surface, workspace));
    const Point2 middle = centre_of(tile);
    const Point3 target{middle.x, middle.y, height_at(surface, middle).value_or(0)};
    const Point3 camera = target + Vector3{0, -30, 40};
    if (const Picked hit = pick(surface, index, {camera, target - camera})) {
        fmt::print("pick      a click on the goal lands on the {} of tile ({}, {}), at ({:.3f}, {:.3f}, {:.3f})\n",
                   hit->kind == HitKind::wall ? "wall" : "ground", hit->tile.x, hit->tile.y, hit->point.x, hit->point.y,
                   hit->point.z);
    } else {
        must(hit.status);
        fmt::print("pick      a click on the goal falls through a hole\n");
    }
}

void draw(const Map& map, const std::vector<Tile>& route, const picture::PictureOptions& options,
          const std::string& path, Workspace& workspace) {
    std::vector<Point2> line(route.size());
    std::transform(route.begin(), route.end(), line.begin(), [](Tile tile) { return centre_of(tile); });
    picture::MapPicture picture = must(picture::MapPicture::draw(map, workspace, options));
    picture.line(line, faded(picture::ink, 0.6F), 4.5);
    picture.line(line, picture::white, 2.2);
    picture.mark_sites(map);
    picture.marker(line.back(), picture::ink, {}, 4);
    must(picture.save(path));
    fmt::print("picture   {}\n", path);
}

void run(std::span<const std::string> arguments) {
    std::string folder = ".";
    if (arguments.size() >= 2 && arguments[0] == "--out") {
        folder = arguments[1];
        arguments = arguments.subspan(2);
    }
    if (arguments.size() > 1 || (arguments.size() == 1 && arguments[0].starts_with("--"))) {
        throw std::runtime_error{"usage: demo [--out FOLDER] [MAP]"};
    }
    Map map = arguments.empty()
                  ? must(generate({.seed = 7, .width = 128, .height = 128, .symmetry = Symmetry::rotate2}))
                  : load(arguments[0]);
    Workspace workspace;
    fmt::print("map       {}, {} x {} tiles\n", arguments.empty() ? "seed 7" : arguments[0], map.size.width,
               map.size.height);
    fmt::print("back end  {}\n", name_of(workspace.backend()));
    map = with_levels(std::move(map), workspace);

    const std::vector<Tile> route = route_to_high_ground(map.tiers(), starting_tile(map, workspace), workspace);
    describe_route(map.tiers(), route);
    const Layer<std::uint8_t> seen = explore(map.tiers(), route, workspace);
    click(map.surface(), route.back(), workspace);

    const picture::Tint fog = [&seen](Tile tile) { return faded(picture::ink, seen[tile] != 0 ? 0 : 0.5F); };
    draw(map, route, {}, folder + "/map.png", workspace);
    draw(map, route, {.tint = fog}, folder + "/sight.png", workspace);
    draw(map, route, {.view = picture::View::perspective, .width = 1280}, folder + "/perspective.png", workspace);
}

} // namespace

int main(int argc, char** argv) {
    try {
        run(std::vector<std::string>{argv + 1, argv + argc});
    } catch (const std::exception& failure) {
        fmt::print(stderr, "demo: {}\n", failure.what());
        return 1;
    }
    return 0;
}
