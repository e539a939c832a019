#pragma once

#include <elevation/water/simulation.hpp>

namespace elevation {

/// A pipe that pollutes the water at a sample, or the ground if that is dry.
struct Outfall {
    Tile at{};
    std::int32_t milligrams_per_second = 0; ///< 0 to 1,000,000,000.
};

/// Half-lives, each at least 60 seconds, or 0 for never.
struct PollutionRates {
    std::int32_t soak_seconds = 6 * 3600;        ///< From water into the ground. Dry ground takes it all.
    std::int32_t leach_seconds = 3 * 24 * 3600;  ///< From wet ground back into the water.
    std::int32_t decay_seconds = 30 * 24 * 3600; ///< In the ground.

    friend constexpr bool operator==(const PollutionRates&, const PollutionRates&) = default;
};

/// Every milligram that has come or gone.
struct PollutionLedger {
    std::int64_t released = 0;
    std::int64_t decayed = 0;
    std::int64_t left = 0; ///< Over the edges, and down holes and drains.

    /// Always exactly what is in the water and the ground.
    [[nodiscard]] constexpr std::int64_t balance() const { return released - decayed - left; }

    friend constexpr bool operator==(const PollutionLedger&, const PollutionLedger&) = default;
};

namespace detail {

struct PollutionState {
    Layer<std::int32_t> in_water;
    Layer<std::int32_t> in_ground;
    Layer<std::int32_t> rows; ///< Two rows of `in_water` as they were.
    Rect polluted{};          ///< Bounds on the samples that hold any.
    PollutionRates rates{};
    PollutionLedger ledger{};
    std::int64_t steps = 0; ///< The water's, when it was last followed.
};

} // namespace detail

/// Pollution that a simulation's water carries, through its pumps, weirs and culverts too, and leaves in the ground.
///
/// It is whole milligrams, the same on every machine, and a sample's water and ground each hold at most 2³¹ − 1 of
/// them. It takes 8 bytes a sample, and time only within the bounds of what is polluted. Only `create` allocates.
class PollutionSimulation {
public:
    PollutionSimulation() = default;

    /// Clean, and at the water's time.
    [[nodiscard]] static ELEVATION_API Result<PollutionSimulation>
    create(const WaterSimulation& water, const PollutionRates& rates = {}, Allocator allocator = {});

    /// Catches up with the steps that the water has taken since the last call, as if it had flowed all along as it does
    /// now. Every fourth step is often enough, and costs least. Returns bounds on the tiles that may have changed.
    [[nodiscard]] ELEVATION_API Result<Rect> follow(const WaterSimulation& water,
                                                    std::span<const Outfall> outfalls = {});

    /// Milligrams at each sample. The views last as long as this object.
    [[nodiscard]] Samples<const std::int32_t> in_water() const { return {state_.in_water, placement_}; }
    [[nodiscard]] Samples<const std::int32_t> in_ground() const { return {state_.in_ground, placement_}; }

    /// Milligrams in a cubic metre of a sample's water: 0 off the map and on dry ground.
    [[nodiscard]] ELEVATION_API std::int64_t concentration_at(const WaterSimulation& water, Tile sample) const;

    [[nodiscard]] const PollutionLedger& ledger() const { return state_.ledger; }

    [[nodiscard]] ELEVATION_API Result<Buffer<std::byte>> save(Allocator allocator = {}) const;
    [[nodiscard]] static ELEVATION_API Result<PollutionSimulation>
    restore(std::span<const std::byte> saved, const WaterSimulation& water, Allocator allocator = {});

private:
    detail::PollutionState state_;
    Placement placement_ = Placement::corners;
};

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/water/pollution.ipp>
#endif
