#pragma once

#include <elevation/core/geometry.hpp>
#include <elevation/core/samples.hpp>
#include <elevation/detail/underground/state.hpp>
#include <elevation/underground/borehole.hpp>

namespace elevation {

/// A bed of soil or rock, which follows the natural ground.
struct Stratum {
    DigMaterial material = DigMaterial::clay; ///< Any earth.
    double thickness = 0;                     ///< Metres: 0 to 10,000.
    Samples<const float> thicknesses{};       ///< At each sample. Where it is missing or absent, `thickness` stands in.
};

inline constexpr std::array<Stratum, 3> usual_strata{
    {{DigMaterial::topsoil, 0.5}, {DigMaterial::clay, 3.5}, {DigMaterial::soft_rock, 8}}};

/// What lies below before any digging. Its grids have the size of the heights, and are copied, at 4 bytes a sample.
struct Geology {
    std::span<const Stratum> strata = usual_strata; ///< From the top down; at most `max_strata`.
    DigMaterial bedrock = DigMaterial::hard_rock;   ///< Below them all.

    /// The ground that the strata hang from. Absent: the heights, as they were before a dig first graded them. Give it
    /// if brushes or erosion will change the heights, or else the strata move with the surface there.
    Samples<const float> natural_ground{};

    /// The width of a column in metres, above 0. It is rounded so that 1 to `max_columns_per_tile` span a tile.
    double column_size = 1;
};

inline constexpr std::int32_t max_columns_per_tile = 64;

/// What lies below a heightmap: soil and rock, fill, utility lines and tunnels. The map is divided into square columns,
/// finer than its tiles, and only what differs from the geology is stored.
///
/// It holds no view of the heights, so each call takes them: metres, of the size and placement that it was made for.
/// A column's ground is that of the drawn triangles at its middle. `apply_dig` changes the volume.
class Underground {
public:
    Underground() = default;
    Underground(const Underground&) = delete;
    Underground& operator=(const Underground&) = delete;
    Underground(Underground&& other) noexcept { *this = std::move(other); }
    ~Underground() = default;

    Underground& operator=(Underground&& other) noexcept {
        state_ = std::exchange(other.state_, {});
        return *this;
    }

    /// `cell_size` is the width of a tile in metres. Unless the geology has grids, it allocates nothing.
    [[nodiscard]] ELEVATION_API static Result<Underground>
    create(Samples<const float> heights, double cell_size, const Geology& geology = {}, Allocator allocator = {});

    /// The column under a point, in tiles. `water_table` is its depth at each sample, as `Land` has it; absent, it is
    /// out of reach. The log is empty off the map, where a height is missing, and if the heights do not fit.
    /// Allocates nothing.
    [[nodiscard]] ELEVATION_API Borehole borehole(Samples<const float> heights, Point2 at,
                                                  Samples<const float> water_table = {}) const;

    [[nodiscard]] Size size() const { return state_.samples; } ///< In samples.
    [[nodiscard]] Placement placement() const { return state_.placement; }
    [[nodiscard]] double cell_size() const { return state_.cell_size; }
    [[nodiscard]] std::int32_t columns_per_tile() const { return state_.columns_per_tile; }
    [[nodiscard]] double column_size() const { return state_.cell_size / state_.columns_per_tile; } ///< Metres.

    /// Of all that has been dug: 0 if nothing has. It takes no time, and is the same on every machine.
    [[nodiscard]] std::uint64_t hash() const { return state_.blocks.hash(); }

    /// The memory that it holds.
    [[nodiscard]] std::size_t bytes_used() const {
        return state_.blocks.bytes_used() + state_.grids.capacity() * sizeof(std::int32_t);
    }

    /// The library's own.
    [[nodiscard]] detail::UndergroundState& internal() { return state_; }
    [[nodiscard]] const detail::UndergroundState& internal() const { return state_; }

private:
    detail::UndergroundState state_;
};

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/underground/volume.ipp>
#endif
