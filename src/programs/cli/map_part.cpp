#include "cli/map_part.hpp"

#include <elevation/surface/mesh.hpp>

#include "cli/progress.hpp"

#include <fmt/format.h>

namespace elevation::cli {
namespace {

void add_centre_option(Command& command, const std::string& name, const std::string& form, const std::string& help,
                       bool wgs84, PartOptions& part) {
    command.option(name, form, help, [&part, wgs84, form](const std::string& text) {
        const std::size_t comma = text.find(',');
        if (comma == std::string::npos) {
            throw std::runtime_error{"'" + text + "' is not of the form " + form};
        }
        if (part.around) {
            throw std::runtime_error{"give only one of --around and --around-xy"};
        }
        part.around = Surroundings{.wgs84 = wgs84};
        parse(text.substr(0, comma), part.around->centre.x);
        parse(text.substr(comma + 1), part.around->centre.y);
    });
}

bool is_one_map(const MapArgument& map) { return map.neighbours.empty() && !is_world_file(map.path); }

MapPart load_with_warnings(const MapArgument& map) {
    PartOptions part = map.part;
    if (part.around) {
        if (!map.width) {
            throw std::runtime_error{"a place needs its --width, in metres"};
        }
        part.around->width = *map.width;
    }
    Buffer<Error> warnings;
    ReadOptions reading = map.reading;
    reading.warnings = &warnings;
    std::optional<Progress> progress{std::in_place, "reading"};
    Result<MapPart> read = load_part(paths_of(map), part, reading);
    progress.reset();
    if (!read && read.error().code() == ErrorCode::too_large && !is_one_map(map)) {
        throw std::runtime_error{with_flags(read.error()) + ", or take less with --area"};
    }
    warn_of(warnings, map.neighbours.empty() ? map.path : "");
    return must_with_flags(std::move(read));
}

Rect tiles_of(const MapExtent& extent) {
    const Tile first = tile_at(extent.south_west);
    const Tile end = tile_at(extent.north_east);
    return {first.x, first.y, end.x, end.y};
}

void warn_if_clipped(Rect asked, Rect taken) {
    if (asked != everywhere && asked != taken) {
        warn(fmt::format("--area reaches beyond the map, and was cut to {},{},{}x{}", taken.x0, taken.y0,
                         taken.size().width, taken.size().height));
    }
}

void require_tiles(Rect area, Size map, const std::string& path) {
    if (area.clipped(Rect::of(map)).empty()) {
        throw std::runtime_error{
            fmt::format("{}: the area holds no tile of the map, which has {} x {}", path, map.width, map.height)};
    }
}

} // namespace

void add_map_paths(Command& command, MapArgument& map, const std::string& name, Occurs occurs) {
    const auto take = [&map](const std::string& path) {
        (map.path.empty() ? map.path : map.neighbours.emplace_back()) = path;
    };
    command.option(name, "", "An .elev file, a Warcraft III map, a heightmap, or several heightmaps to join", take,
                   occurs);
}

void add_part_arguments(Command& command, MapArgument& map, const std::string& name, Occurs occurs) {
    map.takes_parts = true;
    add_map_paths(command, map, name, occurs);
    Command group = command.group("TAKING PART OF A MAP, OR OF A WORLD");
    group.value("--area", "X,Y,WxH", "Only these tiles, with y from the south", map.part.area);
    add_centre_option(group, "--around", "LON,LAT", "The ground around this place, in square cells", true, map.part);
    add_centre_option(group, "--around-xy", "X,Y", "The same, in the map's own coordinates", false, map.part);
    group.value("--width", "METRES", "How much ground that is; --resample gives its samples", map.width);
    group.only_for("--width", "--around and --around-xy", [&map] { return map.part.around.has_value(); });
    group.value("--map", "N", "Which of a world's maps [the first]", map.part.map);
    add_reading_options(command, map.reading);
}

std::vector<std::string_view> paths_of(const MapArgument& map) {
    std::vector<std::string_view> paths{map.path};
    paths.insert(paths.end(), map.neighbours.begin(), map.neighbours.end());
    return paths;
}

bool is_part(const MapArgument& map) {
    return map.takes_parts && (map.part.area != everywhere || map.part.around || map.part.map || !is_one_map(map));
}

MapPart read_part(const MapArgument& map) {
    MapPart part = load_with_warnings(map);
    warn_if_clipped(map.part.area, tiles_of(part.extent));
    return part;
}

Map part_of(Map whole, const MapArgument& map) {
    if (map.part.around || map.part.map) {
        throw std::runtime_error{"grids take only --area: import them whole, and then the part of that map"};
    }
    Buffer<Error> warnings;
    if (map.part.area != everywhere) {
        const Rect taken = map.part.area.clipped(Rect::of(whole.size));
        whole = must(crop_map(whole, map.part.area, {&warnings}));
        warn_if_clipped(map.part.area, taken);
    }
    if (const Size samples = map.reading.resample; samples != Size{}) {
        const Size size{std::max(samples.width, 1) - 1, std::max(samples.height, 1) - 1};
        whole = must_with_flags(resample_map(whole, size, {.limits = map.reading.limits, .warnings = &warnings}));
    }
    warn_of(warnings, "");
    return whole;
}

MapToMesh read_map_to_mesh(const MapArgument& map) {
    MapArgument source = map;
    const Rect area = map.part.area;
    const bool resamples = map.reading.square_cells || map.reading.resample != Size{};
    // The first release resampled a heightmap before it took the area, and scripts rely on that.
    const bool is_heightmap = !has_extension(map.path, {".elev", ".w3e", ".w3x", ".w3m", ".map"});
    if (is_one_map(map) && !map.part.around && (!resamples || is_heightmap)) {
        source.part.area = everywhere;
        Map whole = read_map_as_tiles(source);
        if (resamples && area != everywhere) {
            warn(fmt::format("--area counts the {}x{} tiles of the resampled heightmap. To resample only the area, "
                             "import it first.",
                             whole.size.width, whole.size.height));
        }
        require_tiles(area, whole.size, map.path);
        return {std::move(whole), area};
    }
    if (map.part.around || resamples) {
        return {read_part(map).map};
    }
    // Walls and normals at the edge depend on the tiles beyond it.
    source.part.area = area == everywhere ? area : mesh_area_of(area);
    MapPart part = load_with_warnings(source);
    const Rect read = tiles_of(part.extent);
    const Rect taken = area.clipped(read);
    if (taken.empty()) {
        return {read_part(map).map}; // Which fails, and says where the tiles are.
    }
    return {std::move(part.map), Rect::at({taken.x0 - read.x0, taken.y0 - read.y0}, taken.size()),
            part.extent.south_west};
}

} // namespace elevation::cli
