#include <elevation/world/world.hpp>

#include "map_source.hpp"
#include "place.hpp"

#include <algorithm>
#include <cmath>

namespace elevation::detail {
namespace {

/// Where a mosaic lands in a world: how many tiles it has there, and how many of its own each of those spans.
struct WorldGrid {
    Size size{};
    double wider = 1;
    double taller = 1;

    /// With those that lie between the piece and the next to its east and north.
    [[nodiscard]] Rect tiles_of(const Mosaic::Piece& piece) const {
        const Tile first = tile_at({piece.samples.x0 / wider, piece.samples.y0 / taller});
        const Tile end = tile_at({std::ceil(piece.samples.x1 / wider), std::ceil(piece.samples.y1 / taller)});
        return Rect{first.x, first.y, end.x, end.y}.clipped(Rect::of(size));
    }

    [[nodiscard]] Result<Map> read(Mosaic& mosaic, Rect tiles, const Limits& limits, Allocator allocator) const {
        const bool as_it_is = size == mosaic.bounds.size();
        const MapExtent extent{{tiles.x0 * wider, tiles.y0 * taller}, {tiles.x1 * wider, tiles.y1 * taller}};
        const Rect area = as_it_is ? tiles : tiles_to_filter(extent, tiles.size()).clipped(mosaic.bounds);
        PaintedMap part;
        ELEVATION_TRY(assign(part, mosaic.read(area)));
        if (as_it_is) {
            return std::move(part.map);
        }
        return resample_map(part.map, tiles.size(), {.extent = seen_from(area, extent), .limits = limits}, allocator);
    }
};

bool has_ground(const Map& map, Rect area) {
    const Grid<const std::uint8_t> blocked = map.blocked.grid().window(area);
    for (std::int32_t y = 0; y < blocked.height(); ++y) {
        if (std::find(blocked.row(y), blocked.row(y) + blocked.width(), 0) != blocked.row(y) + blocked.width()) {
            return true;
        }
    }
    return blocked.empty();
}

/// Makes the pages that `piece` lies on and that do not exist yet. They take in the edges of its neighbours.
Status add_pages(World& world, Mosaic& mosaic, const WorldGrid& grid, const Mosaic::Piece& piece,
                 const JoinOptions& join, const Limits& limits, Allocator allocator) {
    const Rect pages = pages_under(moved_by(grid.tiles_of(piece), join.origin.x, join.origin.y));
    std::vector<PageKey> wanted;
    Rect tiles;
    for (std::int32_t y = pages.y0; y < pages.y1; ++y) {
        for (std::int32_t x = pages.x0; x < pages.x1; ++x) {
            if (const PageKey key = page_key(join.map, x, y); world.state_of(key) == PageState::absent) {
                wanted.push_back(key);
                tiles = tiles.joined(key.tiles());
            }
        }
    }
    if (wanted.empty()) {
        return {};
    }
    tiles = tiles.clipped(Rect::at(join.origin, grid.size));
    Map map;
    ELEVATION_TRY(assign(map, grid.read(mosaic, moved_by(tiles, -join.origin.x, -join.origin.y), limits, allocator)));
    map.smooth_scale = world.scale().smooth_scale; // The same but for rounding.
    for (const PageKey key : wanted) {
        if (has_ground(map, moved_by(key.tiles(), -tiles.x0, -tiles.y0))) {
            ELEVATION_TRY(world.create_page(key, map.surface(), {tiles.x0, tiles.y0}));
        }
    }
    return {};
}

} // namespace
} // namespace elevation::detail

namespace elevation {

Status join_into_world(std::string_view path, std::span<const std::string_view> heightmaps, const JoinOptions& join,
                       const ReadOptions& options, Allocator allocator) {
    ELEVATION_TRY(PageKey::containing(join.map, join.origin));
    Buffer<Error> warnings{allocator};
    ReadOptions each = detail::for_each_file(options, warnings);
    each.fill_gaps = options.fill_gaps;
    const Limits limits{max_side, options.limits.max_bytes}; // A file's pages reach beyond it.
    detail::Mosaic mosaic{each, limits, allocator};
    ELEVATION_TRY(mosaic.open(heightmaps));
    const Map& frame = mosaic.frame;
    const Size from = mosaic.bounds.size();
    Size size;
    ELEVATION_TRY(assign(size, detail::size_asked(options, from, frame.cell_aspect)));
    if (const Rect tiles = Rect::at(join.origin, size); tiles.clipped(world_bounds) != tiles) {
        return Error{ErrorCode::too_large,
                     "together they have ",
                     size,
                     " tiles, and a world's must all be from ",
                     world_bounds.x0,
                     " to ",
                     world_bounds.x1 - 1};
    }
    const detail::WorldGrid grid{size, 1.0 * from.width / size.width, 1.0 * from.height / size.height};
    const double side = std::sqrt(grid.wider * grid.taller);
    const WorldScale scale{1, static_cast<float>(frame.smooth_scale / side), frame.cell_size * side};
    const Georeference& own = frame.georeference;
    const Point2 corner = detail::coordinates_of(own, {-join.origin.x * grid.wider, -join.origin.y * grid.taller});
    WorldPlace place{{corner.x, corner.y, own.step_x * grid.wider, own.step_y * grid.taller},
                     frame.cell_aspect * grid.wider / grid.taller};
    ELEVATION_TRY(detail::copy_into(place.georeference.system, own.system, allocator));

    WorldFile file;
    World world;
    ELEVATION_TRY(assign(file, WorldFile::create(path, scale, {.appears_at_commit = true}, allocator)));
    ELEVATION_TRY(file.set_place(join.map, place));
    ELEVATION_TRY(assign(
        world, World::create(file.storage(), {.map = join.map, .load_distance = 0, .history_bytes = 0}, allocator)));
    for (const detail::Mosaic::Piece& piece : mosaic.pieces()) {
        ELEVATION_TRY(detail::add_pages(world, mosaic, grid, piece, join, limits, allocator));
    }
    ELEVATION_TRY(join.horizon ? world.store_horizon(Rect::at(join.origin, size)) : Status{});
    ELEVATION_TRY(options.warnings != nullptr ? options.warnings->reserve(options.warnings->size() + warnings.size())
                                              : Status{});
    ELEVATION_TRY(world.commit());
    return options.warnings != nullptr ? options.warnings->append(warnings) : Status{};
}

} // namespace elevation
