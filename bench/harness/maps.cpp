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

/// A folder may hold the grids of a map's tiers.
MapSource from_file(const std::string& name, const fs::path& path) {
    const auto load = [path] {
        const auto grid = [&](const char* file) { return (path / file).string(); };
        return must(fs::exists(grid("level.asc"))
                        ? load_asc_tiers(grid("level.asc"), grid("ramp.asc"), grid("blocked.asc"))
                        : load_map(path.string()));
    };
    return {name, false, load, path.string()};
}

std::vector<MapSource> real_maps() {
    const std::pair<const char*, Runs> sets[]{
        {"w3e", Runs::on_each_map}, {"movingai", Runs::on_route_maps}, {"starcraft2", Runs::on_route_maps}};
    std::vector<MapSource> maps;
    for (const auto& [set, runs] : sets) {
        const fs::path folder = fs::path{ELEVATION_DATA_DIR} / set;
        std::vector<fs::path> paths;
        if (fs::is_directory(folder)) {
            paths.assign(fs::directory_iterator{folder}, {});
        }
        std::sort(paths.begin(), paths.end());
        for (const fs::path& path : paths) {
            if (fs::is_directory(path) || path.extension() == ".map") {
                maps.push_back(from_file((fs::is_directory(path) ? path.filename() : path.stem()).string(), path));
                maps.back().only_for = runs;
            }
        }
    }
    return maps;
}

} // namespace

std::vector<MapSource> find_maps(const std::vector<std::string>& names) {
    const std::vector<MapSource> real = real_maps();
    std::vector<MapSource> maps;
    for (const std::string& name : names) {
        const auto named =
            std::find_if(real.begin(), real.end(), [&](const MapSource& map) { return map.name == name; });
        if (!name.empty() && name.size() < 6 && name.find_first_not_of("0123456789") == std::string::npos) {
            maps.push_back(generated(std::stoi(name)));
        } else if (name != "real") {
            maps.push_back(from_file(name, !fs::exists(name) && named != real.end() ? named->path : name));
        } else if (real.empty()) {
            std::printf("Skipping the real maps: there are none in %s\n", ELEVATION_DATA_DIR);
        } else {
            maps.insert(maps.end(), real.begin(), real.end());
        }
    }
    return maps;
}

} // namespace elevation::bench
