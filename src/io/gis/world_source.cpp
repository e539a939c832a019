#include <elevation/world/world.hpp>

#include "map_source.hpp"
#include "maps/file_format.hpp"
#include "place.hpp"
#include "system/file_system.hpp"

#include <algorithm>

namespace elevation::detail {
namespace {

template <class T>
void drop_if_blank(Layer<T>& layer) {
    if (std::all_of(layer.cells().begin(), layer.cells().end(), [](const T& cell) { return cell == T{}; })) {
        layer = {};
    }
}

class WorldSource final : public MapSource {
public:
    WorldSource(bool ground_only, const Limits& limits, Allocator allocator)
        : ground_only_(ground_only), limits_(limits), allocator_(allocator), pages_(allocator) {}

    Status open(std::string_view path, const PartOptions& part, Buffer<Error>& warnings) {
        Buffer<PageKey> all;
        ELEVATION_TRY(assign(file_, WorldFile::open(path, {.access = FileAccess::read}, allocator_)));
        ELEVATION_TRY(assign(all, file_.pages(allocator_)));
        const std::int32_t map = part.map.value_or(all.empty() ? 0 : all[0].map());
        for (const PageKey key : all) {
            ELEVATION_TRY(key.map() == map ? pages_.push_back(key) : Status{});
            bounds = key.map() == map ? bounds.joined(key.tiles()) : bounds;
        }
        if (pages_.empty()) {
            return Error{ErrorCode::not_found, path, ": map ", map, " has no pages"};
        }
        const WorldOptions room{.map = map,
                                .load_distance = 0,
                                .history_bytes = 0,
                                .paint = true,
                                .sight_blockers = true,
                                .unbuildable = true};
        WorldPlace place;
        ELEVATION_TRY(assign(world_, World::create(file_.storage(), room, allocator_)));
        const Status placed = assign(place, file_.place(map, allocator_));
        ELEVATION_TRY(placed || placed.error().code() != ErrorCode::corrupt
                          ? placed
                          : warnings.push_back(Error{ErrorCode::corrupt, "the place of map ", map,
                                                     " is damaged, so it is read with none"}));
        frame.tier_height = world_.scale().tier_height;
        frame.smooth_scale = world_.scale().smooth_scale;
        frame.cell_size = world_.scale().cell_size;
        frame.cell_aspect = place.cell_aspect;
        frame.georeference = std::move(place.georeference);
        const bool well_inside = !part.area.empty() && part.area.clipped(bounds.grown(-page_side)) == part.area;
        return well_inside ? Status{} : naming(path, trim_bounds());
    }

    Result<PaintedMap> read(Rect area) override {
        PaintedMap part;
        Map& map = part.map;
        map.size = area.size();
        ELEVATION_TRY(admit(limits_, map.size.width, map.size.height, ground_only_ ? 14 : 14 + sizeof(Paint)));
        ELEVATION_TRY(copy_scale_and_place(frame, {area.x0, area.y0}, map, allocator_));
        ELEVATION_TRY(assign(map.smooth, CornerLayer<float>::create(map.size.corners(), missing_height, allocator_)));
        ELEVATION_TRY(assign(map.centres, Layer<float>::create(map.size, missing_height, allocator_)));
        ELEVATION_TRY(assign(map.blocked, Layer<std::uint8_t>::create(map.size, blocked_by::hole, allocator_)));
        ELEVATION_TRY(map.add_layers(
            {.level = true, .ramp = true, .holes = true, .sight_blockers = true, .unbuildable = true}, allocator_));
        ELEVATION_TRY(ground_only_ ? Status{} : assign(part.paint, Layer<Paint>::create(map.size, {}, allocator_)));
        for (const PageKey key : pages_) {
            const Rect tiles = key.tiles().clipped(area);
            if (tiles.empty()) {
                continue;
            }
            const auto of = [&](auto& layer) {
                return layer.grid().window(Rect::at({tiles.x0 - area.x0, tiles.y0 - area.y0}, tiles.size()));
            };
            ELEVATION_TRY(load(key));
            ELEVATION_TRY(
                world_.read(tiles, {of(map.smooth), of(map.centres), of(map.holes), of(map.blocked), of(map.level),
                                    of(map.ramp), of(map.sight_blockers), of(map.unbuildable), of(part.paint)}));
        }
        for (Layer<std::uint8_t>* const layer :
             {&map.holes, &map.blocked, &map.level, &map.ramp, &map.sight_blockers, &map.unbuildable}) {
            drop_if_blank(*layer);
        }
        drop_if_blank(part.paint);
        return part;
    }

private:
    Status load(PageKey key) {
        const Point2 focus = centre_of({key.tiles().x0 + page_side / 2, key.tiles().y0 + page_side / 2});
        ELEVATION_TRY(world_.stream({&focus, 1}));
        return world_.page(key) ? Status{} : validate_page(file_.storage(), key);
    }

    /// The outermost pages are filled up with holes, which are no part of the map. A damaged one counts as whole.
    Status trim_bounds() {
        const Rect inner = bounds.grown(-page_side);
        Rect ground;
        for (const PageKey key : pages_) {
            const Rect tiles = key.tiles();
            const std::optional<Page> page =
                tiles.clipped(inner).empty() && load(key) ? world_.page(key) : std::nullopt;
            const Grid<const std::uint8_t> holes =
                page ? page->surface.holes.window(Page::area) : Grid<const std::uint8_t>{};
            ground = holes.empty() ? ground.joined(tiles) : ground;
            for (std::int32_t y = 0; y < holes.height(); ++y) {
                for (std::int32_t x = 0; x < page_side; ++x) {
                    ground = holes[{x, y}] == 0 ? ground.joined(Rect::at({tiles.x0 + x, tiles.y0 + y})) : ground;
                }
            }
        }
        bounds = ground;
        return ground.empty() ? Error{ErrorCode::not_found, "it has nothing but holes"} : Status{};
    }

    bool ground_only_;
    Limits limits_;
    Allocator allocator_;
    WorldFile file_;
    World world_;
    Buffer<PageKey> pages_;
};

} // namespace

Result<std::unique_ptr<MapSource>> open_world_source(std::string_view path, const PartOptions& part,
                                                     const ReadOptions& options, Allocator allocator) {
    ELEVATION_TRY(naming(path, require_options_of(FileFormat::elev, options)));
    ELEVATION_TRY(naming(path, require_no_reshaping(options)));
    std::unique_ptr<WorldSource> source = std::make_unique<WorldSource>(part.ground_only, options.limits, allocator);
    ELEVATION_TRY(source->open(path, part, *options.warnings));
    return std::unique_ptr<MapSource>{std::move(source)};
}

} // namespace elevation::detail
