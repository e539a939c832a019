#pragma once

// A map's ground as the heightmap that an engine's own terrain imports.

#include <elevation/core/frame.hpp>
#include <elevation/core/map.hpp>
#include <elevation/formats/read_options.hpp>

namespace elevation {

// The numbers of these enumerators never change.
enum class TerrainImporter : std::uint8_t {
    unity = 0,     ///< Import Raw. A square of 2ⁿ + 1 samples, from 33 to 4,097.
    unreal = 1,    ///< A Landscape from a file. Whole components, up to 32 a side, and so up to 16,321 samples.
    terrain3d = 2, ///< Godot's add-on. Up to 16,384 samples a side, on square cells of 0.25 to 100 m.
};

struct FitTerrainOptions {
    std::optional<HeightRange> range{}; ///< The metres that 0 and 65535 stand for. Absent: the lowest and the highest.
    bool fill_gaps = false;             ///< Fills holes and missing heights, which are otherwise an error.
    Limits limits{};
};

/// The samples to write, and the numbers to type into the importer. Those are in the engine's own axes and units.
struct FittedTerrain {
    CornerLayer<float> heights{}; ///< In metres, the south row first. For `encode_png16` and `encode_exr`.
    HeightRange range{};          ///< For `encode_r16` and `encode_png16`. Also Terrain3D's R16 Range.
    bool north_first = false;     ///< The order in which the importer reads the rows of an R16.

    /// Unity's Terrain Size, or Unreal's Scale. For Terrain3D, x and z are its Vertex Spacing, and y is 1.
    Vector3 scale{};
    /// Unity's Position of the terrain, the Location in Unreal's import panel, or Terrain3D's Import Position.
    Point3 position{};
    /// Where the map's south-west corner then lies at a height of 0: the `origin` of the engine's `Frame`.
    Point3 origin{};

    std::int32_t section_quads = 0;      ///< Unreal's Section Size.
    std::int32_t component_sections = 0; ///< Its Sections Per Component: 1 for 1 × 1, or 2 for 2 × 2.
    std::int32_t region_size = 0;        ///< The least Region Size of Terrain3D, from 256, that has room for it.

    /// `heights` in the importer's order, for `encode_r16`.
    [[nodiscard]] CornerGrid<const float> r16_rows() const {
        return north_first ? heights.grid().flipped() : heights.grid();
    }
};

/// Fits the ground, levels included, to an importer, with north where the engine's `Frame` has it. A size that the
/// importer takes is kept. Any other is resampled up to the next that it takes, or down to its largest, and the ground
/// keeps its true width and length: for Terrain3D to within half a cell. A tile of a map with no `cell_size` is a metre
/// wide. A heightmap has no walls, so a cliff becomes a slope one tile wide.
[[nodiscard]] ELEVATION_API Result<FittedTerrain>
fit_terrain(const Map& map, TerrainImporter importer, const FitTerrainOptions& options = {}, Allocator allocator = {});

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/terrains/fitted_terrain.ipp>
#endif
