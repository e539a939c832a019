#include <elevation/core/validate.hpp>
#include <elevation/io/world_file.hpp>
#include <elevation/render/paint_chunk.hpp>
#include <elevation/world/hills.hpp>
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

struct CreateArguments {
    MapArgument source{};
    std::optional<std::uint64_t> seed{};
    std::optional<Size> size{};
    std::optional<std::int32_t> amplitude{};
    std::optional<std::int32_t> feature_size{};
    Tile origin{};
    std::int32_t map = 0;
    bool horizon = false;
    std::string output{};
};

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

std::filesystem::path path_of(const std::string& name) { return std::u8string{name.begin(), name.end()}; }

/// Makes a file with the pages that `tiles` lie on. `add` creates one of them. It appears only once it is whole.
void write_world(const CreateArguments& arguments, Rect tiles, const WorldScale& scale,
                 const std::function<Status(World&, PageKey)>& add) {
    if (tiles.empty() || tiles.clipped(world_bounds) != tiles) {
        throw std::runtime_error{
            fmt::format("the world must have some tiles, all from {} to {}", world_bounds.x0, world_bounds.x1 - 1)};
    }
    const PageKey first = must(PageKey::containing(arguments.map, {tiles.x0, tiles.y0}));
    const PageKey last = must(PageKey::containing(arguments.map, {tiles.x1 - 1, tiles.y1 - 1}));
    const Size pages{last.x() - first.x() + 1, last.y() - first.y() + 1};
    const WorldFile file = must(WorldFile::create(arguments.output, scale, {.appears_at_commit = true}));
    std::error_code unknown;
    const std::filesystem::path folder = std::filesystem::absolute(path_of(arguments.output), unknown).parent_path();
    const std::uintmax_t needed = std::uintmax_t{pages.area()} * 2 * sizeof(float) * page_side * page_side;
    if (const std::uintmax_t room = std::filesystem::space(folder, unknown).available; room < needed) {
        throw std::runtime_error{fmt::format("{}: {} pages need at least {} MB, and the disk has {} MB free",
                                             arguments.output, pages.area(), needed / 1'000'000, room / 1'000'000)};
    }
    Progress progress{"writing pages"};
    World world = must(World::create(
        file.storage(),
        {.map = arguments.map, .load_distance = 0, .history_bytes = 0, .sight_blockers = true, .unbuildable = true}));
    for (std::int32_t y = 0; y < pages.height; ++y) {
        for (std::int32_t x = 0; x < pages.width; ++x) {
            progress.set((y + static_cast<double>(x) / pages.width) / pages.height);
            must(add(world, must(PageKey::create(arguments.map, first.x() + x, first.y() + y))));
        }
    }
    must(arguments.horizon ? world.store_horizon(tiles) : Status{});
    must(world.commit());
}

void create_from_seed(const CreateArguments& arguments) {
    const Hills hills{*arguments.seed, arguments.amplitude.value_or(Hills{}.amplitude),
                      arguments.feature_size.value_or(Hills{}.feature_size)};
    const Rect tiles = Rect::at(arguments.origin, arguments.size.value_or(Size{2048, 2048}));
    CornerLayer<float> room = must(CornerLayer<float>::create(Size{page_side, page_side}.corners()));
    Workspace workspace;
    write_world(arguments, tiles, {}, [&](World& world, PageKey key) -> Status {
        const Rect part = key.tiles().clipped(tiles);
        const CornerGrid<float> heights = room.grid().window(Rect::of(part.size()));
        ELEVATION_TRY(generate_hills(hills, {part.x0, part.y0}, heights, workspace));
        return world.create_page(key, Surface::of(heights), {part.x0, part.y0});
    });
}

void run_create(const CreateArguments& arguments) {
    const bool from_map = !arguments.source.path.empty();
    if (from_map == arguments.seed.has_value() ||
        (from_map && (arguments.size || arguments.amplitude || arguments.feature_size))) {
        throw std::runtime_error{"give either MAP, or --seed with any of --size, --amplitude and --feature-size"};
    }
    if (!from_map) {
        return create_from_seed(arguments);
    }
    const Map map = read_map(arguments.source);
    if (!map.water_depth_256ths.empty()) {
        warn("A world holds no water depths, so those of the map are left out.");
    }
    Result<Layer<Paint>> stored = load_paint(map);
    const bool is_unpainted = !stored && stored.error().code() == ErrorCode::not_found;
    const Layer<Paint> paint = is_unpainted ? Layer<Paint>{} : must(std::move(stored));
    write_world(
        arguments, Rect::at(arguments.origin, map.size), {map.tier_height, map.smooth_scale, map.cell_size},
        [&](World& world, PageKey key) { return world.create_page(key, map.surface(), arguments.origin, paint); });
}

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

void run_world_info(const WorldInfoArguments& arguments) {
    const WorldFile file = must(WorldFile::open(arguments.path, {.access = FileAccess::read}));
    const PageStorage storage = file.storage();
    const Buffer<PageKey> pages = must(file.pages());
    std::vector<Fact> maps;
    for (const auto& [map, keys] : pages_by_map(file)) {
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
                 number_fact("commits", file.commit_count()), number_fact("tier_height", storage.scale.tier_height),
                 number_fact("smooth_scale", storage.scale.smooth_scale), cell_size_fact(storage.scale.cell_size),
                 list_fact("damaged", damaged)},
                arguments.json);
    if (!first_fault) {
        throw std::runtime_error{fmt::format("{} of {} pages cannot be read, first: {}", damaged.size(), pages.size(),
                                             first_fault.error().message())};
    }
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

void add_create(Command& world) {
    Command command = world.subcommand("create", "Make a world from a seed or from a map");
    CreateArguments& arguments = command.runs(run_create);
    command.value("MAP", "", "An .elev file, a Warcraft III map or a heightmap", arguments.source.path);
    command.output("W.world", "The world to write, which must not exist", arguments.output);
    command.value("--seed", "N", "Make hills a page at a time, in place of MAP", arguments.seed);
    command.value("--size", "WxH", "Of the hills, in tiles; a page is 128x128 and takes 135 kB [2048x2048]",
                  arguments.size);
    command.value("--amplitude", "TILES", "The bound on the height of the hills [96]", arguments.amplitude);
    command.value("--feature-size", "TILES", "The width of the largest hills [384]", arguments.feature_size);
    command.value("--origin", "X,Y", "Where the first tile lies in the world [0,0]", arguments.origin);
    command.value("--map", "N", "Which of the file's maps it is, 0 to 1023 [0]", arguments.map);
    command.flag("--horizon", "Store coarse pages too, as `world horizon` does", arguments.horizon);
    add_reading_options(command, arguments.source.reading);
    command.only_for(reading_heading, "reading a MAP", [&arguments] { return !arguments.source.path.empty(); });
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
    add_create(world);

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
