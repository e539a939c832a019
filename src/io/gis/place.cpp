#include "place.hpp"

#include <elevation/detail/formats/elev_layout.hpp>
#include <elevation/detail/formats/wgs84.hpp>
#include <elevation/formats/heightmap.hpp>
#include <elevation/io/gis_files.hpp>

#include "geodesy/geodesy.hpp"

#include <cmath>
#include <numbers>

namespace elevation {
namespace detail {
namespace {

double metres_in_a_unit(const Map& map) {
    return map.cell_size / std::sqrt(map.georeference.step_x * map.georeference.step_y);
}

/// Absent where nothing says how to measure them. An SRTM tile needs no PROJ.
std::optional<TileSides> true_sides_at(const Map& map, Point2 point) {
    const Georeference& place = map.georeference;
    const std::string system = system_of_map(map);
    const Point2 at = coordinates_of(place, point);
    if (system == wgs84_text) {
        Heightmap cells;
        return set_cell_size(cells, place.step_x, place.step_y, CellUnit::degrees, at.y)
                   ? std::optional{TileSides{cells.cell_size_x, cells.cell_size_y}}
                   : std::nullopt;
    }
    CoordinateSystem known;
    GroundScale scale;
    if (system.empty() || !assign(known, read_coordinate_system(system)) ||
        known.across == CoordinateSystem::Across::unknown || !assign(scale, measure_ground(known, at.x, at.y))) {
        return std::nullopt;
    }
    return TileSides{place.step_x * scale.x, place.step_y * scale.y};
}

bool are_within(TileSides one, TileSides other, double share) {
    return magnitude(one.x - other.x) <= share * other.x && magnitude(one.y - other.y) <= share * other.y;
}

} // namespace

std::string system_of_map(const Map& map) {
    const Georeference& place = map.georeference;
    if (place.empty() || !place.system.empty()) {
        return place.empty() ? "" : system_text(place);
    }
    // No unit of length is as long as a degree.
    const bool in_degrees =
        metres_in_a_unit(map) > 2000 && magnitude(place.south) <= 91 && magnitude(place.west) <= 361;
    return std::string{in_degrees ? wgs84_text : ""};
}

double full_turn_of(const std::string& system) {
    if (system.empty() || system == wgs84_text) {
        return system.empty() ? 0 : 360;
    }
    const Result<CoordinateSystem> known = read_coordinate_system(system);
    const bool angles = known && known->across == CoordinateSystem::Across::angle;
    return angles ? std::round(2e6 * std::numbers::pi / known->unit_across) / 1e6 : 0;
}

Status require_placed(const Georeference& place) {
    if (place.empty()) {
        return Error{ErrorCode::invalid_argument, "place is empty: take one from georeference_of"};
    }
    return elev::require_place(place);
}

Status copy_scale_and_place(const Map& from, Tile first, Map& to, Allocator allocator) {
    to.tier_height = from.tier_height;
    to.smooth_scale = from.smooth_scale;
    to.cell_size = from.cell_size;
    to.cell_aspect = from.cell_aspect;
    const Georeference& place = from.georeference;
    const Point2 corner = coordinates_of(place, {1.0 * first.x, 1.0 * first.y});
    to.georeference = {corner.x, corner.y, place.step_x, place.step_y};
    return copy_into(to.georeference.system, place.system, allocator);
}

TileSides sides_of(const Map& map) {
    const double stretch = std::sqrt(map.cell_aspect);
    return {map.cell_size * stretch, map.cell_size / stretch};
}

TileSides sides_at(const Map& map, Point2 middle, Point2 point) {
    const TileSides own = sides_of(map);
    const std::optional<TileSides> there = middle != point ? true_sides_at(map, middle) : std::nullopt;
    return there && are_within(own, *there, 0.01) ? true_sides_at(map, point).value_or(own) : own;
}

void set_sides(Map& map, TileSides sides) {
    if (map.cell_size <= 0 || are_within(sides, sides_of(map), 1e-9)) {
        return;
    }
    const double side = std::sqrt(sides.x * sides.y);
    const double factor = map.cell_size / side;
    map.cell_size = side;
    map.cell_aspect = magnitude(sides.x - sides.y) <= sides.y * 1e-6 ? 1 : sides.x / sides.y;
    map.tier_height = map.level.empty() ? map.tier_height : static_cast<float>(map.tier_height * factor);
    map.smooth_scale = static_cast<float>(map.smooth_scale * factor);
    if (map.sea_level) {
        map.sea_level = static_cast<float>(*map.sea_level * factor);
    }
    for (std::uint16_t& depth : map.water_depth_256ths.cells()) {
        depth = static_cast<std::uint16_t>(smaller<double>(std::round(depth * factor), UINT16_MAX));
    }
}

} // namespace detail

Result<Georeference> georeference_of(const Map& map, Allocator allocator) {
    const Georeference& own = map.georeference;
    ELEVATION_TRY(detail::elev::require_place(own));
    const std::string system = detail::system_of_map(map);
    // With no system to name their unit, coordinates are only of use in that of the heights.
    if (own.empty() ||
        (system.empty() && map.cell_size > 0 && detail::magnitude(detail::metres_in_a_unit(map) - 1) > 1e-6)) {
        const double step = map.cell_size > 0 ? map.cell_size : 1;
        return Georeference{0, 0, step, step};
    }
    Georeference place{own.west, own.south, own.step_x, own.step_y, Buffer<char>{allocator}};
    ELEVATION_TRY(place.system.assign(system));
    return place;
}

} // namespace elevation
