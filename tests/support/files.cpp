#include "support/files.hpp"

#include <catch2/catch_test_macros.hpp>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <random>

namespace elevation::test {

namespace fs = std::filesystem;

std::string real_data(std::string_view relative) {
    if (!fs::is_directory(ELEVATION_DATA_DIR)) {
        SKIP("no real data in " ELEVATION_DATA_DIR "; set the CMake option ELEVATION_DATA_DIR");
    }
    return (fs::path{ELEVATION_DATA_DIR} / relative).string();
}

std::string fixture(std::string_view name) { return (fs::path{ELEVATION_FIXTURE_DIR} / name).string(); }

std::vector<std::string> entries_of(const std::string& folder) {
    std::vector<std::string> paths;
    for (const fs::directory_entry& entry : fs::directory_iterator{folder}) {
        paths.push_back(entry.path().string());
    }
    std::sort(paths.begin(), paths.end());
    return paths;
}

std::string file_text(const std::string& path) {
    std::string text(fs::file_size(path), '\0');
    std::ifstream file{path, std::ios::binary};
    REQUIRE(file.read(text.data(), static_cast<std::streamsize>(text.size())).good());
    return text;
}

std::vector<std::byte> file_bytes(const std::string& path) {
    const std::string text = file_text(path);
    const std::span<const std::byte> bytes = std::as_bytes(std::span{text});
    return {bytes.begin(), bytes.end()};
}

void put_file(const std::string& path, std::string_view text) {
    std::ofstream file{path, std::ios::binary};
    REQUIRE(file.write(text.data(), static_cast<std::streamsize>(text.size())).good());
}

void put_file(const std::string& path, std::span<const std::byte> bytes) {
    put_file(path, std::string_view{reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

TemporaryFolder::TemporaryFolder() {
    std::random_device entropy;
    do {
        path_ = (fs::temp_directory_path() / ("elevation-" + std::to_string(entropy()))).string();
    } while (!fs::create_directory(path_));
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

} // namespace elevation::test
