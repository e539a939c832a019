#pragma once

#include <elevation/core/coordinates.hpp>
#include <elevation/detail/base/std_api.hpp>

namespace elevation {

/// The numbers never change.
enum class WaterworkKind : std::uint8_t {
    spring = 0,  ///< Adds its rate. A wide one is a local shower.
    inflow = 1,  ///< A river from beyond the map: a spring on the edge, which closes the edge behind it.
    drain = 2,   ///< Takes away up to its rate, of the water above its level.
    pump = 3,    ///< Moves up to its rate to `to`, of the water above its level, however high `to` is.
    weir = 4,    ///< Lets the water above its level spill between `at` and `to`, over a crest of its width.
    culvert = 5, ///< A pipe of its width and height between `at` and `to`, with its floor at its level.
};

/// Something that adds, takes or moves water. Places are the column and row of a sample. A dam or a dyke is not one
/// of these, but ground; a weir or a culvert leads through it, and may be narrower than a cell.
struct Waterwork {
    WaterworkKind kind = WaterworkKind::spring;
    Tile at{};
    Size size{1, 1}; ///< The samples from `at` that share the rate of a spring, an inflow or a drain. Else 1 × 1.
    Tile to{};       ///< The other end of a pump, a weir or a culvert.
    std::int32_t litres_per_second = 0;     ///< The rate: 0 to 100,000,000.
    std::optional<std::int32_t> level_mm{}; ///< Absent: the ground's.
    std::int32_t width_mm = 1000;           ///< 0, which shuts it, to 1,000,000.
    std::int32_t height_mm = 1000;          ///< Likewise.
    bool one_way = false;                   ///< A weir or a culvert has a flap, and passes water only toward `to`.

    friend constexpr bool operator==(const Waterwork&, const Waterwork&) = default;
};

/// Names a waterwork until it is removed, across saving too. `WaterworkId{}` names none.
enum class WaterworkId : std::uint64_t {};

/// The most that one simulation holds.
inline constexpr std::size_t max_waterworks = 65536;

} // namespace elevation
