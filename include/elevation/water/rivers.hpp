#pragma once

#include <elevation/water/simulation.hpp>

namespace elevation {

/// A place in the middle of a river's current.
struct RiverStation {
    Point2 at{};         ///< In tiles.
    float surface = 0;   ///< In metres.
    float width = 0;     ///< Metres from bank to bank, and at least one cell.
    float discharge = 0; ///< Cubic metres a second.
};

/// From a source to the sea, the map's edge, another river, or where its water stops.
struct River {
    std::size_t first = 0; ///< In `Rivers::stations`.
    std::size_t count = 0;
    std::optional<std::size_t> joins{}; ///< The earlier river that its last station lies on.
};

struct Rivers {
    Buffer<River> rivers{};
    Buffer<RiverStation> stations{};

    /// Downstream, about a cell apart.
    [[nodiscard]] std::span<const RiverStation> stations_of(const River& river) const {
        return {stations.data() + river.first, river.count};
    }
};

struct RiverOptions {
    double least_discharge = 1;      ///< Cubic metres a second, above 0.
    double least_depth = 0.02;       ///< Metres. Thinner water is the bank.
    std::int32_t least_stations = 6; ///< From 2.
};

/// The rivers that flow at this moment, the strongest first. One runs on through a lake, with the lake's width. Where
/// it splits, only the main arm is traced. It borrows 16 bytes a sample.
[[nodiscard]] ELEVATION_API Result<Rivers> trace_rivers(const WaterSimulation& water, Workspace& workspace,
                                                        const RiverOptions& options = {});

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/water/rivers.ipp>
#endif
