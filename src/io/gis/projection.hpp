#pragma once

// What writers ask of a coordinate system, given as text. PROJ and libgeotiff answer, or else without_proj.cpp refuses.

#include <elevation/core/geometry.hpp>
#include <elevation/core/result.hpp>

#include <span>
#include <string>
#include <vector>

namespace elevation::detail {

/// Whether the same coordinates and heights mean the same in both.
[[nodiscard]] bool is_same_system(const std::string& one, const std::string& other);

enum class Toward : std::uint8_t { wgs84, system };

/// Between a system's coordinates, with the easting first, and longitude and latitude in degrees.
[[nodiscard]] Status project(const std::string& system, Toward toward, std::span<Point2> points);

/// For a `.prj` file, beside heights in metres.
[[nodiscard]] Result<std::string> prj_text_of(const std::string& system);

/// The tags that hold a GeoTIFF's keys.
struct WrittenKeys {
    std::vector<std::uint16_t> directory{};
    std::string text{};
    bool has_vertical = false;
};

/// For heights in metres.
[[nodiscard]] Result<WrittenKeys> geo_keys_of(const std::string& system, bool pixel_is_point);

} // namespace elevation::detail
