#include <elevation/formats/elev.hpp>
#include <elevation/io.hpp>
#include <elevation/tiers/crossing.hpp>
#include <elevation/tiers/foundation.hpp>

#include "formats/sample_bytes.hpp"
#include "support/files.hpp"

#include <cmath>
#include <filesystem>
#include <map>
#include <numeric>
#include <set>
#include <sstream>

using namespace elevation;
using namespace elevation::test;

namespace {

/// Names each region of 16 tiles or more by a number from 1, and leaves 0 elsewhere.
template <class Joined>
Layer<std::int32_t> label_regions(Size size, Joined joined) {
    Layer<std::int32_t> labels = must(Layer<std::int32_t>::create(size, -1));
    for (std::int32_t first = 0; first < size.width * size.height; ++first) {
        std::vector<Tile> region{{first % size.width, first / size.width}};
        if (labels[region[0]] != -1) {
            continue;
        }
        labels[region[0]] = 0;
        for (std::size_t i = 0; i < region.size(); ++i) {
            const Tile at = region[i];
            for (const Tile to :
                 {Tile{at.x + 1, at.y}, Tile{at.x - 1, at.y}, Tile{at.x, at.y + 1}, Tile{at.x, at.y - 1}}) {
                if (size.contains(to) && labels[to] == -1 && joined(at, to)) {
                    labels[to] = 0;
                    region.push_back(to);
                }
            }
        }
        for (const Tile tile : region) {
            labels[tile] = region.size() >= 16 ? first + 1 : 0;
        }
    }
    return labels;
}

/// How many of the regions in `whole` lie in more than one of `pieces`.
std::size_t count_split(const Layer<std::int32_t>& whole, const Layer<std::int32_t>& pieces) {
    std::map<std::int32_t, std::set<std::int32_t>> parts;
    for (std::size_t i = 0; i < whole.cells().size(); ++i) {
        if (whole.cells()[i] != 0 && pieces.cells()[i] != 0) {
            parts[whole.cells()[i]].insert(pieces.cells()[i]);
        }
    }
    return static_cast<std::size_t>(
        std::count_if(parts.begin(), parts.end(), [](const auto& part) { return part.second.size() > 1; }));
}

Layer<std::int32_t> baked_regions(const FileBytes& wpm, Size size) {
    const Grid<const std::byte> cells{&wpm[16], {4 * size.width, 4 * size.height}};
    const auto walkable = [&](Tile tile) {
        std::int32_t forbidden = 0;
        for (std::int32_t y = 0; y < 4; ++y) {
            for (std::int32_t x = 0; x < 4; ++x) {
                forbidden += static_cast<std::int32_t>(cells[{4 * tile.x + x, 4 * tile.y + y}]) / 2 % 2;
            }
        }
        return forbidden <= 8;
    };
    return label_regions(size, [&](Tile a, Tile b) { return walkable(a) && walkable(b); });
}

Layer<std::int32_t> regions_of(const Map& map) {
    const Tiers tiers = map.tiers();
    return label_regions(map.size, [&](Tile a, Tile b) { return can_step(tiers, a, b); });
}

std::vector<std::string> split(const std::string& text, char separator) {
    std::vector<std::string> parts;
    std::istringstream stream{text};
    for (std::string part; std::getline(stream, part, separator);) {
        parts.push_back(part);
    }
    return parts;
}

/// To the seven figures of the table.
bool agrees(double value, const std::string& expected) {
    return expected == "nan" ? is_missing(value) : std::abs(value - std::stod(expected)) <= 1e-6 * std::abs(value);
}

} // namespace

TEST_CASE("every real terrain imports, and keeps the regions of its baked pathing") {
    std::size_t with_pathing = 0;
    std::size_t splits = 0;
    for (const std::string& folder : entries_of(real_data("w3e"))) {
        CAPTURE(folder);
        const Map map = must(load_map(folder));
        if (!std::filesystem::exists(folder + "/war3map.wpm")) {
            continue;
        }
        ++with_pathing;
        const Layer<std::int32_t> baked = baked_regions(file_bytes(folder + "/war3map.wpm"), map.size);
        const Layer<std::int32_t> ours = regions_of(map);
        CHECK(count_split(ours, baked) == 0);
        splits += count_split(baked, ours);
        CHECK(count_split(regions_of(must(load_map(folder, {.ramp_rule = RampRule::slopes}))), baked) == 0);
        const Layer<std::int32_t> dense = regions_of(must(load_map(folder, {.dense_levels = true})));
        CHECK(std::equal(dense.cells().begin(), dense.cells().end(), ours.cells().begin()));
    }
    CHECK(with_pathing >= 10);
    CHECK(splits <= 1);
}

TEST_CASE("every real archive imports, and equals its unpacked folder") {
    std::size_t compared = 0;
    for (const std::string& archive : entries_of(real_data("archives"))) {
        Map map = must(load_map(archive));
        map.starts.clear(); // The folders have no .w3i.
        const FileBytes packed = bytes_of(must(encode_elev(map)));
        const std::string folder = real_data("w3e") + "/" + std::filesystem::path{archive}.stem().string();
        if (std::filesystem::exists(folder)) {
            CHECK((packed == bytes_of(must(encode_elev(must(load_map(folder)))))));
            ++compared;
        }
    }
    CHECK(compared >= 2);
}

TEST_CASE("the real terrains' water and building agree with their baked pathing") {
    std::size_t deep = 0;
    std::size_t disputed = 0;
    for (const std::string& folder : entries_of(real_data("w3e"))) {
        if (!std::filesystem::exists(folder + "/war3map.wpm")) {
            continue;
        }
        const Map map = must(load_map(folder));
        const Map by_depth = must(decode_map(file_bytes(folder + "/war3map.w3e")));
        const FileBytes wpm = file_bytes(folder + "/war3map.wpm");
        const Grid<const std::byte> cells{&wpm[16], {4 * map.size.width, 4 * map.size.height}};
        std::size_t wrongly_firm = 0;
        for (std::int32_t y = 0; y < cells.height(); ++y) {
            for (std::int32_t x = 0; x < cells.width(); ++x) {
                const bool forbidden = (cells[{x, y}] & std::byte{8}) != std::byte{};
                wrongly_firm +=
                    forbidden && foundation_of(map.tiers(), Rect::at({x / 4, y / 4})) == Foundation::firm ? 1U : 0U;
            }
        }
        CHECK(wrongly_firm == 0);
        for (std::size_t i = 0; i < map.size.area(); ++i) {
            deep += (map.blocked.cells()[i] & blocked_by::water) != 0 ? 1U : 0U;
            disputed += ((map.blocked.cells()[i] ^ by_depth.blocked.cells()[i]) & blocked_by::water) != 0 ? 1U : 0U;
        }
    }
    CAPTURE(deep, disputed);
    CHECK(deep > 16000);
    CHECK(disputed < deep / 50);
}

TEST_CASE("the real archives' starts can be built on and reach each other, through the trees") {
    Buffer<Error> warnings;
    const auto read = [&](const std::string& name) {
        return must(load_map(real_data("archives/" + name), {.trees = true, .warnings = &warnings}));
    };
    for (const bool has_bridges : {false, true}) { // Which are not read.
        const char* const name = has_bridges ? "BetaLegends_no_wpm.w3m" : "LostTemple.w3x";
        CAPTURE(name);
        const Map map = read(name);
        const Layer<std::int32_t> regions = regions_of(map);
        REQUIRE(map.starts.size() == 4);
        for (const Site start : map.starts) {
            CHECK(foundation_of(map.tiers(), Rect::at(start.tile).grown(1)) == Foundation::firm);
            CHECK((has_bridges || regions[start.tile] == regions[map.starts[0].tile]));
        }
        CHECK(std::count(map.sight_blockers.cells().begin(), map.sight_blockers.cells().end(), 1) > 2500);
    }
    // Its script, which the reader never sees, starts the first player at (-4352, 4672).
    CHECK(read("BetaLegends_no_wpm.w3m").starts[0].tile == Tile{28, 102});
    CHECK(read("Blank32x128.w3m").starts.size() == 24);
    CHECK(warnings.empty());
}

TEST_CASE("every real heightmap has the values that GDAL finds in it") {
    const std::vector<std::string> lines = split(file_text(real_data("heightmaps/EXPECTED.tsv")), '\n');
    REQUIRE(lines.size() >= 12);
    for (const std::string& line : std::span{lines}.subspan(1)) {
        CAPTURE(line);
        const std::vector<std::string> expected = split(line, '\t');
        const PixelEncoding encoding = expected[1] == "terrain-rgb" ? PixelEncoding::terrain_rgb
                                       : expected[1] == "terrarium" ? PixelEncoding::terrarium
                                                                    : PixelEncoding::grey;
        const Map map = must(load_map(real_data("heightmaps/" + expected[0]), {.encoding = encoding}));
        const std::span<const float> heights = map.smooth.cells();
        Values known;
        std::copy_if(heights.begin(), heights.end(), std::back_inserter(known), [](float z) { return !is_missing(z); });
        CHECK(map.smooth.size() == Size{std::stoi(expected[2]), std::stoi(expected[3])});
        CHECK(heights.size() - known.size() == std::stoul(expected[4]));
        CHECK(agrees(*std::min_element(known.begin(), known.end()), expected[5]));
        CHECK(agrees(*std::max_element(known.begin(), known.end()), expected[6]));
        CHECK(
            agrees(std::accumulate(known.begin(), known.end(), 0.0) / static_cast<double>(known.size()), expected[7]));
        CHECK(agrees(heights.front(), expected[8]));
        CHECK(agrees(heights.back(), expected[9]));
        if (expected[0] == "hugo_site.asc") {
            CHECK(std::count(map.blocked.cells().begin(), map.blocked.cells().end(), blocked_by::hole) == 2017);
        }
    }
}

TEST_CASE("every image of PngSuite reads right, channel by channel") {
    const std::vector<std::string> answers = entries_of(real_data("pngsuite/expected"));
    CHECK(answers.size() >= 121);
    for (const std::string& answer : answers) {
        CAPTURE(answer);
        const FileBytes file =
            file_bytes(real_data("pngsuite/" + std::filesystem::path{answer}.stem().string() + ".png"));
        const auto read = [&](PixelEncoding encoding) {
            return values_of(decode_png(file, {.encoding = encoding, .image_origin = ImageOrigin::top_left}));
        };
        const std::array<Values, 4> channels{read(PixelEncoding::red), read(PixelEncoding::green),
                                             read(PixelEncoding::blue), read(PixelEncoding::alpha)};
        const Values grey = read(PixelEncoding::grey);
        const std::vector<std::string> numbers = split(file_text(answer).substr(1), ',');
        REQUIRE(numbers.size() == 4 * grey.size());
        std::size_t wrong = 0;
        for (std::size_t i = 0; i < grey.size(); ++i) {
            const std::array<float, 4> rgba{std::stof(numbers[4 * i]), std::stof(numbers[4 * i + 1]),
                                            std::stof(numbers[4 * i + 2]), std::stof(numbers[4 * i + 3])};
            const std::array<float, 4> ours{channels[0][i], channels[1][i], channels[2][i], channels[3][i]};
            const double luma = 0.2126 * rgba[0] + 0.7152 * rgba[1] + 0.0722 * rgba[2];
            // The answers give no colour to a pixel that is wholly clear.
            const bool right =
                rgba[3] == 0 ? ours[3] == 0 && grey[i] == gap : ours == rgba && std::abs(grey[i] - luma) < 0.01;
            wrong += right ? 0 : 1;
        }
        CHECK(wrong == 0);
    }
}
