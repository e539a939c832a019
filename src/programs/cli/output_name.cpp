#include "cli/output_name.hpp"

#include "cli/reading_options.hpp"

#include <fmt/ranges.h>

#include <filesystem>

namespace elevation::cli {

void require_format(const std::string& output, std::initializer_list<std::string_view> extensions) {
    const bool names_a_format =
        has_extension(output, {".elev", ".world", ".w3e", ".wpm", ".w3x",  ".w3m", ".png", ".tif", ".tiff",
                               ".pgm",  ".asc",   ".hgt", ".raw", ".r8",   ".r16", ".r32", ".jpg", ".jpeg",
                               ".bmp",  ".svg",   ".obj", ".glb", ".gltf", ".stl", ".ply", ".fbx"});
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

} // namespace elevation::cli
