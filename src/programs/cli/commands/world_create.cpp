#include <elevation/render/paint_chunk.hpp>
#include <elevation/world/hills.hpp>
#include <elevation/world/world.hpp>

#include "cli/commands/commands.hpp"
#include "cli/map_part.hpp"
#include "cli/progress.hpp"

#include <fmt/format.h>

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

/// Makes a file with the pages that `tiles` lie on. `add` creates one of them. It appears only once it is whole.
void write_world(const CreateArguments& arguments, Rect tiles, const WorldScale& scale, const WorldPlace& place,
                 const std::function<Status(World&, PageKey)>& add) {
    if (tiles.empty() || tiles.clipped(world_bounds) != tiles) {
        throw std::runtime_error{
            fmt::format("the world must have some tiles, all from {} to {}", world_bounds.x0, world_bounds.x1 - 1)};
    }
    const PageKey first = must(PageKey::containing(arguments.map, {tiles.x0, tiles.y0}));
    const PageKey last = must(PageKey::containing(arguments.map, {tiles.x1 - 1, tiles.y1 - 1}));
    const Size pages{last.x() - first.x() + 1, last.y() - first.y() + 1};
    WorldFile file = must(WorldFile::create(arguments.output, scale, {.appears_at_commit = true}));
    must(file.set_place(arguments.map, place));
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
    write_world(arguments, tiles, {}, {}, [&](World& world, PageKey key) -> Status {
        const Rect part = key.tiles().clipped(tiles);
        const CornerGrid<float> heights = room.grid().window(Rect::of(part.size()));
        ELEVATION_TRY(generate_hills(hills, {part.x0, part.y0}, heights, workspace));
        return world.create_page(key, Surface::of(heights), {part.x0, part.y0});
    });
}

void create_from_heightmaps(const CreateArguments& arguments) {
    Buffer<Error> warnings;
    ReadOptions reading = arguments.source.reading;
    reading.warnings = &warnings;
    std::optional<Progress> progress{std::in_place, "joining"};
    const Status joined = join_into_world(arguments.output, paths_of(arguments.source),
                                          {arguments.map, arguments.origin, arguments.horizon}, reading);
    progress.reset();
    if (!joined) {
        throw std::runtime_error{with_flags(joined.error())};
    }
    warn_of(warnings, "");
    const WorldFile file = must(WorldFile::open(arguments.output, {.access = FileAccess::read}));
    Map cells;
    cells.cell_size = file.storage().scale.cell_size;
    cells.cell_aspect = must(file.place(arguments.map)).cell_aspect;
    warn(oblong_advice(cells));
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
    if (!arguments.source.neighbours.empty()) {
        return create_from_heightmaps(arguments);
    }
    Map map = read_map(arguments.source);
    if (!map.water_depth_256ths.empty()) {
        warn("A world holds no water depths, so those of the map are left out.");
    }
    Result<Layer<Paint>> stored = load_paint(map);
    const bool is_unpainted = !stored && stored.error().code() == ErrorCode::not_found;
    const Layer<Paint> paint = is_unpainted ? Layer<Paint>{} : must(std::move(stored));
    WorldPlace place{std::move(map.georeference), map.cell_aspect};
    place.georeference.west -= arguments.origin.x * place.georeference.step_x;
    place.georeference.south -= arguments.origin.y * place.georeference.step_y;
    write_world(
        arguments, Rect::at(arguments.origin, map.size), {map.tier_height, map.smooth_scale, map.cell_size}, place,
        [&](World& world, PageKey key) { return world.create_page(key, map.surface(), arguments.origin, paint); });
}

} // namespace

void add_world_create(Command& world) {
    Command command = world.subcommand("create", "Make a world from a seed, a map, or the tiles of a survey");
    CreateArguments& arguments = command.runs(run_create);
    add_map_paths(command, arguments.source, "MAP", Occurs::repeatedly);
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

} // namespace elevation::cli
