#pragma once

// The files that a command line names: how a map is read, and what an output may be called.

#include <elevation/core/map.hpp>
#include <elevation/io/map_parts.hpp>

#include "cli/command.hpp"

#include <filesystem>

namespace elevation::cli {

/// A map named on the command line, and how to read it.
struct MapArgument {
    std::string path{};
    ReadOptions reading{};

    // For the commands of map_part.hpp.
    bool takes_parts = false;
    std::vector<std::string> neighbours{}; ///< The heightmaps to join to `path`.
    PartOptions part{};
    std::optional<double> width{};
};

inline constexpr const char* reading_heading = "READING THE MAP";

/// One line on standard error, or nothing if `advice` is empty.
void warn(std::string_view advice);

/// A line for each, after `path` unless that is empty.
void warn_of(std::span<const Error> warnings, const std::string& path);

/// The options that settle how a file is read, under that heading.
void add_reading_options(Command& command, ReadOptions& reading);

void add_range_option(Command& command, const std::string& name, const std::string& help,
                      std::optional<HeightRange>& range);

/// `--max-side` and `--max-memory`.
void add_limit_options(Command& command, Limits& limits);

/// The positional MAP, with the reading options. Call it before adding other positional arguments.
void add_map_argument(Command& command, MapArgument& map);

/// The message, with each field of `ReadOptions` that it names spelled as its flag.
[[nodiscard]] std::string with_flags(const Error& error);

template <class T>
T must_with_flags(Result<T> result) {
    if (!result) {
        throw std::runtime_error{with_flags(result.error())};
    }
    return *std::move(result);
}

/// From UTF-8.
[[nodiscard]] inline std::filesystem::path path_of(const std::string& name) {
    return std::u8string{name.begin(), name.end()};
}

/// In any case. `extensions` are in lower case.
[[nodiscard]] bool has_extension(std::string path, std::initializer_list<std::string_view> extensions);

inline constexpr std::string_view colours_advice =
    "The picture's colours were read as brightness. If they encode heights, use --encoding.";

/// Empty unless `map` came from an SRTM tile whose name does not place it.
[[nodiscard]] std::string tile_name_advice(const MapArgument& source, const Map& map);

/// For a command that measures no ground. Gives the advice above on standard error where it applies.
[[nodiscard]] Map read_map_as_tiles(const MapArgument& map);

/// Gives `oblong_advice` there too.
[[nodiscard]] Map read_map(const MapArgument& map);

/// What oblong cells do to measurements, and the cure. Empty if they are nearly square.
[[nodiscard]] std::string oblong_advice(const Map& map);

/// Throws if `output` is named as a file of some format outside `extensions`, which would mislead or destroy a map.
/// A name of no known format, such as that of a pipe, passes.
void require_format(const std::string& output, std::initializer_list<std::string_view> extensions);

/// Throws if writing `output` would replace the map that it is made from.
void require_another_file(const std::string& output, const std::string& map);
void require_another_file(const std::string& output, const MapArgument& map);

} // namespace elevation::cli
