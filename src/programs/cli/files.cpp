#include "cli/files.hpp"

#include <elevation/io.hpp>

#include "cli/map_part.hpp"
#include "cli/progress.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <filesystem>

namespace elevation::cli {
namespace {

void add_format_options(Command& command, ReadOptions& reading) {
    command.choice(
        "--ramp-rule", "How Warcraft III corners become ramps [pathing with a .wpm, else slopes]", reading.ramp_rule,
        {{"corner_flags", RampRule::corner_flags}, {"slopes", RampRule::slopes}, {"pathing", RampRule::pathing}});
    command.flag("--dense-levels", "Renumber Warcraft III levels from 0, with no gaps", reading.dense_levels);
    command.flag("--trees", "A Warcraft III map's trees block walking and sight", reading.trees);
    command.choice("--encoding", "How a picture's pixels hold heights [grey]", reading.encoding,
                   {{"grey", PixelEncoding::grey},
                    {"terrain-rgb", PixelEncoding::terrain_rgb},
                    {"terrarium", PixelEncoding::terrarium},
                    {"red", PixelEncoding::red},
                    {"green", PixelEncoding::green},
                    {"blue", PixelEncoding::blue},
                    {"alpha", PixelEncoding::alpha}});
    command.choice("--image-origin", "The pixel of a picture that lies at (0, 0) [bottom-left]", reading.image_origin,
                   {{"bottom-left", ImageOrigin::bottom_left}, {"top-left", ImageOrigin::top_left}});
    command.value("--raw-size", "WxH", "The samples in a RAW file [a square]", reading.raw_size);
    command.choice("--raw-sample", "One sample of a RAW file [by its name and length]", reading.raw_sample,
                   {{"uint8", RawSample::uint8},
                    {"uint16", RawSample::uint16},
                    {"int16", RawSample::int16},
                    {"float32", RawSample::float32}});
    command.choice("--raw-byte-order", "Of a RAW file [little]", reading.raw_byte_order,
                   {{"little", ByteOrder::little}, {"big", ByteOrder::big}});
    command.flag("--raw-north-first", "A RAW file starts with its north row", reading.raw_north_first);
    command.choice("--decimal-mark", "Of an .asc file [as its numbers show]", reading.decimal_mark,
                   {{"point", DecimalMark::point}, {"comma", DecimalMark::comma}});
}

void add_heightmap_options(Command& command, ReadOptions& reading) {
    command.value("--no-data", "HEIGHT", "A value in a heightmap that means missing", reading.no_data);
    command.choice("--cell-unit", "Of the cell size in the file [as the file shows]", reading.cell_unit,
                   {{"metres", CellUnit::metres}, {"feet", CellUnit::feet}, {"degrees", CellUnit::degrees}});
    command.value("--cell-size", "METRES", "From one sample to the next [the file's]", reading.cell_size);
    add_range_option(command, "--range", "The heights of black and white [the file's own values]", reading.range);
    command.flag("--fill-gaps", "Give missing samples a height from those around them", reading.fill_gaps);
    command.flag("--square-cells", "Resample oblong cells, such as degrees, to squares", reading.square_cells);
    command.value("--resample", "WxH", "Resample to this many samples, one more than the tiles", reading.resample);
}

Heightmap read_heightmap(const MapArgument& map) {
    const Progress progress{"reading"};
    return must_with_flags(load_heightmap(map.path, map.reading));
}

Map read_any_map(const MapArgument& map) {
    Buffer<Error> warnings;
    ReadOptions reading = map.reading;
    reading.warnings = &warnings;
    std::optional<Progress> progress{std::in_place, "reading"};
    Result<Map> read = load_map(map.path, reading);
    progress.reset();
    // A heightmap is reshaped as it is read. A whole map refuses that, and must be read first, unless it
    // came down a pipe and is gone.
    std::error_code unknown;
    const bool reshapes = reading.fill_gaps || reading.square_cells || reading.resample != Size{};
    if (!read && reshapes && std::string_view{read.error().message()}.ends_with(" is for heightmaps") &&
        std::filesystem::is_regular_file(path_of(map.path), unknown)) {
        return read_part(map).map;
    }
    warn_of(warnings, map.path);
    return must_with_flags(std::move(read));
}

} // namespace

void warn(std::string_view advice) {
    if (!advice.empty()) {
        fmt::print(stderr, "elevation: {}\n", advice);
    }
}

void warn_of(std::span<const Error> warnings, const std::string& path) {
    for (const Error& warning : warnings) {
        warn(with_flags(path.empty() ? warning : warning.within(path)));
    }
}

void add_range_option(Command& command, const std::string& name, const std::string& help,
                      std::optional<HeightRange>& range) {
    command.option(name, "LOW,HIGH", help, [&range](const std::string& text) {
        const std::size_t comma = text.find(',');
        if (comma == std::string::npos) {
            throw std::runtime_error{"'" + text + "' is not a range such as -20,350"};
        }
        parse(text.substr(0, comma), range.emplace().low);
        parse(text.substr(comma + 1), range->high);
    });
}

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
    Command group = command.group(reading_heading);
    add_format_options(group, reading);
    add_heightmap_options(group, reading);
    add_limit_options(group, reading.limits);
}

void add_map_argument(Command& command, MapArgument& map) {
    command.value("MAP", "", "An .elev file, a Warcraft III map or a heightmap", map.path, Occurs::once);
    add_reading_options(command, map.reading);
}

std::string with_flags(const Error& error) {
    constexpr std::string_view lead = "the option ";
    std::string message = error.message();
    for (std::size_t at = message.find(lead); at != std::string::npos; at = message.find(lead, at)) {
        at += lead.size();
        message.insert(at, "--");
        for (; at < message.size() && message[at] != ' '; ++at) {
            message[at] = message[at] == '_' ? '-' : message[at];
        }
    }
    return error.code() == ErrorCode::too_large ? message + "; see --max-side and --max-memory" : message;
}

bool has_extension(std::string path, std::initializer_list<std::string_view> extensions) {
    for (char& letter : path) {
        letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    }
    return std::any_of(extensions.begin(), extensions.end(),
                       [&path](std::string_view extension) { return path.ends_with(extension); });
}

std::string oblong_advice(const Map& map) {
    if (std::abs(map.cell_aspect - 1) <= 0.02) {
        return "";
    }
    const double stretch = std::sqrt(map.cell_aspect);
    return fmt::format(
        "Cells of {:.4g} x {:.4g} m became square tiles of the same area, so slopes and distances are off "
        "by up to {:.0f}%. For true ones, read the heightmap with --square-cells.",
        map.cell_size * stretch, map.cell_size / stretch, 100 * (std::max(stretch, 1 / stretch) - 1));
}

std::string tile_name_advice(const MapArgument& source, const Map& map) {
    const bool guessed = has_extension(source.path, {".hgt"}) && source.reading.cell_size == 0 && map.cell_size != 0 &&
                         map.georeference.empty();
    return guessed
               ? "Only its name says where an .hgt lies, and with no latitude its cells are measured at the equator. "
                 "For true slopes and distances, name it as in N44W072.hgt."
               : "";
}

Map read_map_as_tiles(const MapArgument& map) {
    if (is_part(map) || !has_extension(map.path, {".png", ".tif", ".tiff"})) {
        Map read = is_part(map) ? read_part(map).map : read_any_map(map);
        warn(tile_name_advice(map, read));
        return read;
    }
    Heightmap heightmap = read_heightmap(map);
    warn(heightmap.from_colours ? colours_advice : "");
    Result<Map> made = to_map(std::move(heightmap));
    return must_with_flags<Map>(made ? std::move(made) : made.error().within(map.path));
}

Map read_map(const MapArgument& map) {
    Map read = read_map_as_tiles(map);
    warn(oblong_advice(read));
    return read;
}

void require_format(const std::string& output, std::initializer_list<std::string_view> extensions) {
    const bool names_a_format =
        has_extension(output, {".elev", ".world", ".w3e",  ".wpm", ".w3x", ".w3m", ".png", ".tif",  ".tiff", ".pgm",
                               ".asc",  ".hgt",   ".raw",  ".r8",  ".r16", ".r32", ".jpg", ".jpeg", ".bmp",  ".svg",
                               ".obj",  ".glb",   ".gltf", ".stl", ".ply", ".fbx", ".map", ".exr"});
    if (names_a_format && !has_extension(output, extensions)) {
        throw std::runtime_error{fmt::format("'{}' names another format: this command writes {}", output,
                                             fmt::join(extensions.begin(), extensions.end(), " or "))};
    }
}

void require_another_file(const std::string& output, const std::string& map) {
    const std::filesystem::path written{std::u8string{output.begin(), output.end()}};
    std::error_code unknown;
    if (std::filesystem::is_regular_file(written, unknown) &&
        std::filesystem::equivalent(written, std::u8string{map.begin(), map.end()}, unknown)) {
        throw std::runtime_error{"'" + output + "' is the file being read: give the output another name"};
    }
}

void require_another_file(const std::string& output, const MapArgument& map) {
    for (const std::string_view path : paths_of(map)) {
        require_another_file(output, std::string{path});
    }
}

} // namespace elevation::cli
