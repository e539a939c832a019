#include <elevation/detail/base/bytes.hpp>
#include <elevation/formats/chunks.hpp>
#include <elevation/io.hpp>
#include <elevation/render/paint_chunk.hpp>
#include <elevation/world/world.hpp>

#include "support/files.hpp"
#include "support/maps.hpp"

#include <cmath>
#include <filesystem>

namespace elevation::test {
namespace {

float surveyed_height(std::int32_t x, std::int32_t y) { return static_cast<float>((x * 37 + y * 101) % 997); }

/// Heightmaps that are cut from one ground, whose sample (0, 0) lies at `origin`.
class Survey {
public:
    explicit Survey(Point2 origin = {5000, 7000}, double step = 10, std::string system = "")
        : origin_(origin), step_(step), system_(std::move(system)) {}

    void add(Rect samples, Point2 shift = {}, double stretch = 1, float rise = 0) {
        CornerLayer<float> heights = must(CornerLayer<float>::create(samples.size()));
        for (std::int32_t y = samples.y0; y < samples.y1; ++y) {
            for (std::int32_t x = samples.x0; x < samples.x1; ++x) {
                heights[{x - samples.x0, y - samples.y0}] = surveyed_height(x, y) + rise;
            }
        }
        Georeference place{origin_.x + samples.x0 * step_ + shift.x, origin_.y + samples.y0 * step_ + shift.y,
                           step_ * stretch, step_};
        must(place.system.assign(system_));
        names_.push_back(folder / (std::to_string(names_.size()) + ".tif"));
        must(write_file(names_.back(), encode_geotiff(heights, place)));
    }

    [[nodiscard]] std::vector<std::string_view> paths() const { return {names_.begin(), names_.end()}; }

    TemporaryFolder folder;

private:
    Point2 origin_;
    double step_;
    std::string system_;
    std::vector<std::string> names_;
};

Result<MapPart> part_of_file(const std::string& path, const PartOptions& part = {}, const ReadOptions& options = {}) {
    return load_part(std::array<std::string_view, 1>{path}, part, options);
}

std::uint32_t world_version(const std::string& path) {
    return detail::read_number<std::uint32_t>(&file_bytes(path)[8]);
}

} // namespace

TEST_CASE("heightmaps that share an edge, abut or leave a gap join into one ground, in a map or in a world") {
    Survey survey;
    survey.add({100, 0, 301, 101});
    survey.add({0, 101, 90, 270});
    survey.add({0, 0, 101, 101});
    const std::string world = survey.folder / "w";
    must(join_into_world(world, survey.paths(), {.map = 7, .origin = {-3, 5}, .horizon = true}));
    CHECK(must(must(WorldFile::open(world)).pages()).size() == 8); // Of 4 x 3.

    Buffer<Error> warnings;
    const MapPart joined = must(load_part(survey.paths(), {}, {.warnings = &warnings}));
    const MapPart stored = must(part_of_file(world));
    CHECK((warnings.size() == 1 && is_error(warnings.data(), ErrorCode::not_found, "leave a gap")));
    CHECK((stored.extent.south_west == Point2{-3, 5}));
    for (const Map* const map : {&joined.map, &stored.map}) {
        REQUIRE(map->size == Size{300, 269});
        CHECK((map->georeference.west == 5000 && map->georeference.south == 7000 && map->cell_size == 10));
        std::size_t wrong = 0;
        for (std::int32_t y = 0; y < 270; ++y) {
            for (std::int32_t x = 0; x <= 300; ++x) {
                const float height = map->smooth[{x, y}];
                wrong += (y > 100 && x >= 90 ? is_missing(height) : height == surveyed_height(x, y)) ? 0U : 1U;
            }
        }
        CHECK(wrong == 0);
        CHECK((map->blocked[{88, 100}] == 0 && map->blocked[{89, 100}] == blocked_by::hole));
    }
    const Map inner = must(load_part(survey.paths(), {.area = {50, 50, 89, 150}}, {.warnings = &warnings})).map;
    CHECK((warnings.size() == 1 && inner.blocked.empty() && inner.smooth[{1, 2}] == surveyed_height(51, 52)));
    CHECK(must(load_part(survey.paths(), {}, {.fill_gaps = true})).map.blocked[{200, 200}] == 0);

    CountingAllocator counter;
    const std::array<std::string_view, 1> only{world};
    CHECK(
        fails(load_part(only, {}, {.limits = {.max_bytes = 1000000}}, counter.hook()), ErrorCode::too_large, "limit"));
    CHECK(counter.live_bytes == 0);
}

TEST_CASE("the memory that joining takes follows one heightmap, and not their number") {
    const auto peak_for = [](std::int32_t count) {
        Survey survey;
        for (std::int32_t i = 0; i < count; ++i) {
            survey.add(Rect::at({200 * i, 0}, {201, 100}));
        }
        CountingAllocator counter;
        must(join_into_world(survey.folder / "w", survey.paths(), {}, {}, counter.hook()));
        return counter.peak_bytes;
    };
    CHECK(peak_for(8) < peak_for(3) + 40000); // A heightmap has 80,000.
}

TEST_CASE("heightmaps that do not fit together are refused by name, and leave no world") {
    const auto refuses = [](Point2 shift, double stretch, std::string_view words) {
        Survey survey;
        survey.add({0, 0, 9, 9});
        survey.add({8, 0, 17, 9}, shift, stretch);
        return fails(join_into_world(survey.folder / "w", survey.paths()), ErrorCode::impossible, words) &&
               !std::filesystem::exists(survey.folder / "w");
    };
    CHECK(refuses({0, 5}, 1, "1.tif: its samples lie 0.5 of a cell off"));
    CHECK(refuses({}, 1.5, "1.tif: its cell size is 15 x 10, and not the 10 x 10"));
    const std::string utm = fixture("heightmaps/int16_strips.tif");
    for (const auto& [name, words] :
         {std::pair{"web_mercator.tif", "coordinate system"}, {"grey16.png", "where it lies"}}) {
        const std::string other = fixture("heightmaps/") + name;
        CHECK(fails(load_part(std::array<std::string_view, 2>{utm, other}, {}), ErrorCode::impossible, words));
    }
    Survey survey;
    survey.add({0, 0, 9, 9});
    survey.add({8, 0, 17, 9}, {}, 1, 2.5F);
    Buffer<Error> warnings;
    CHECK(must(load_part(survey.paths(), {}, {.warnings = &warnings})).map.smooth[{8, 0}] == surveyed_height(8, 0));
    CHECK((warnings.size() == 1 && is_error(warnings.data(), ErrorCode::ambiguous, "differs by up to 2.5")));
    CHECK(fails(load_part(survey.paths(), {}, {.range = HeightRange{0, 1}}), ErrorCode::invalid_argument, "range"));
}

TEST_CASE("the ground around a place on the antimeridian has its true width, and its contours are cut there") {
    Survey survey{{179.9, -16.9}, 0.005, "EPSG:4326"};
    survey.add({20, 0, 41, 41}, {-360, 0});
    survey.add({0, 0, 21, 41});
    const Map map =
        must(load_part(survey.paths(), {.around = Surroundings{{180, -16.8}, 8000}}, {.resample = {17, 9}})).map;
    const Georeference& place = map.georeference;
    CHECK((map.size == Size{16, 8} && map.blocked.empty() && map.cell_aspect == 1));
    // At 16.8 degrees south, a degree has 106,598 m from west to east and 110,667 m from south to north.
    CHECK((std::abs(place.step_x * 106598 - 500) < 0.01 && std::abs(place.step_y * 110667 - 500) < 0.01));
    CHECK(std::abs(std::remainder(place.west + 8 * place.step_x - 180, 360)) < 1e-9);

    Contours contours;
    must(contours.points.assign(std::array<Point2, 6>{{{0, 0}, {2, 4}, {1, 5}, {0, 6}, {1, 0}, {1, 1}}}));
    must(contours.lines.assign(std::array{Contour{10, 0, 4}, Contour{20, 4, 2}}));
    Georeference globe{179, 10, 1, 1};
    must(globe.system.assign(place.system));
    const Buffer<std::byte> json = must(encode_wgs84_geojson(contours, globe));
    const std::string_view text{reinterpret_cast<const char*>(json.data()), json.size()};
    CAPTURE(text);
    CHECK(text.find(R"("MultiLineString","coordinates":[[[179,10],[180,12]],[[-180,12],[-179,14],[-180,15]],)"
                    R"([[180,15],[179,16]]]})") != std::string::npos);
    CHECK(text.find(R"("LineString","coordinates":[[180,10],[180,11]]})") != std::string::npos);
}

TEST_CASE("a place on square cells keeps every height, and says when it reaches beyond them") {
    Survey survey;
    survey.add({0, 0, 41, 41});
    Buffer<Error> warnings;
    const auto around = [&](Point2 centre) {
        return must(load_part(survey.paths(), {.around = Surroundings{centre, 100, false}}, {.warnings = &warnings}))
            .map;
    };
    const Map inside = around({5203, 7098});
    CHECK((inside.size == Size{10, 10} && inside.smooth[{0, 0}] == surveyed_height(15, 5) && warnings.empty()));
    const Map edge = around({5020, 7100});
    CHECK(
        (edge.size == Size{10, 10} && is_missing(edge.smooth[{2, 0}]) && edge.smooth[{3, 0}] == surveyed_height(0, 5)));
    CHECK((warnings.size() == 1 && is_error(warnings.data(), ErrorCode::not_found, "beyond the map")));
    CHECK(fails(load_part(survey.paths(), {.around = Surroundings{{8, 47}, 100}}), ErrorCode::impossible, "no coord"));
}

TEST_CASE("a GeoTIFF of tiles has each value at the middle of its tile, with a system or without") {
    const Layer<float> tiles = must(Layer<float>::create({3, 2}, 7));
    for (const std::string_view system : {"", "EPSG:32633"}) {
        Georeference place{500000, 4000000, 30, 30};
        must(place.system.assign(system));
        const Heightmap back = must(decode_tiff(must(encode_geotiff(tiles, place))));
        CHECK((back.georeference.west == 500015 && back.georeference.south == 4000015 && back.heights[{2, 1}] == 7));
    }
    CHECK(fails(encode_geotiff(tiles, {}), ErrorCode::invalid_argument, "place is empty"));
}

TEST_CASE("a part of a map keeps its paint, and names the chunks that it loses") {
    const TemporaryFolder folder;
    Map map = random_map(2, {20, 10});
    Layer<Paint> paint = must(Layer<Paint>::create(map.size));
    paint[{12, 4}] = Paint::of(6);
    must(store_paint(map, paint));
    must(set_chunk(map, "town", {}));
    must(save_map(folder / "m", map));
    Buffer<Error> warnings;
    const Map part =
        must(part_of_file(folder / "m", {.area = {10, 2, 16, 8}}, {.resample = {13, 13}, .warnings = &warnings})).map;
    CHECK((must(load_paint(part))[{5, 4}] == Paint::of(6) && must(load_paint(part))[{6, 4}] == Paint{}));
    CHECK((warnings.size() == 2 && is_error(warnings.data(), ErrorCode::unsupported, "chunk town")));
    CHECK(find_chunk(must(part_of_file(folder / "m")).map, "town").ok());
}

TEST_CASE("a world keeps its place through commits and compaction, and is of version 1 without one") {
    const TemporaryFolder folder;
    const std::string path = folder / "w";
    put_file(path, file_bytes(fixture("placed.world")));
    CHECK(world_version(path) == 2);
    const auto check_place = [](const WorldFile& file) {
        const WorldPlace place = must(file.place(4));
        const Georeference& at = place.georeference;
        CHECK((at.west == 500015 - 30 && at.south == 4000015 - 60 && at.step_x == 30 && place.cell_aspect == 1));
        CHECK(std::string_view{at.system.data(), at.system.size()}.starts_with("PROJCRS[\"WGS 84 / UTM zone 33N\""));
        CHECK((must(file.place(0)).georeference.empty() && must(file.pages()).size() == 1));
    };
    {
        WorldFile file = must(WorldFile::open(path));
        check_place(file);
        must(file.set_place(4, must(file.place(4))));
        CHECK(fails(file.set_place(4, {{0, 0, 1, -1}}), ErrorCode::invalid_argument, "step_y"));
        const CoarseStorage coarse = file.storage().coarse;
        CHECK(!coarse.contains(coarse.context, must(PageKey::create(4, 0, 0)), coarse_levels + 1));
        must(must(World::create(file.storage(), {.map = 4, .load_distance = 0})).commit());
        must(file.compact());
    }
    {
        WorldFile file = must(WorldFile::open(path, {.access = FileAccess::read}));
        check_place(file);
        CHECK(fails(file.set_place(4, {}), ErrorCode::unsupported, "only for reading"));
    }
    std::string bytes = file_text(path);
    bytes[bytes.rfind("PLAC") + 20] ^= 1;
    put_file(path, bytes);
    Buffer<Error> warnings;
    CHECK(must(part_of_file(path, {}, {.warnings = &warnings})).map.smooth[{1, 1}] == 173);
    CHECK((warnings.size() == 1 && is_error(warnings.data(), ErrorCode::corrupt, "place of map 4 is damaged")));
    {
        WorldFile file = must(WorldFile::open(path));
        must(file.set_place(4, {}));
        must(file.storage().commit(file.storage().context));
    }
    CHECK(world_version(path) == 1);
}

} // namespace elevation::test
