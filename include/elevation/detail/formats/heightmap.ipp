#pragma once

#include <elevation/core/validate.hpp>
#include <elevation/detail/formats/height_scale.hpp>
#include <elevation/formats/gaps.hpp>
#include <elevation/formats/heightmap.hpp>
#include <elevation/formats/resample.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA {
namespace heightmap_steps {

inline constexpr double metres_in_a_foot = 0.3048;

/// From a micrometre to beyond the Earth's girth, so that the scale, its reciprocal, is a sound float.
inline Status require_cell_size(const char* name, double metres) { return require_between(name, metres, 1e-6, 1e8); }

/// Degrees are likely where the grid fits on the globe, away from a local (0, 0), with cells finer than anyone surveys
/// in metres.
inline Result<CellUnit> infer_unit(const Georeference& at, Size size) {
    const double west = at.west - at.step_x / 2;
    const double south = at.south - at.step_y / 2;
    const double east = west + at.step_x * size.width;
    const double north = south + at.step_y * size.height;
    const bool fits_globe =
        west + at.step_x >= -180 && east - at.step_x <= 360 && south + at.step_y >= -90 && north - at.step_y <= 90;
    const auto is_zero = [&at](double coordinate) { return magnitude(coordinate) < at.step_x * 1e-6; };
    const bool local = (is_zero(west) && (is_zero(south) || is_zero(north))) || (is_zero(at.west) && is_zero(at.south));
    if (!fits_globe || local || at.step_x <= 0) {
        return CellUnit::metres;
    }
    const bool girdles_globe = magnitude(east - west - 360) <= at.step_x * 1.000001;
    if (at.step_x < 0.01 || girdles_globe) {
        return CellUnit::degrees;
    }
    if (at.step_x >= 0.5) {
        return CellUnit::metres;
    }
    return Error{ErrorCode::ambiguous,
                 "a cellsize of ",
                 at.step_x,
                 " at (",
                 west,
                 ", ",
                 south,
                 ") may be degrees or metres: set the option cell_unit"};
}

inline void mark_missing(std::span<float> heights, double no_data) {
    const float marker = to_height(no_data);
    if (is_missing(marker)) {
        return;
    }
    for (float& height : heights) {
        if (!is_missing(height) && height == marker) {
            height = missing_height;
        }
    }
}

inline Status stretch(Heightmap& heightmap, HeightRange to) {
    ELEVATION_TRY(require_height_range(to));
    const HeightRange from = heightmap.full_range ? *heightmap.full_range : extent_of(heightmap.heights.grid());
    for (float& height : heightmap.heights.cells()) {
        if (!is_missing(height)) {
            height = to_height(to.low + (to.high - to.low) * share_of(from, height));
        }
    }
    heightmap.full_range = to;
    heightmap.height_unit = 1;
    return {};
}

inline Status resize(Heightmap& heightmap, std::int64_t width, std::int64_t height, const Limits& limits,
                     Allocator allocator) {
    ELEVATION_TRY(admit_samples(limits, width, height));
    const Size from = heightmap.heights.size();
    const Size to{static_cast<std::int32_t>(width), static_cast<std::int32_t>(height)};
    if (to == from) {
        return {};
    }
    ELEVATION_TRY(admit_bytes(limits, (std::uint64_t{from.area()} + to.area()) * sizeof(float)));
    ELEVATION_TRY(assign(heightmap.heights, resample(heightmap.heights, to, allocator)));
    const double wider = (from.width - 1.0) / (to.width - 1.0);
    const double taller = (from.height - 1.0) / (to.height - 1.0);
    heightmap.cell_size_x *= wider;
    heightmap.cell_size_y *= taller;
    heightmap.georeference.step_x *= wider;
    heightmap.georeference.step_y *= taller;
    return {};
}

inline Status square_cells(Heightmap& heightmap, const Limits& limits, Allocator allocator) {
    const double side = smaller(heightmap.cell_size_x, heightmap.cell_size_y);
    if (side == larger(heightmap.cell_size_x, heightmap.cell_size_y)) {
        return {};
    }
    const Size from = heightmap.heights.size();
    return resize(heightmap, std::llround((from.width - 1) * (heightmap.cell_size_x / side)) + 1,
                  std::llround((from.height - 1) * (heightmap.cell_size_y / side)) + 1, limits, allocator);
}

/// The simulation cannot read heights, so it must be told where there are none.
inline Status block_gaps(CornerGrid<const float> heights, Map& map, Allocator allocator) {
    for (std::int32_t y = 0; y < map.size.height; ++y) {
        const float* const south = heights.row(y);
        const float* const north = heights.row(y + 1);
        for (std::int32_t x = 0; x < map.size.width; ++x) {
            if (all_finite(south[x], south[x + 1], north[x], north[x + 1])) {
                continue;
            }
            if (map.blocked.empty()) {
                ELEVATION_TRY(assign(map.blocked, Layer<std::uint8_t>::create(map.size, 0, allocator)));
            }
            map.blocked[{x, y}] = blocked_by::hole;
        }
    }
    return {};
}

} // namespace heightmap_steps
} // namespace detail::inline ELEVATION_ISA

namespace detail {

ELEVATION_API Status admit_samples(const Limits& limits, std::int64_t width, std::int64_t height,
                                   std::uint32_t bytes_per_sample) {
    if (width < 1 || height < 1) {
        return Error{ErrorCode::corrupt, "a heightmap of ", width, " x ", height, " has no samples"};
    }
    return admit(limits, larger<std::int64_t>(width - 1, 1), larger<std::int64_t>(height - 1, 1), bytes_per_sample);
}

ELEVATION_API Status set_cell_size(Heightmap& heightmap, double step_x, double step_y, CellUnit unit, double latitude) {
    heightmap.height_unit = unit == CellUnit::feet ? heightmap_steps::metres_in_a_foot : 1;
    double metres_x = heightmap.height_unit;
    double metres_y = heightmap.height_unit;
    if (unit == CellUnit::degrees) {
        if (is_missing(latitude) || magnitude(latitude) >= 90) {
            return Error{ErrorCode::corrupt, "its middle lies at latitude ", latitude,
                         ", so its cells cannot be degrees: set the option cell_unit"};
        }
        constexpr double radians = 0.017453292519943295;
        constexpr double equator_radius = 6378137;
        constexpr double eccentricity_squared = 0.00669437999014;
        const double sine = std::sin(latitude * radians);
        const double flattening = 1 - eccentricity_squared * sine * sine;
        const double degree = radians * equator_radius / std::sqrt(flattening);
        metres_x = degree * std::cos(latitude * radians);
        metres_y = degree * (1 - eccentricity_squared) / flattening;
    }
    for (const double metres : {step_x * metres_x, step_y * metres_y}) {
        if (!heightmap_steps::require_cell_size("", metres)) {
            return Error{ErrorCode::corrupt, "its cell size of ", metres, " m is impossible: set the option cell_size"};
        }
    }
    heightmap.cell_size_x = step_x * metres_x;
    heightmap.cell_size_y = step_y * metres_y;
    return {};
}

ELEVATION_API Status set_cell_size(Heightmap& heightmap, Size samples, CellUnit unit) {
    const Georeference& at = heightmap.georeference;
    if (unit == CellUnit::automatic) {
        ELEVATION_TRY(assign(unit, heightmap_steps::infer_unit(at, samples)));
    }
    return set_cell_size(heightmap, at.step_x, at.step_y, unit, at.south + at.step_y * (samples.height - 1) / 2);
}

ELEVATION_API void hand_over_place(Heightmap& heightmap, Map& map) {
    const double across = heightmap.cell_size_x;
    const double along = heightmap.cell_size_y;
    map.cell_size = across == along ? across : std::sqrt(across * along);
    // Rounding alone makes no cell oblong.
    map.cell_aspect = magnitude(across - along) <= along * 1e-6 ? 1 : across / along;
    // The option cell_size lets a file through whose own figures are nonsense.
    Georeference place = std::move(heightmap.georeference);
    const bool sound = all_finite(place.west, place.south, place.step_x, place.step_y);
    map.georeference = sound && place.step_x > 0 && place.step_y > 0 ? std::move(place) : Georeference{};
    heightmap.georeference = {};
}

ELEVATION_API Result<Heightmap> finish_heightmap(Heightmap heightmap, const ReadOptions& options, Allocator allocator) {
    if (options.no_data) {
        heightmap_steps::mark_missing(heightmap.heights.cells(), *options.no_data);
    }
    if (is_missing(options.cell_size) || options.cell_size != 0) {
        ELEVATION_TRY(heightmap_steps::require_cell_size("cell_size", options.cell_size));
        if (options.cell_unit == CellUnit::feet) {
            heightmap.height_unit = heightmap_steps::metres_in_a_foot;
        }
        heightmap.cell_size_x = options.cell_size;
        heightmap.cell_size_y = options.cell_size;
    }
    if (options.range) {
        ELEVATION_TRY(heightmap_steps::stretch(heightmap, *options.range));
    }
    if (options.fill_gaps) {
        ELEVATION_TRY(admit_bytes(options.limits, std::uint64_t{heightmap.heights.size().area()} * 2 * sizeof(float)));
        ELEVATION_TRY(fill_gaps(heightmap.heights, allocator));
    }
    if (options.square_cells) {
        ELEVATION_TRY(heightmap_steps::square_cells(heightmap, options.limits, allocator));
    }
    if (const Size size = options.resample; size != Size{}) {
        if (size.width < 2 || size.height < 2) {
            return Error{ErrorCode::invalid_argument, "resample is ", size, ", and must be at least 2 x 2"};
        }
        ELEVATION_TRY(heightmap_steps::resize(heightmap, size.width, size.height, options.limits, allocator));
    }
    return heightmap;
}

} // namespace detail

ELEVATION_API Result<Map> to_map(Heightmap&& heightmap, Allocator allocator) {
    const Size samples = heightmap.heights.size();
    if (samples.width < 2 || samples.height < 2) {
        return Error{ErrorCode::invalid_argument, "a heightmap of ", samples,
                     " samples has no tiles: it takes 2 x 2 corners to make one"};
    }
    Map map;
    map.size = {samples.width - 1, samples.height - 1};
    const double across = heightmap.cell_size_x;
    const double along = heightmap.cell_size_y;
    if (!detail::all_finite(across, along) || across != 0 || along != 0) {
        ELEVATION_TRY(detail::require_positive("cell_size_x", across));
        ELEVATION_TRY(detail::require_positive("cell_size_y", along));
        const double side = across == along ? across : std::sqrt(across * along);
        ELEVATION_TRY(detail::heightmap_steps::require_cell_size("the cell size", side));
        ELEVATION_TRY(detail::require_between("height_unit", heightmap.height_unit, 1e-6, 1e6));
        map.smooth_scale = static_cast<float>(heightmap.height_unit / side);
    }
    ELEVATION_TRY(detail::heightmap_steps::block_gaps(heightmap.heights, map, allocator));
    map.smooth = std::move(heightmap.heights);
    detail::hand_over_place(heightmap, map);
    return map;
}

} // namespace elevation
