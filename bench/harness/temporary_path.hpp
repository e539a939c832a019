#pragma once

#include <filesystem>
#include <random>
#include <string>

namespace elevation::bench {

/// A path in the system's temporary folder, which is removed with this object.
struct TemporaryPath {
    std::filesystem::path path =
        std::filesystem::temp_directory_path() / ("elevation-" + std::to_string(std::random_device{}()) + ".world");

    ~TemporaryPath() {
        std::error_code ignored;
        std::filesystem::remove(path, ignored);
    }
};

} // namespace elevation::bench
