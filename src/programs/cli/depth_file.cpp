#include "cli/depth_file.hpp"

#include <elevation/formats/asc.hpp>
#include <elevation/io.hpp>

#include "cli/files.hpp"

#include <fmt/format.h>

namespace elevation::cli {

Depths read_depths(const std::string& path, const Map& map) {
    ReadOptions reading;
    reading.cell_unit = CellUnit::metres;
    reading.limits.max_side = max_side;
    Result<Heightmap> grid = decode_asc(must(read_file(path)), reading);
    if (!grid) {
        throw std::runtime_error{grid.error().within(path).message()};
    }
    const Size size = grid->heights.size();
    if (size != map.size && size != map.size.corners()) {
        throw std::runtime_error{fmt::format(
            "{}: it has {} x {} depths, and the map has {} x {} corners and {} x {} tiles", path, size.width,
            size.height, map.size.width + 1, map.size.height + 1, map.size.width, map.size.height)};
    }
    return {must(Layer<float>::copy_of(Samples<const float>{grid->heights}.cells())),
            size == map.size ? Placement::tile_centres : Placement::corners};
}

} // namespace elevation::cli
