#pragma once

// The underground as voxels, as a cross-section, and as hardness for erosion.

#include <elevation/underground/volume.hpp>

namespace elevation {

/// A box of voxels, each one column wide.
struct VoxelBox {
    Rect columns{};          ///< Tile (x, y) starts at column (x, y) × `columns_per_tile`. They may be off the map.
    double bottom = 0;       ///< Metres.
    double voxel_height = 1; ///< Metres: 0.001 to 10,000.
    std::int32_t count = 0;  ///< From the bottom up; at least 1.
};

/// Writes each voxel's material: x runs fastest, then y, then z, and `out` has exactly that many. A voxel holds what
/// lies at its middle, or a conduit that reaches into it, so that no thin line is lost. Allocates nothing.
[[nodiscard]] ELEVATION_API Status read_voxels(const Underground& underground, Samples<const float> heights,
                                               const VoxelBox& box, std::span<DigMaterial> out);

/// One upright strip of a cross-section.
struct SectionStrip {
    Point2 at{};
    double distance = 0;     ///< Metres from the start.
    std::uint32_t first = 0; ///< Its part of `CrossSection::intervals`, as in a `Borehole`. None over missing ground.
    std::uint32_t count = 0;
    std::int32_t ground_mm = 0;
    std::int32_t groundwater_mm = -max_borehole_height_mm;
};

struct CrossSection {
    Buffer<SectionStrip> strips{}; ///< Evenly spaced, from one end to the other.
    Buffer<BoreholeInterval> intervals{};

    [[nodiscard]] std::span<const BoreholeInterval> intervals_of(const SectionStrip& strip) const {
        return {intervals.data() + strip.first, strip.count};
    }
};

struct SectionOptions {
    std::optional<double> spacing{};    ///< The most metres between strips. None: half a column, which misses no line.
    Samples<const float> water_table{}; ///< Its depth at each sample, as `Land` has it. Absent: out of reach.
};

inline constexpr std::size_t max_section_strips = 1'000'000;

/// What lies under a polyline on the map.
[[nodiscard]] ELEVATION_API Result<CrossSection>
cross_section(const Underground& underground, Samples<const float> heights, std::span<const Point2> line,
              const SectionOptions& options = {}, Allocator allocator = {});

struct HardnessOptions {
    /// From 0 to 1, which never wears.
    PerMaterial<double> hardness{{0, 0.05, 0.3, 0, 0.2, 0.7, 0.95, 0.1, 1, 1, 1, 1, 1, 1}};
    double depth = 1;       ///< Metres below the ground over which the mean is taken: 0.001 to 10,000.
    Rect area = everywhere; ///< The tiles whose samples are written.
};

/// Writes `ErosionOptions::hardness`: for each height, that of what lies just below it, or 0 where it is missing.
/// Call it again between rounds of erosion, as they lay rock bare. For that the geology needs its `natural_ground`:
/// without it the strata sink with the surface, and the hardness never changes. Allocates nothing.
[[nodiscard]] ELEVATION_API Status find_hardness(const Underground& underground, Samples<const float> heights,
                                                 Samples<float> out, const HardnessOptions& options = {});

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/underground/readings.ipp>
#endif
