#pragma once

// Commands that read part of a map, of a world, or of several heightmaps.

#include "cli/files.hpp"

namespace elevation::cli {

/// As `add_map_argument`, for any number of files, and with `--area`, `--around` and their like.
void add_part_arguments(Command& command, MapArgument& map, const std::string& name = "MAP",
                        Occurs occurs = Occurs::once_or_more);

/// The positional argument alone.
void add_map_paths(Command& command, MapArgument& map, const std::string& name, Occurs occurs);

[[nodiscard]] std::vector<std::string_view> paths_of(const MapArgument& map);

/// Whether it takes `read_part`: there is more than one plain file, or less than all of it.
[[nodiscard]] bool is_part(const MapArgument& map);

/// Gives its warnings on standard error.
[[nodiscard]] MapPart read_part(const MapArgument& map);

/// What `--area` and `--resample` make of a map that came from no one file.
[[nodiscard]] Map part_of(Map whole, const MapArgument& map);

/// A mesh of an area stays where it is in the map, and meets that of the next area with no seam.
struct MapToMesh {
    Map map{};
    Rect area = everywhere;
    Point2 origin{}; ///< Where `map` lies in the whole.
};

[[nodiscard]] MapToMesh read_map_to_mesh(const MapArgument& map);

} // namespace elevation::cli
