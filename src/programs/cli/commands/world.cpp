#include <elevation/io/world_file.hpp>
#include <elevation/world/hills.hpp>
#include <elevation/world/world.hpp>

#include "cli/commands/commands.hpp"
#include "cli/commands/world_overview.hpp"
#include "cli/facts.hpp"
#include "cli/files.hpp"
#include "cli/progress.hpp"
#include "cli/view_options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>
#include <map>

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

struct WorldCompactArguments {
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
    World world = must(World::create(file.storage(), {.map = arguments.map, .load_distance = 0, .history_bytes = 0}));
    for (std::int32_t y = 0; y < pages.height; ++y) {
        for (std::int32_t x = 0; x < pages.width; ++x) {
            progress.set((y + static_cast<double>(x) / pages.width) / pages.height);
            must(add(world, must(PageKey::create(arguments.map, first.x() + x, first.y() + y))));
        }
    }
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
    if (!map.sight_blockers.empty() || !map.unbuildable.empty() || !map.water_depth_256ths.empty()) {
        warn("A world holds no sight blockers, unbuildable tiles or water depths, so those of the map are left out.");
    }
    write_world(arguments, Rect::at(arguments.origin, map.size), {map.tier_height, map.smooth_scale, map.cell_size},
                [&](World& world, PageKey key) { return world.create_page(key, map.surface(), arguments.origin); });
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
    print_facts({number_fact("pages", pages.size()), list_fact("maps", maps),
                 number_fact("commits", file.commit_count()), number_fact("tier_height", storage.scale.tier_height),
                 number_fact("smooth_scale", storage.scale.smooth_scale), cell_size_fact(storage.scale.cell_size),
                 list_fact("damaged", damaged)},
                arguments.json);
    if (!first_fault) {
        throw std::runtime_error{fmt::format("{} of {} pages cannot be read, first: {}", damaged.size(), pages.size(),
                                             first_fault.error().message())};
    }
}

void run_world_compact(const WorldCompactArguments& arguments) {
    WorldFile file = must(WorldFile::open(arguments.path));
    const std::uintmax_t before = std::filesystem::file_size(path_of(arguments.path));
    {
        const Progress progress{"compacting"};
        must(file.compact());
    }
    fmt::print("{} bytes, from {}\n", std::filesystem::file_size(path_of(arguments.path)), before);
}

void run_world_render(const WorldRenderArguments& arguments) {
    if (is_world_file(arguments.output)) {
        throw std::runtime_error{fmt::format("{}: it is a world, and the picture would replace it", arguments.output)};
    }
    require_format(arguments.output, {".png"});
    const WorldFile file = must(WorldFile::open(arguments.path, {.access = FileAccess::read}));
    std::map<std::int32_t, std::vector<PageKey>> maps = pages_by_map(file);
    const std::int32_t map = arguments.map.value_or(maps.empty() ? 0 : maps.begin()->first);
    const Rect area = bounds_of(maps[map]).clipped(arguments.view.area);
    if (area.empty()) {
        throw std::runtime_error{
            fmt::format("{}: map {} has no pages{}", arguments.path, map, maps[map].empty() ? "" : " in --area")};
    }
    Progress progress{"rendering"};
    const WorldOverview overview = overview_of(file.storage(), maps[map], area, progress);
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
    add_reading_options(command, arguments.source.reading);
    command.only_for(reading_heading, "reading a MAP", [&arguments] { return !arguments.source.path.empty(); });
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

    Command render = world.subcommand("render", "Draw a world of any size, with damaged pages in red");
    WorldRenderArguments& drawn = render.runs(run_world_render);
    render.value("WORLD", "", "A world file", drawn.path, Occurs::once);
    render.output("OUT.png", "The picture to write", drawn.output);
    render.value("--map", "N", "Which of the file's maps to draw [the first]", drawn.map);
    add_view_options(render, drawn.view);
}

} // namespace elevation::cli
