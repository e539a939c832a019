#include "harness/maps.hpp"

#include <elevation/generate/generate.hpp>
#include <elevation/io.hpp>

#include <algorithm>
#include <cstdio>
#include <filesystem>

namespace elevation::bench {
namespace {

namespace fs = std::filesystem;

MapSource generated(std::int32_t side) {
    return {"generated " + std::to_string(side), true, [side] {
                return must(generate({.seed = 7, .width = side, .height = side, .symmetry = Symmetry::rotate2}));
            }};
}

MapSource from_file(const std::string& name, const fs::path& path) {
    return {name, false, [file = path.string()] { return must(load_map(file.c_str())); }};
}

} // namespace

std::vector<MapSource> find_maps(const std::vector<std::string>& names) {
    const fs::path real = fs::path{ELEVATION_DATA_DIR} / "w3e";
    std::vector<MapSource> maps;
    for (const std::string& name : names) {
        if (!name.empty() && name.size() < 6 && name.find_first_not_of("0123456789") == std::string::npos) {
            maps.push_back(generated(std::stoi(name)));
        } else if (name != "real") {
            maps.push_back(
                from_file(name, !fs::exists(name) && fs::exists(real / name) ? real / name : fs::path{name}));
        } else if (fs::is_directory(real)) {
            std::vector<fs::path> folders{fs::directory_iterator{real}, {}};
            std::sort(folders.begin(), folders.end());
            for (const fs::path& folder : folders) {
                maps.push_back(from_file(folder.filename().string(), folder));
            }
        } else {
            std::printf("Skipping the real maps: there is no %s\n", real.string().c_str());
        }
    }
    return maps;
}

} // namespace elevation::bench
