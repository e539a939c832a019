#pragma once

#include <elevation/detail/formats/elev_layout.hpp>
#include <elevation/detail/reshape/tile_cover.hpp>
#include <elevation/formats/reshape.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA::reshaping {

template <class... Parts>
Status note(Buffer<Error>& losses, const Parts&... parts) {
    return losses.push_back(Error{ErrorCode::unsupported, parts...});
}

/// The sites whose middles are on the new map, each on the tile under that.
inline Status move_sites(const char* name, const Buffer<Site>& from, Stretch across, Stretch along, Buffer<Site>& to,
                         Buffer<Error>& losses) {
    to = Buffer<Site>{losses.allocator()};
    for (const Site& site : from) {
        const Point2 middle = centre_of(site.tile);
        const Tile tile = tile_at({(middle.x - across.low) / across.step(), (middle.y - along.low) / along.step()});
        ELEVATION_TRY(Size{across.to, along.to}.contains(tile) ? to.push_back({tile, site.player}) : Status{});
    }
    return to.size() == from.size() ? Status{}
                                    : note(losses, "the new map lacks ", from.size() - to.size(), " of the ",
                                           from.size(), " ", name, ", which lie outside it");
}

inline Status note_chunk(std::string_view tag, Buffer<Error>& losses) {
    std::array<char, 5> printable{};
    for (std::size_t i = 0; i < tag.size(); ++i) {
        printable[i] = tag[i] >= ' ' && tag[i] <= '~' ? tag[i] : '?';
    }
    const char* const contents = tag == "ROAD"   ? " (roads)"
                                 : tag == "UNDG" ? " (the underground)"
                                 : tag == "PANT" ? " (paint)"
                                 : tag == "LIVE" ? " (a saved game)"
                                                 : "";
    return note(losses, "the new map lacks the chunk ", printable.data(), contents,
                ", which cannot be cropped or resampled");
}

/// All of the new map but its layers.
inline Result<Map> frame_for(const Map& map, Stretch across, Stretch along, Buffer<Error>& losses) {
    const double wider = across.step();
    const double taller = along.step();
    const double side = wider == taller ? wider : std::sqrt(wider * taller);
    Map made;
    made.size = {across.to, along.to};
    made.tier_height = map.level.empty() ? map.tier_height : static_cast<float>(map.tier_height / side);
    made.smooth_scale = static_cast<float>(map.smooth_scale / side);
    made.cell_size = map.cell_size * side;
    const double aspect = map.cell_size > 0 ? map.cell_aspect * wider / taller : map.cell_aspect;
    made.cell_aspect = magnitude(aspect - 1) <= 1e-6 ? 1 : aspect;
    if (map.sea_level) {
        made.sea_level = static_cast<float>(*map.sea_level / side);
    }
    if (const Georeference& place = map.georeference; !place.empty()) {
        made.georeference = {place.west + across.low * place.step_x, place.south + along.low * place.step_y,
                             place.step_x * wider, place.step_y * taller};
        ELEVATION_TRY(copy_into(made.georeference.system, place.system, losses.allocator()));
    }
    ELEVATION_TRY(move_sites("starts", map.starts, across, along, made.starts, losses));
    ELEVATION_TRY(move_sites("expansions", map.expansions, across, along, made.expansions, losses));
    ELEVATION_TRY(elev::for_each_chunk(map.unknown_chunks,
                                       [&losses](const elev::Chunk& chunk) { return note_chunk(chunk.tag, losses); }));
    return made;
}

/// Whether some tile's middle is more than rounding away from the mean of its corners.
inline bool has_own_centres(const Map& map) {
    const CornerGrid<const float> smooth = map.smooth;
    for (std::int32_t y = 0; y < map.centres.size().height; ++y) {
        for (std::int32_t x = 0; x < map.size.width; ++x) {
            double sum = 0;
            double bulk = 0;
            bool whole = !is_missing(map.centres[{x, y}]);
            for (const Corner corner : {Corner{x, y}, Corner{x + 1, y}, Corner{x, y + 1}, Corner{x + 1, y + 1}}) {
                const float height = smooth.value_or(corner, 0);
                whole = whole && !is_missing(height);
                sum += whole ? height : 0;
                bulk += whole ? magnitude(height) : 0;
            }
            if (whole && magnitude(map.centres[{x, y}] - sum / 4) > bulk * 1e-6) {
                return true;
            }
        }
    }
    return false;
}

inline Status require_extent(const MapExtent& extent) {
    constexpr double farthest = 1e8;
    constexpr double least = 1e-6;
    const Point2 from = extent.south_west;
    ELEVATION_TRY(require_between("extent.south_west.x", from.x, -farthest, farthest));
    ELEVATION_TRY(require_between("extent.south_west.y", from.y, -farthest, farthest));
    ELEVATION_TRY(require_between("extent.north_east.x", extent.north_east.x, from.x + least, farthest));
    return require_between("extent.north_east.y", extent.north_east.y, from.y + least, farthest);
}

/// With room for the layers that mark missing ground.
inline std::uint32_t bytes_a_tile(const Map& map) {
    std::uint32_t bytes = 2;
    const auto count = [&bytes](const auto&... layers) {
        ((bytes += layers.empty() ? 0 : static_cast<std::uint32_t>(sizeof(layers.cells()[0]))), ...);
    };
    count(map.level, map.ramp, map.sight_blockers, map.unbuildable, map.water_depth_256ths, map.smooth,
          map.altitude.offsets, map.altitude.internal.smooth);
    return bytes;
}

} // namespace detail::inline ELEVATION_ISA::reshaping

namespace detail {

ELEVATION_API Status block_missing_ground(Map& map, Allocator allocator) {
    const Surface surface = map.surface();
    const CornerGrid<const float> smooth = surface.smooth;
    for (std::int32_t y = 0; y < map.size.height; ++y) {
        for (std::int32_t x = 0; x < map.size.width; ++x) {
            const bool ground =
                surface.holes.value_or({x, y}, 0) == 0 &&
                all_finite(smooth.value_or({x, y}, 0), smooth.value_or({x + 1, y}, 0), smooth.value_or({x, y + 1}, 0),
                           smooth.value_or({x + 1, y + 1}, 0), surface.centres.value_or({x, y}, 0));
            if (!ground && map.blocked.empty()) {
                ELEVATION_TRY(assign(map.blocked, Layer<std::uint8_t>::create(map.size, 0, allocator)));
            }
            if (!map.blocked.empty()) {
                std::uint8_t& reasons = map.blocked[{x, y}];
                reasons = static_cast<std::uint8_t>(ground ? reasons & ~blocked_by::hole : reasons | blocked_by::hole);
            }
        }
    }
    return {};
}

} // namespace detail

ELEVATION_API Result<Map> crop_map(const Map& map, Rect area, const CropOptions& options, Allocator allocator) {
    ELEVATION_TRY(detail::elev::require_sound(map));
    const Rect part = area.clipped(Rect::of(map.size));
    if (part.empty()) {
        return Error{ErrorCode::invalid_argument, "the area ", area, " holds no tile of a map of ", map.size};
    }
    Buffer<Error> losses{allocator};
    Map made;
    ELEVATION_TRY(assign(made, detail::reshaping::frame_for(
                                   map, {1.0 * part.x0, 1.0 * part.x1, map.size.width, part.size().width},
                                   {1.0 * part.y0, 1.0 * part.y1, map.size.height, part.size().height}, losses)));
    const auto cut = [&](auto& to, const auto& from) {
        return detail::copy_into(to, from.grid().window(part), allocator);
    };
    ELEVATION_TRY(cut(made.level, map.level));
    ELEVATION_TRY(cut(made.ramp, map.ramp));
    ELEVATION_TRY(cut(made.smooth, map.smooth));
    ELEVATION_TRY(cut(made.blocked, map.blocked));
    ELEVATION_TRY(cut(made.centres, map.centres));
    ELEVATION_TRY(cut(made.holes, map.holes));
    ELEVATION_TRY(cut(made.sight_blockers, map.sight_blockers));
    ELEVATION_TRY(cut(made.unbuildable, map.unbuildable));
    ELEVATION_TRY(cut(made.water_depth_256ths, map.water_depth_256ths));
    ELEVATION_TRY(cut(made.altitude.offsets, map.altitude.offsets));
    ELEVATION_TRY(cut(made.altitude.internal.smooth, map.altitude.internal.smooth));
    ELEVATION_TRY(cut(made.altitude.internal.centres, map.altitude.internal.centres));
    ELEVATION_TRY(options.warnings != nullptr ? options.warnings->append(losses) : Status{});
    return made;
}

ELEVATION_API Result<Map> resample_map(const Map& map, Size size, const ResampleOptions& options, Allocator allocator) {
    using namespace detail::reshaping;
    ELEVATION_TRY(detail::elev::require_sound(map));
    const MapExtent extent = options.extent.value_or(MapExtent{{}, {1.0 * map.size.width, 1.0 * map.size.height}});
    ELEVATION_TRY(require_extent(extent));
    ELEVATION_TRY(detail::admit(options.limits, size.width, size.height, bytes_a_tile(map)));
    const Stretch across{extent.south_west.x, extent.north_east.x, map.size.width, size.width};
    const Stretch along{extent.south_west.y, extent.north_east.y, map.size.height, size.height};
    Buffer<Error> losses{allocator};
    Map made;
    ELEVATION_TRY(assign(made, frame_for(map, across, along, losses)));

    const TileCover cover{across, along, allocator};
    ELEVATION_TRY(cover.filter(map.smooth, made.smooth));
    ELEVATION_TRY(cover.filter(map.altitude.offsets, made.altitude.offsets));
    ELEVATION_TRY(cover.filter(map.altitude.internal.smooth, made.altitude.internal.smooth));
    ELEVATION_TRY(cover.take_commonest(map.level, made.level));
    ELEVATION_TRY(cover.take_commonest(map.blocked, made.blocked));
    ELEVATION_TRY(cover.take_commonest(map.holes, made.holes));
    ELEVATION_TRY(cover.take_commonest(map.sight_blockers, made.sight_blockers));
    ELEVATION_TRY(cover.take_commonest(map.unbuildable, made.unbuildable));
    ELEVATION_TRY(cover.take_ramps(map.ramp, made.ramp));
    bool too_deep = false;
    ELEVATION_TRY(cover.take_mean(map.water_depth_256ths, 1 / std::sqrt(across.step() * along.step()),
                                  made.water_depth_256ths, too_deep));
    // Missing heights already say where the old map ends.
    ELEVATION_TRY(map.smooth.empty() ? cover.punch_overhang(made.holes) : Status{});
    ELEVATION_TRY(detail::block_missing_ground(made, allocator));

    if (has_own_centres(map)) {
        ELEVATION_TRY(note(losses, "the new map lacks the heights at the middles of the old tiles"));
    }
    if (too_deep) {
        ELEVATION_TRY(note(losses, "some water is deeper than 256 of the new tiles, and was cut off there"));
    }
    if (!map.level.empty()) {
        ELEVATION_TRY(
            note(losses, "its cliffs and ramps were fitted to the new tiles, so ways may have opened or closed"));
    }
    ELEVATION_TRY(options.warnings != nullptr ? options.warnings->append(losses) : Status{});
    return made;
}

} // namespace elevation
