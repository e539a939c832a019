#pragma once

// Ground that may be too large for one map: a world, or a survey that comes as several heightmaps.
//
// Several heightmaps are joined by their georeference. They must have one system, cell size and unit of height, and lie
// on one grid, but may share their edges, overlap or leave gaps. Where they overlap, the first that has a height gives
// it. Tile (0, 0) is at the south-west of them all. One file at a time is in memory.

#include <elevation/formats/read_options.hpp>
#include <elevation/formats/reshape.hpp>
#include <elevation/io/world_file.hpp>

namespace elevation {

/// The ground around a place, in square tiles whatever the shape of the file's cells.
struct Surroundings {
    Point2 centre{};   ///< Longitude and latitude, in degrees of WGS 84.
    double width = 0;  ///< Metres from west to east. From south to north too, unless `resample` is oblong.
    bool wgs84 = true; ///< If not, `centre` is in the map's own coordinates, with the easting first.
};

struct PartOptions {
    Rect area = everywhere;               ///< It is clipped to the ground that there is.
    std::optional<Surroundings> around{}; ///< In place of `area`.
    std::optional<std::int32_t> map{};    ///< Which of a world's maps. Absent: its first.
    bool ground_only = false;             ///< Leaves out sites, chunks and paint, and so warns of none that is lost.
};

struct MapPart {
    Map map{};
    MapExtent extent{}; ///< What it covers, in the tiles of the files.
};

/// Loads part of any one file that `load_map` reads, of a world, or of several heightmaps.
///
/// `fill_gaps`, `square_cells` and `resample` apply to the part, of any kind of map, and `limits` to it and to each
/// file. It is cut as by `crop_map` and `resample_map`, but keeps its paint. Except for an `area` of a world, which has
/// one scale, cells that have their true size are measured again at the part's own middle.
[[nodiscard]] ELEVATION_IO_API Result<MapPart> load_part(std::span<const std::string_view> paths,
                                                         const PartOptions& part, const ReadOptions& options = {},
                                                         Allocator allocator = {});

struct JoinOptions {
    std::int32_t map = 0; ///< Which of the file's maps they become; 0..1023.
    Tile origin{};        ///< Where their tile (0, 0) lies in the world.
    bool horizon = false; ///< Stores coarse pages too, as `World::store_horizon` does.
};

/// Makes a world file of heightmaps, with their georeference. It appears only once it is whole, and replaces no file.
/// A gap between them has no pages. `fill_gaps` applies to each file, and `square_cells` and `resample` to them all.
[[nodiscard]] ELEVATION_IO_API Status join_into_world(std::string_view path,
                                                      std::span<const std::string_view> heightmaps,
                                                      const JoinOptions& join = {}, const ReadOptions& options = {},
                                                      Allocator allocator = {});

} // namespace elevation
