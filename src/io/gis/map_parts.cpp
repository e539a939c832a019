#include <elevation/core/validate.hpp>
#include <elevation/detail/formats/wgs84.hpp>
#include <elevation/detail/reshape/tile_cover.hpp>
#include <elevation/formats/chunks.hpp>
#include <elevation/formats/gaps.hpp>
#include <elevation/io/map_files.hpp>
#include <elevation/render/paint_chunk.hpp>

#include "map_source.hpp"
#include "maps/file_format.hpp"
#include "place.hpp"
#include "projection.hpp"
#include "system/file_system.hpp"

namespace elevation {
namespace detail {
namespace {

/// One file, which can be read only once.
class FileSource final : public MapSource {
public:
    FileSource(Buffer<Error>& warnings, Allocator allocator) : warnings_(&warnings), allocator_(allocator) {}

    Status open(std::string_view path, bool ground_only, const ReadOptions& options) {
        Map& map = whole_.map;
        if (const std::string kind = extension_of(path); kind == ".png" || kind == ".tif" || kind == ".tiff") {
            Heightmap picture;
            ELEVATION_TRY(assign(picture, load_heightmap(path, options, allocator_)));
            const Error doubt{ErrorCode::ambiguous,
                              "its colours were read as brightness: if they encode heights, set the option encoding"};
            ELEVATION_TRY(picture.from_colours ? warnings_->push_back(doubt) : Status{});
            ELEVATION_TRY(naming(path, assign(map, to_map(std::move(picture), allocator_))));
        } else {
            ELEVATION_TRY(assign(map, load_map(path, options, allocator_)));
        }
        if (ground_only) {
            map.starts.clear();
            map.expansions.clear();
            map.unknown_chunks.clear();
        } else if (find_chunk(map, paint_tag).ok()) {
            ELEVATION_TRY(naming(path, assign(whole_.paint, load_paint(map, options.limits, allocator_))));
            ELEVATION_TRY(remove_chunk(map, paint_tag));
        }
        bounds = Rect::of(map.size);
        return copy_scale_and_place(map, {}, frame, allocator_);
    }

    Result<PaintedMap> read(Rect area) override {
        PaintedMap whole = std::move(whole_);
        if (area == bounds) {
            return whole;
        }
        PaintedMap part;
        ELEVATION_TRY(assign(part.map, crop_map(whole.map, area, {warnings_}, allocator_)));
        ELEVATION_TRY(copy_into(part.paint, whole.paint.grid().window(area), allocator_));
        return part;
    }

private:
    PaintedMap whole_;
    Buffer<Error>* warnings_;
    Allocator allocator_;
};

/// What to make of a source.
struct Cut {
    MapExtent extent{};
    Size size{};
    TileSides sides{}; ///< Of the source's tiles there.
    Rect tiles{};      ///< The extent, if the tiles are to stay as they are. Otherwise empty.
};

Cut cut_of(Rect tiles, Size size, TileSides sides) {
    return {{{1.0 * tiles.x0, 1.0 * tiles.y0}, {1.0 * tiles.x1, 1.0 * tiles.y1}},
            size,
            sides,
            size == tiles.size() ? tiles : Rect{}};
}

/// Rounds, and leaves it to the limits to refuse too many.
std::int32_t count_of(double tiles) { return static_cast<std::int32_t>(clamped(std::round(tiles), 1.0, 1e9)); }

Result<Cut> cut_area(const MapSource& source, Rect area, bool keeps_scale, const ReadOptions& options) {
    const Rect tiles = area.clipped(source.bounds);
    if (tiles.empty()) {
        const Rect all = source.bounds;
        return Error{ErrorCode::invalid_argument, "the area holds no tile of the map, which has ", all.size(), " from ",
                     Tile{all.x0, all.y0}};
    }
    const Point2 middle{(tiles.x0 + tiles.x1) / 2.0, (tiles.y0 + tiles.y1) / 2.0};
    const TileSides sides = sides_at(source.frame, source.middle(), keeps_scale ? source.middle() : middle);
    Size size;
    ELEVATION_TRY(assign(size, size_asked(options, tiles.size(), sides.y > 0 ? sides.x / sides.y : 1)));
    return cut_of(tiles, size, sides);
}

/// In the source's tiles.
Result<Point2> find_centre(const MapSource& source, const Surroundings& around) {
    const Georeference& place = source.frame.georeference;
    const std::string system = system_of_map(source.frame);
    if (place.empty() || source.frame.cell_size <= 0) {
        return Error{ErrorCode::impossible, "it does not say where it lies: choose its tiles with the option area"};
    }
    if (around.wgs84 && system.empty()) {
        return Error{ErrorCode::impossible, "it has no coordinate system, so no longitude and latitude: put a .prj "
                                            "beside it, or give the centre in its own coordinates"};
    }
    Point2 at = around.centre;
    ELEVATION_TRY(around.wgs84 ? require_between("the longitude", at.x, -360, 360) : require_finite("centre.x", at.x));
    ELEVATION_TRY(around.wgs84 ? require_between("the latitude", at.y, -90, 90) : require_finite("centre.y", at.y));
    const bool converts = around.wgs84 && system != wgs84_text;
    ELEVATION_TRY(converts ? project(system, Toward::system, {&at, 1}) : Status{});
    std::array<Point2, 1> middle{coordinates_of(place, source.middle())};
    if (const double turn = full_turn_of(system); turn > 0) {
        at.x -= turn * std::round((at.x - middle[0].x) / turn);
    }
    const Point2 centre{(at.x - place.west) / place.step_x, (at.y - place.south) / place.step_y};
    const Rect all = source.bounds;
    if (centre.x >= all.x0 && centre.x <= all.x1 && centre.y >= all.y0 && centre.y <= all.y1) {
        return centre;
    }
    ELEVATION_TRY(converts ? project(system, Toward::wgs84, middle) : Status{});
    const auto rounded = [](double value) { return std::round(value * 1e4) / 1e4; };
    return Error{ErrorCode::invalid_argument,
                 around.centre.x,
                 ",",
                 around.centre.y,
                 " is off the map, whose middle is at ",
                 rounded(middle[0].x),
                 ",",
                 rounded(middle[0].y),
                 around.wgs84 ? "; the longitude comes first" : ""};
}

Result<Cut> cut_around(const MapSource& source, const Surroundings& around, const ReadOptions& options) {
    ELEVATION_TRY(require_between("width", around.width, 1e-3, 1e8));
    Point2 centre;
    ELEVATION_TRY(assign(centre, find_centre(source, around)));
    const TileSides sides = sides_at(source.frame, source.middle(), options.cell_size != 0 ? source.middle() : centre);
    const std::int32_t count = count_of(around.width / smaller(sides.x, sides.y));
    Size size;
    ELEVATION_TRY(assign(size, size_asked({.resample = options.resample}, {count, count}, 1)));
    ELEVATION_TRY(admit(options.limits, size.width, size.height, sizeof(float)));
    if (options.resample == Size{} && magnitude(sides.x - sides.y) <= sides.y * 1e-6) {
        // Whole tiles keep every height as it is.
        const Rect tiles = Rect::at(tile_at({centre.x - count / 2.0 + 0.5, centre.y - count / 2.0 + 0.5}), size);
        Cut cut = cut_of(tiles, size, sides);
        cut.tiles = tiles.clipped(source.bounds) == tiles ? tiles : Rect{};
        return cut;
    }
    const Point2 reach{around.width / 2 / sides.x, around.width / size.width * size.height / 2 / sides.y};
    return Cut{{{centre.x - reach.x, centre.y - reach.y}, {centre.x + reach.x, centre.y + reach.y}}, size, sides};
}

Status fill_gaps_of(Map& map, const Limits& limits, Allocator allocator) {
    if (map.smooth.empty()) {
        return {};
    }
    ELEVATION_TRY(admit_bytes(limits, std::uint64_t{map.smooth.size().area()} * 2 * sizeof(float)));
    ELEVATION_TRY(fill_gaps(map.smooth, allocator));
    for (std::int32_t y = 0; y < map.centres.size().height; ++y) {
        for (std::int32_t x = 0; x < map.size.width; ++x) {
            if (float& centre = map.centres[{x, y}]; is_missing(centre)) {
                centre = (map.smooth[{x, y}] + map.smooth[{x + 1, y}] + map.smooth[{x, y + 1}] +
                          map.smooth[{x + 1, y + 1}]) /
                         4;
            }
        }
    }
    return block_missing_ground(map, allocator);
}

/// Each new tile takes the paint under its middle.
Status resample_paint(Layer<Paint>& paint, const MapExtent& extent, Size size, Allocator allocator) {
    if (paint.empty()) {
        return {};
    }
    const reshaping::Stretch across{extent.south_west.x, extent.north_east.x, paint.size().width, size.width};
    const reshaping::Stretch along{extent.south_west.y, extent.north_east.y, paint.size().height, size.height};
    Layer<Paint> made;
    ELEVATION_TRY(assign(made, Layer<Paint>::create(size, {}, allocator)));
    for (std::int32_t y = 0; y < size.height; ++y) {
        for (std::int32_t x = 0; x < size.width; ++x) {
            made[{x, y}] = paint.grid().value_or({across.middle(x), along.middle(y)}, {});
        }
    }
    paint = std::move(made);
    return {};
}

Result<MapPart> read_cut(MapSource& source, const Cut& cut, const ReadOptions& options, Buffer<Error>& warnings,
                         Allocator allocator) {
    const bool resamples = cut.tiles.empty();
    ELEVATION_TRY(admit(options.limits, cut.size.width, cut.size.height, sizeof(float)));
    const Rect tiles = resamples ? tiles_to_filter(cut.extent, cut.size).clipped(source.bounds) : cut.tiles;
    PaintedMap part;
    ELEVATION_TRY(assign(part, source.read(tiles)));
    set_sides(part.map, cut.sides);
    ELEVATION_TRY(options.fill_gaps ? fill_gaps_of(part.map, options.limits, allocator) : Status{});
    if (resamples) {
        const MapExtent extent = seen_from(tiles, cut.extent);
        ELEVATION_TRY(
            assign(part.map, resample_map(part.map, cut.size, {extent, options.limits, &warnings}, allocator)));
        ELEVATION_TRY(resample_paint(part.paint, extent, cut.size, allocator));
        const Size read = tiles.size();
        if (smaller(extent.south_west.x, extent.south_west.y) < -1e-9 ||
            larger(extent.north_east.x - read.width, extent.north_east.y - read.height) > 1e-9) {
            ELEVATION_TRY(options.fill_gaps ? fill_gaps_of(part.map, options.limits, allocator) : Status{});
            ELEVATION_TRY(warnings.push_back(
                Error{ErrorCode::not_found, "the width reaches beyond the map, so the heights there are ",
                      options.fill_gaps ? "made up" : "missing", ": name the files next to it too"}));
        }
    }
    ELEVATION_TRY(part.paint.empty() ? Status{} : store_paint(part.map, part.paint));
    return MapPart{std::move(part.map), cut.extent};
}

} // namespace

Rect tiles_to_filter(const MapExtent& extent, Size size) {
    const Point2 from = extent.south_west;
    const Point2 to = extent.north_east;
    const Point2 reach{std::ceil((to.x - from.x) / size.width), std::ceil((to.y - from.y) / size.height)};
    const Tile first = tile_at({from.x - reach.x, from.y - reach.y});
    const Tile end = tile_at({to.x + reach.x + 1, to.y + reach.y + 1});
    return {first.x, first.y, end.x, end.y};
}

Result<Size> size_asked(const ReadOptions& options, Size from, double aspect) {
    if (const Size samples = options.resample; samples != Size{}) {
        if (samples.width < 2 || samples.height < 2) {
            return Error{ErrorCode::invalid_argument, "resample is ", samples, ", and must be at least 2 x 2"};
        }
        return Size{samples.width - 1, samples.height - 1};
    }
    return options.square_cells
               ? Size{count_of(from.width * larger(aspect, 1.0)), count_of(from.height / smaller(aspect, 1.0))}
               : from;
}

ReadOptions for_each_file(ReadOptions options, Buffer<Error>& warnings) {
    options.fill_gaps = false;
    options.square_cells = false;
    options.resample = {};
    options.warnings = &warnings;
    return options;
}

} // namespace detail

Result<MapPart> load_part(std::span<const std::string_view> paths, const PartOptions& part, const ReadOptions& options,
                          Allocator allocator) {
    if (part.around && part.area != everywhere) {
        return Error{ErrorCode::invalid_argument,
                     "the option area and the option around both choose the part: set one"};
    }
    const bool is_world = paths.size() == 1 && is_world_file(paths[0]);
    if (part.map && !is_world) {
        return Error{ErrorCode::invalid_argument, "the option map is only for a world"};
    }
    Buffer<Error> warnings{allocator};
    const ReadOptions each = detail::for_each_file(options, warnings);
    detail::FileSource file{warnings, allocator};
    detail::Mosaic mosaic{each, options.limits, allocator};
    std::unique_ptr<detail::MapSource> world;
    ELEVATION_TRY(is_world            ? assign(world, detail::open_world_source(paths[0], part, each, allocator))
                  : paths.size() == 1 ? file.open(paths[0], part.ground_only, each)
                                      : mosaic.open(paths));
    detail::MapSource& source = is_world ? *world : paths.size() == 1 ? static_cast<detail::MapSource&>(file) : mosaic;
    const auto take = [&]() -> Result<MapPart> {
        detail::Cut cut;
        ELEVATION_TRY(assign(
            cut, part.around ? detail::cut_around(source, *part.around, options)
                             : detail::cut_area(source, part.area, is_world || options.cell_size != 0, options)));
        const Tile first = tile_at(cut.extent.south_west);
        const Tile end = tile_at(cut.extent.north_east);
        if (paths.size() > 1 && mosaic.has_gap_in(Rect{first.x, first.y, end.x, end.y}.clipped(source.bounds))) {
            ELEVATION_TRY(
                warnings.push_back(Error{ErrorCode::not_found, "the files leave a gap, where the heights are ",
                                         options.fill_gaps ? "made up" : "missing"}));
        }
        return detail::read_cut(source, cut, options, warnings, allocator);
    };
    Result<MapPart> loaded = paths.size() == 1 ? detail::naming(paths[0], take()) : take();
    ELEVATION_TRY(loaded && options.warnings != nullptr ? options.warnings->append(warnings) : Status{});
    return loaded;
}

} // namespace elevation
