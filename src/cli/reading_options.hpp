#pragma once

#include <elevation/core/map.hpp>
#include <elevation/formats/read_options.hpp>

#include "cli/command.hpp"

namespace elevation::cli {

/// A map named on the command line, and how to read it.
struct MapArgument {
    std::string path{};
    ReadOptions reading{};
};

/// The options that settle how a file is read.
void add_reading_options(Command& command, ReadOptions& reading);

/// `--max-side` and `--max-memory`.
void add_limit_options(Command& command, Limits& limits);

/// The positional MAP, with the reading options. Call it before adding other positional arguments.
void add_map_argument(Command& command, MapArgument& map);

[[nodiscard]] Map read_map(const MapArgument& map);

} // namespace elevation::cli
