#pragma once

// Every question about a coordinate system. libgeotiff and PROJ answer them, or else without_proj.cpp refuses them.

#include <elevation/core/result.hpp>

#include <optional>
#include <span>
#include <string>

namespace elevation::detail {

/// The three tags that hold a GeoTIFF's keys.
struct GeoKeyTags {
    std::span<const std::uint16_t> directory{};
    std::span<const double> numbers{};
    std::string_view text{};
};

struct GeoKeys {
    std::string system{};        ///< Well-known text. Empty if the keys name none.
    bool pixel_is_point = false; ///< The tags place the middle of a pixel, and not its corner.
    bool has_vertical = false;
};

[[nodiscard]] Result<GeoKeys> read_geo_keys(const GeoKeyTags& tags);

struct CoordinateSystem {
    enum class Across : std::uint8_t { unknown, length, angle };

    std::string wkt{}; ///< On one line.
    Across across = Across::unknown;
    double unit_across = 1;          ///< In metres or radians.
    std::optional<double> unit_up{}; ///< In metres.
    std::string unit_up_name{};
    bool counts_depth = false;
};

/// From well-known text of any dialect, a PROJ string, or a code such as EPSG:32633.
[[nodiscard]] Result<CoordinateSystem> read_coordinate_system(const std::string& text);

/// The metres of ground in one unit of each coordinate.
struct GroundScale {
    double x = 1;
    double y = 1;
};

/// At the point (`x`, `y`) of a system whose `across` is known. `x` is the easting or longitude.
[[nodiscard]] Result<GroundScale> measure_ground(const CoordinateSystem& system, double x, double y);

} // namespace elevation::detail
