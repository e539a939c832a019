#include "cli/reading_options.hpp"

#include <elevation/io.hpp>

#include "cli/progress.hpp"

namespace elevation::cli {

void add_limit_options(Command& command, Limits& limits) {
    command.value("--max-side", "TILES", "Refuse a map with a longer side [16384]", limits.max_side);
    command.option("--max-memory", "MIB", "Refuse a map that needs more memory [4096]",
                   [&limits](const std::string& text) {
                       std::uint32_t mebibytes = 0;
                       parse(text, mebibytes);
                       limits.max_bytes = std::uint64_t{mebibytes} << 20U;
                   });
}

void add_reading_options(Command& command, ReadOptions& reading) {
    command.choice("--encoding", "How a picture's pixels hold heights [grey]", reading.encoding,
                   {{"grey", PixelEncoding::grey},
                    {"terrain-rgb", PixelEncoding::terrain_rgb},
                    {"terrarium", PixelEncoding::terrarium}});
    add_limit_options(command, reading.limits);
}

void add_map_argument(Command& command, MapArgument& map) {
    command.value("MAP", "", "An .elev file, a Warcraft III map or a heightmap", map.path, Occurs::once);
    add_reading_options(command, map.reading);
}

Map read_map(const MapArgument& map) {
    const Progress progress{"reading"};
    return must(load_map(map.path, map.reading));
}

} // namespace elevation::cli
