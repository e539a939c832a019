#pragma once

#include <elevation/detail/formats/height_scale.hpp>
#include <elevation/formats/fitted_terrain.hpp>
#include <elevation/formats/gaps.hpp>
#include <elevation/formats/resample.hpp>
#include <elevation/surface/height.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA {
namespace terrains {

/// The ground's width and length in metres.
struct Extent {
    double east = 0;
    double north = 0;
};

inline Size unity_quads(Size tiles) {
    std::int32_t side = 32;
    while (side < larger(tiles.width, tiles.height) && side < 4096) {
        side *= 2;
    }
    return {side, side};
}

/// Also settles the sections.
inline Size unreal_quads(Size tiles, FittedTerrain& terrain) {
    constexpr std::int32_t most_components = 32;
    const std::int32_t longest = larger(tiles.width, tiles.height);
    // In the order in which the importer looks for an exact fit.
    for (terrain.section_quads = 255; terrain.section_quads >= 7; terrain.section_quads /= 2) {
        for (terrain.component_sections = 1; terrain.component_sections <= 2; ++terrain.component_sections) {
            const std::int32_t side = terrain.section_quads * terrain.component_sections;
            if (tiles.width % side == 0 && tiles.height % side == 0 && longest <= most_components * side) {
                return tiles;
            }
        }
    }
    std::int32_t side = 63;
    for (const std::int32_t next : {2 * 63, 2 * 127, 2 * 255}) {
        side = longest > most_components * side ? next : side;
    }
    const auto whole = [side](std::int32_t quads) { return smaller((quads - 1) / side + 1, most_components) * side; };
    return unreal_quads({whole(tiles.width), whole(tiles.height)}, terrain);
}

/// Also settles the spacing and the regions, 16 of which lie on each side of the origin.
inline Result<Size> terrain3d_quads(Size tiles, Extent extent, FittedTerrain& terrain) {
    constexpr double most_quads = 16383;
    const double longest = larger(extent.east, extent.north);
    if (longest > 100 * most_quads) {
        return Error{ErrorCode::invalid_argument, "the map is ", longest, " m long, and Terrain3D takes 1,638 km"};
    }
    const double finest = smaller(extent.east / tiles.width, extent.north / tiles.height);
    const double spacing = clamped(larger(finest, longest / most_quads), 0.25, 100.0);
    const auto across = [spacing](double metres) {
        return larger(static_cast<std::int32_t>(std::lround(metres / spacing)), 1);
    };
    const Size quads{across(extent.east), across(extent.north)};
    terrain.scale = {spacing, 1, spacing};
    terrain.region_size = 256;
    while (16 * terrain.region_size <= larger(quads.width, quads.height)) {
        terrain.region_size *= 2;
    }
    return quads;
}

/// A corner is missing if all the tiles that meet at it are holes.
inline Result<CornerLayer<float>> corner_metres(const Map& map, double cell_size, Allocator allocator) {
    CornerLayer<float> ground;
    ELEVATION_TRY(assign(ground, CornerLayer<float>::create(map.size.corners(), missing_height, allocator)));
    const Surface surface = map.surface();
    const bool is_plain = map.level.empty() && map.holes.empty() && !map.smooth.empty();
    // A float holds the scale only nearly, and heights that are metres already must keep their bits.
    const double scaled = map.smooth_scale * cell_size;
    const double unit = magnitude(scaled - 1) < 1e-6 ? 1 : scaled;
    for (std::int32_t y = 0; y <= map.size.height; ++y) {
        for (std::int32_t x = 0; x <= map.size.width; ++x) {
            if (is_plain) {
                const float height = map.smooth[{x, y}];
                ground[{x, y}] = is_missing(height) ? missing_height : to_height(height * unit);
            } else if (const Height height = height_at(surface, {static_cast<double>(x), static_cast<double>(y)})) {
                ground[{x, y}] = to_height(height.z * cell_size);
            }
        }
    }
    return ground;
}

inline Status require_no_gaps(CornerGrid<const float> ground) {
    for (std::int32_t y = 0; y < ground.height(); ++y) {
        for (std::int32_t x = 0; x < ground.width(); ++x) {
            if (is_missing(ground[{x, y}])) {
                return Error{ErrorCode::invalid_argument, "the height at ", Tile{x, y},
                             " is missing, which the importer cannot express: set the option fill_gaps"};
            }
        }
    }
    return {};
}

/// Each importer's rule for a sample's place, solved for its settings.
inline void place(FittedTerrain& terrain, TerrainImporter importer, Size quads, Extent extent) {
    const double step = (terrain.range.high - terrain.range.low) / UINT16_MAX;
    terrain.north_first = importer != TerrainImporter::unity;
    if (importer == TerrainImporter::unity) { // It divides a sample by 65536.
        terrain.scale = {extent.east, step * 65536, extent.north};
        terrain.position = {0, terrain.range.low, 0};
    } else if (importer == TerrainImporter::unreal) { // In centimetres, from the middle, with 128 steps to a unit.
        const Size middle{quads.width / 2, quads.height / 2};
        terrain.scale = Vector3{extent.east / quads.width, extent.north / quads.height, step * 128} * 100;
        terrain.position = {middle.width * terrain.scale.x, (middle.height - quads.height) * terrain.scale.y,
                            100 * (terrain.range.low + step * 32768)};
    } else { // Some versions move any other position to a region's corner.
        terrain.origin = {0, 0, quads.height * terrain.scale.z};
    }
}

} // namespace terrains
} // namespace detail::inline ELEVATION_ISA

ELEVATION_API Result<FittedTerrain> fit_terrain(const Map& map, TerrainImporter importer,
                                                const FitTerrainOptions& options, Allocator allocator) {
    namespace terrains = detail::terrains;
    ELEVATION_TRY(detail::require_in_range("importer", static_cast<std::int64_t>(importer), 0, 2));
    ELEVATION_TRY(validate(map.surface()));
    ELEVATION_TRY(detail::require_between("cell_size", map.cell_size, 0, 1e8));
    ELEVATION_TRY(detail::require_between("cell_aspect", map.cell_aspect, 1e-6, 1e6));
    const double cell_size = map.cell_size > 0 ? map.cell_size : 1;
    const double stretch = std::sqrt(map.cell_aspect);
    const terrains::Extent extent{map.size.width * cell_size * stretch, map.size.height * cell_size / stretch};

    FittedTerrain terrain;
    Size quads;
    if (importer == TerrainImporter::terrain3d) {
        ELEVATION_TRY(assign(quads, terrains::terrain3d_quads(map.size, extent, terrain)));
    } else {
        quads = importer == TerrainImporter::unity ? terrains::unity_quads(map.size)
                                                   : terrains::unreal_quads(map.size, terrain);
    }
    const std::uint64_t samples = std::uint64_t{map.size.corners().area()} * 2 + quads.corners().area();
    ELEVATION_TRY(detail::admit_bytes(options.limits, samples * sizeof(float)));

    ELEVATION_TRY(assign(terrain.heights, terrains::corner_metres(map, cell_size, allocator)));
    if (options.fill_gaps) {
        ELEVATION_TRY(fill_gaps(terrain.heights, allocator));
    }
    ELEVATION_TRY(terrains::require_no_gaps(terrain.heights));
    if (quads != map.size) {
        ELEVATION_TRY(assign(terrain.heights, resample(terrain.heights, quads.corners(), allocator)));
    }
    terrain.range = options.range ? *options.range : detail::extent_of(terrain.heights.grid());
    ELEVATION_TRY(detail::require_within(Samples<const float>{terrain.heights}.cells(), terrain.range));
    if (terrain.range.high == terrain.range.low) { // No importer takes a scale of 0.
        terrain.range.high += 1;
    }
    terrains::place(terrain, importer, quads, extent);
    return terrain;
}

} // namespace elevation
