#include <elevation/core/validate.hpp>
#include <elevation/io/world_file.hpp>
#include <elevation/world/horizon.hpp>

#include "cli/commands/commands.hpp"
#include "cli/commands/world_overview.hpp"
#include "cli/facts.hpp"
#include "cli/files.hpp"
#include "cli/progress.hpp"
#include "cli/view_options.hpp"
#include "picture/overlays/horizon.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>
#include <map>
#include <set>

namespace elevation::cli {
namespace {

struct WorldInfoArguments {
    std::string path{};
    bool json = false;
};

struct WorldRenderArguments {
    std::string path{};
    std::optional<std::int32_t> map{};
    picture::PictureOptions view{};
    std::string output{};
};

struct WorldViewArguments {
    std::string path{};
    std::optional<std::int32_t> map{};
    std::optional<Tile> from{};
    double height = 100;
    picture::HorizonView view{};
    std::string output{};
};

struct WorldPathArgument {
    std::string path{};
};

std::map<std::int32_t, std::vector<PageKey>> pages_by_map(const WorldFile& file) {
    std::map<std::int32_t, std::vector<PageKey>> maps;
    for (const PageKey key : must(file.pages())) {
        maps[key.map()].push_back(key);
    }
    return maps;
}

Rect bounds_of(std::span<const PageKey> pages) {
    Rect bounds{};
    for (const PageKey key : pages) {
        bounds = bounds.joined(key.tiles());
    }
    return bounds;
}

template <class T>
Fact number_fact(const std::string& key, T value) {
    return {key, fmt::format("{}", value), fmt::format("{}", value)};
}

Fact list_fact(const std::string& key, const std::vector<Fact>& items) {
    std::vector<std::string> json;
    std::vector<std::string> text;
    for (const Fact& item : items) {
        json.push_back(item.json);
        text.push_back(item.text);
    }
    return {key, fmt::format("[{}]", fmt::join(json, ", ")),
            items.empty() ? "none" : fmt::format("{}", fmt::join(text, "; "))};
}

Fact place_fact(std::int32_t map, const WorldPlace& place) {
    const Fact system = system_fact(place.georeference);
    const Fact origin = origin_fact(place.georeference);
    return {{},
            fmt::format(R"({{"map": {}, "cell_aspect": {}, "system": {}, "origin": {}}})", map, place.cell_aspect,
                        system.json, origin.json),
            fmt::format("map {} has its (0, 0) at {}{}{}", map, origin.text, system.text.empty() ? "" : " of ",
                        system.text)};
}

void run_world_info(const WorldInfoArguments& arguments) {
    const WorldFile file = must(WorldFile::open(arguments.path, {.access = FileAccess::read}));
    const PageStorage storage = file.storage();
    const Buffer<PageKey> pages = must(file.pages());
    std::vector<Fact> maps;
    std::vector<Fact> places;
    Status place_fault;
    for (const auto& [map, keys] : pages_by_map(file)) {
        if (const Result<WorldPlace> place = file.place(map); !place) {
            place_fault = place.error();
        } else if (!place->georeference.empty()) {
            places.push_back(place_fact(map, *place));
        }
        const Rect area = bounds_of(keys);
        const Size size = area.size();
        maps.push_back(
            {{},
             fmt::format(R"({{"map": {}, "pages": {}, "x": {}, "y": {}, "width": {}, "height": {}}})", map, keys.size(),
                         area.x0, area.y0, size.width, size.height),
             fmt::format("map {} spans {} x {} tiles from ({}, {})", map, size.width, size.height, area.x0, area.y0)});
    }
    std::vector<Fact> damaged;
    Status first_fault;
    {
        Progress progress{"checking pages"};
        for (std::size_t i = 0; i < pages.size(); ++i) {
            progress.set(static_cast<double>(i) / static_cast<double>(pages.size()));
            if (const Status status = validate_page(storage, pages[i]); !status) {
                const PageKey key = pages[i];
                first_fault = damaged.empty() ? status : first_fault;
                damaged.push_back({{},
                                   fmt::format(R"({{"map": {}, "x": {}, "y": {}}})", key.map(), key.x(), key.y()),
                                   fmt::format("page ({}, {}) of map {}", key.x(), key.y(), key.map())});
            }
        }
    }
    std::size_t coarse_pages = 0;
    for (std::int32_t level = 1; level <= coarse_levels; ++level) {
        for (const PageKey first : must(file.coarse_pages(level))) {
            if (const Status status = validate_coarse_page(storage, first, level)) {
                ++coarse_pages;
            } else {
                warn(fmt::format("{}. Nothing is lost, and `elevation world horizon` makes it again.",
                                 status.error().message()));
            }
        }
    }
    print_facts({number_fact("pages", pages.size()), number_fact("coarse_pages", coarse_pages), list_fact("maps", maps),
                 list_fact("places", places), number_fact("commits", file.commit_count()),
                 number_fact("tier_height", storage.scale.tier_height),
                 number_fact("smooth_scale", storage.scale.smooth_scale), cell_size_fact(storage.scale.cell_size),
                 list_fact("damaged", damaged)},
                arguments.json);
    if (!first_fault) {
        throw std::runtime_error{fmt::format("{} of {} pages cannot be read, first: {}", damaged.size(), pages.size(),
                                             first_fault.error().message())};
    }
    must(place_fault);
}

void run_world_compact(const WorldPathArgument& arguments) {
    WorldFile file = must(WorldFile::open(arguments.path));
    const std::uintmax_t before = std::filesystem::file_size(path_of(arguments.path));
    {
        const Progress progress{"compacting"};
        must(file.compact());
    }
    fmt::print("{} bytes, from {}\n", std::filesystem::file_size(path_of(arguments.path)), before);
}

/// It commits after each of the coarsest pages, so a run that is stopped keeps most of its work.
void run_world_horizon(const WorldPathArgument& arguments) {
    const WorldFile file = must(WorldFile::open(arguments.path));
    const PageStorage storage = file.storage();
    for (std::int32_t level = 1; level <= coarse_levels; ++level) {
        for (const PageKey first : must(file.coarse_pages(level))) {
            must(validate_coarse_page(storage, first, level)
                     ? Status{}
                     : storage.coarse.erase(storage.coarse.context, first, level));
        }
    }
    Progress progress{"writing coarse pages"};
    for (const auto& [map, keys] : pages_by_map(file)) {
        World world = must(World::create(storage, {.map = map, .load_distance = 0, .history_bytes = 0}));
        std::set<std::pair<std::int32_t, std::int32_t>> done;
        for (std::size_t i = 0; i < keys.size(); ++i) {
            if (done.emplace(keys[i].x() >> coarse_levels, keys[i].y() >> coarse_levels).second) {
                progress.set(static_cast<double>(i) / static_cast<double>(keys.size()));
                must(world.store_horizon(keys[i].tiles()));
                must(world.commit());
            }
        }
    }
}

void require_picture(const std::string& output) {
    if (is_world_file(output)) {
        throw std::runtime_error{fmt::format("{}: it is a world, and the picture would replace it", output)};
    }
    require_format(output, {".png"});
}

/// The pages of the map that was asked for, or else of the first. There are some.
std::vector<PageKey> pages_to_draw(const WorldFile& file, const std::string& path, std::optional<std::int32_t> chosen) {
    std::map<std::int32_t, std::vector<PageKey>> maps = pages_by_map(file);
    const std::int32_t map = chosen.value_or(maps.empty() ? 0 : maps.begin()->first);
    if (maps[map].empty()) {
        throw std::runtime_error{fmt::format("{}: map {} has no pages", path, map)};
    }
    return maps[map];
}

void run_world_view(const WorldViewArguments& arguments) {
    require_picture(arguments.output);
    picture::HorizonView view = arguments.view;
    must(detail::require_in_range("the width of --size", view.size.width, 1, 4096));
    must(detail::require_in_range("the height of --size", view.size.height, 1, 4096));
    must(detail::require_between("--height", arguments.height, 1, 1e6));
    must(detail::require_between("--pitch", view.pitch, -90, 90));
    must(detail::require_finite("--bearing", view.bearing));
    const WorldFile file = must(WorldFile::open(arguments.path, {.access = FileAccess::read}));
    const std::vector<PageKey> pages = pages_to_draw(file, arguments.path, arguments.map);
    const Rect bounds = bounds_of(pages);
    const Point2 eye = centre_of(arguments.from.value_or(Tile{(bounds.x0 + bounds.x1) / 2, bounds.y0}));
    World world = must(World::create(file.storage(), {.map = pages.front().map(), .load_distance = 0}));
    Horizon horizon = must(Horizon::create({.distance = view.haze_distance}));
    const Progress progress{"rendering"};
    Workspace workspace;
    if (const Status trouble = must(horizon.stream(world, eye, workspace)).trouble; !trouble) {
        warn(trouble.error().message());
    }
    const Picked ground = horizon.pick({{eye.x, eye.y, 1e7}, {0, 0, -1}});
    view.eye = {eye.x, eye.y, (ground ? ground->point.z : 0) + arguments.height};
    must(must(picture::draw_horizon(horizon, view)).save(arguments.output));
}

void run_world_render(const WorldRenderArguments& arguments) {
    require_picture(arguments.output);
    const WorldFile file = must(WorldFile::open(arguments.path, {.access = FileAccess::read}));
    const std::vector<PageKey> pages = pages_to_draw(file, arguments.path, arguments.map);
    const Rect area = bounds_of(pages).clipped(arguments.view.area);
    if (area.empty()) {
        throw std::runtime_error{fmt::format("{}: map {} has no pages in --area", arguments.path, pages.front().map())};
    }
    Progress progress{"rendering"};
    const WorldOverview overview = overview_of(file.storage(), pages, area, progress);
    constexpr picture::Colour alarm = picture::rgb(0xDC1E1E);
    picture::PictureOptions options = arguments.view;
    options.area = overview.ground.empty() ? everywhere : overview.ground;
    options.scale = {
        .cell_size = file.storage().scale.cell_size, .first_tile = {area.x0, area.y0}, .shrink = overview.shrink};
    options.progress = [&progress](double share) { progress.set(share); };
    options.tint = [&](Tile tile) { return overview.damaged[tile] != 0 ? alarm : picture::Colour{}; };
    Workspace workspace;
    picture::MapPicture drawn = must(picture::MapPicture::draw(overview.map.surface(), workspace, options));
    if (overview.has_damage) {
        drawn.legend("pages", std::array{picture::LegendEntry{alarm, "damaged"}});
    }
    must(drawn.save(arguments.output));
}

void add_world_view(Command& world) {
    Command command = world.subcommand("view", "Draw a world from within it, out to the horizon");
    WorldViewArguments& arguments = command.runs(run_world_view);
    command.value("WORLD", "", "A world file", arguments.path, Occurs::once);
    command.output("OUT.png", "The picture to write", arguments.output);
    command.value("--map", "N", "Which of the file's maps to draw [the first]", arguments.map);
    command.value("--from", "X,Y", "The tile under the eye [the middle of the south edge]", arguments.from);
    command.value("--height", "TILES", "Of the eye above the ground [100]", arguments.height);
    command.value("--bearing", "DEGREES", "Which way to look, clockwise from north [0]", arguments.view.bearing);
    command.value("--pitch", "DEGREES", "How far to look down [10]", arguments.view.pitch);
    command.value("--distance", "TILES", "How far to see [8192]", arguments.view.haze_distance);
    command.value("--size", "WxH", "In pixels [960x400]", arguments.view.size);
    command.flag("--levels", "Colour the levels of detail", arguments.view.shows_levels);
}

} // namespace

void add_world(Command& program) {
    Command world = program.subcommand("world", "Create, inspect, compact or draw a streamed world");
    add_world_create(world);

    Command info = world.subcommand("info", "Describe a world and check every page; fail if any is damaged");
    WorldInfoArguments& inspected = info.runs(run_world_info);
    info.value("WORLD", "", "A world file", inspected.path, Occurs::once);
    info.flag("--json", "Print JSON", inspected.json);

    Command compact = world.subcommand("compact", "Give a world's free space back to the disk; safe to interrupt");
    compact.value("WORLD", "", "A world file", compact.runs(run_world_compact).path, Occurs::once);

    Command horizon =
        world.subcommand("horizon", "Store the coarse pages that distant ground is drawn from; safe to interrupt");
    horizon.value("WORLD", "", "A world file", horizon.runs(run_world_horizon).path, Occurs::once);

    Command render = world.subcommand("render", "Draw a world of any size, with damaged pages in red");
    WorldRenderArguments& drawn = render.runs(run_world_render);
    render.value("WORLD", "", "A world file", drawn.path, Occurs::once);
    render.output("OUT.png", "The picture to write", drawn.output);
    render.value("--map", "N", "Which of the file's maps to draw [the first]", drawn.map);
    add_view_options(render, drawn.view);
    add_world_view(world);
}

} // namespace elevation::cli
