#include "ground_checks.hpp"

#include <algorithm>
#include <limits>

using namespace elevation;
using namespace elevation::test;

namespace {

/// A fixture under another name in a folder of its own, where other files can be put beside it.
class Copied {
public:
    Copied(const std::string& source, const std::string& name) : path_(folder_ / name) {
        put_file(path_, file_bytes(fixture("heightmaps/" + source)));
    }

    [[nodiscard]] Result<Heightmap> with(const std::string& name, std::string_view text,
                                         const ReadOptions& options = {}) const {
        put_file(folder_ / name, text);
        return load_heightmap(path_, options);
    }

private:
    TemporaryFolder folder_;
    std::string path_;
};

/// A file in which the first run of these numbers is replaced.
template <class T, std::size_t Count>
FileBytes with_numbers(FileBytes file, const std::array<T, Count>& from, const std::array<T, Count>& to) {
    FileBytes old;
    FileBytes fresh;
    for (std::size_t i = 0; i < Count; ++i) {
        add(old, from[i]);
        add(fresh, to[i]);
    }
    const auto at = std::search(file.begin(), file.end(), old.begin(), old.end());
    REQUIRE(at != file.end());
    std::copy(fresh.begin(), fresh.end(), at);
    return file;
}

template <class T, std::size_t Count>
FileBytes with_numbers(const std::string& name, const std::array<T, Count>& from, const std::array<T, Count>& to) {
    return with_numbers(file_bytes(fixture("heightmaps/" + name)), from, to);
}

using GeoKey = std::array<std::uint16_t, 4>;

} // namespace

TEST_CASE("one ground has the same cells in every coordinate system, and its heights keep their unit") {
    const std::vector<std::pair<const char*, double>> files{
        {"feet_up.tif", us_foot}, {"feet_across.tif", 1},     {"feet_across.asc", 1}, {"feet_by_code.tif", us_foot},
        {"depths.tif", 1},        {"scaled_vertical.tif", 1}, {"esri_keys.tif", 1},   {"spelled_out.tif", 1},
        {"moon_degrees.tif", 1},  {"world_file.tif", 1},      {"notes.png", us_foot}, {"band_in_feet.tif", 0.3048},
        {"quarter_turn.tif", 1},  {"twelve_bits.tif", 1}};
    for (const auto& file : files) {
        INFO(file.first);
        const Result<Heightmap> ground = load(file.first);
        CHECK(values_of(ground) == plane());
        CHECK(is_about(ground->cell_size_x, 30));
        CHECK(is_about(ground->cell_size_y, 30));
        CHECK(is_about(ground->height_unit, file.second, 1e-9));
    }
}

TEST_CASE("every real georeferenced file is the same ground") {
    std::size_t count = 0;
    for (const std::string& path : entries_of(real_data("georeferenced"))) {
        if (!path.ends_with(".tif") && !path.ends_with(".asc")) {
            continue;
        }
        CAPTURE(path);
        ++count;
        const Map map = must(load_map(path));
        REQUIRE(map.size == Size{8, 8});
        // Degrees of latitude are shorter than those of longitude at the equator.
        CHECK(is_about(map.cell_size * std::sqrt(map.cell_aspect), 10, 1e-4));
        CHECK(is_about(map.cell_aspect, 1, 0.012));
        const bool hides_north = path.ends_with("masked.tif") || path.ends_with("short_no_data.tif");
        for (std::int32_t y = 0; y < 9; ++y) {
            for (std::int32_t x = 0; x < 9; ++x) {
                const double metres = map.smooth[{x, y}] * map.smooth_scale * map.cell_size;
                CHECK((hides_north && y == 8 ? is_missing(metres) : is_about(metres, 100 + x)));
            }
        }
    }
    CHECK(count >= 16);
}

TEST_CASE("a map keeps its system, and the place of its first sample") {
    for (const char* const name :
         {"plane.asc", "int16_strips.tif", "point.tif", "quarter_turn.tif", "world_file.tif", "notes.png"}) {
        CAPTURE(name);
        const Map map = must(load_map(fixture("heightmaps/") + name));
        CHECK(map.georeference.west == 500015);
        CHECK(map.georeference.south == 4000015);
        CHECK(map.georeference.step_x == 30);
        CHECK(map.georeference.step_y == 30);
    }
    const Heightmap halved = must(load("feet_up.tif", {.resample = {10, 18}}));
    CHECK(halved.georeference.west == 500015);
    CHECK(halved.georeference.step_x == 60);
    CHECK(system_of(halved.georeference).starts_with(R"(COMPOUNDCRS["WGS 84 / UTM zone 33N + NAVD88 height (ftUS))"));
    CHECK(must(load("feet_up.tif", {.image_origin = ImageOrigin::top_left})).georeference.empty());
    CHECK(must(load("grey16.png")).georeference.empty());
}

TEST_CASE("a key for a unit outweighs the unit that a code implies") {
    const GeoKey metres{3076, 0, 1, 9001};
    const Heightmap across = must(decode_tiff(with_numbers("int16_strips.tif", metres, {3076, 0, 1, 9002})));
    CHECK(is_about(across.cell_size_x, 30 * 0.3048));
    CHECK(is_about(across.height_unit, 0.3048));
    const Heightmap up = must(decode_tiff(with_numbers("int16_strips.tif", metres, {4099, 0, 1, 9003})));
    CHECK(up.cell_size_x == 30);
    CHECK(is_about(up.height_unit, us_foot, 1e-9));
}

TEST_CASE("a mask hides samples, inside the file or beside it") {
    CHECK(values_of(load("masked.tif")) == holed_plane());
    CHECK(values_of(load("mask_file.tif")) == holed_plane());
    CHECK(fails(Copied{"mask_file.tif", "a.tif"}.with("a.tif.msk", "II*"), ErrorCode::corrupt, ".msk"));
    const FileBytes file = file_bytes(fixture("heightmaps/masked.tif"));
    for (std::size_t length = 1; length < file.size(); ++length) {
        const Result<Heightmap> cut = decode_tiff(std::span{file}.first(length));
        REQUIRE((!cut || values_of(cut) == holed_plane()));
    }
}

TEST_CASE("a no-data value that was rounded in print still marks its samples") {
    const TemporaryFolder folder;
    const auto marked = [&](const std::string& source, const FileBytes& file, const std::string& value) {
        put_file(folder / source, file);
        put_file(folder / (source + ".aux.xml"), "<PAMDataset><PAMRasterBand band='1'><NoDataValue>" + value +
                                                     "</NoDataValue></PAMRasterBand></PAMDataset>");
        return values_of(load_heightmap(folder / source));
    };
    // As a half float, 103 is 0x5670, and -9999 is cut to -9992.
    using Half = std::array<std::uint16_t, 1>;
    CHECK(marked("half.tif", with_numbers("float16.tif", Half{0x5670}, Half{0xF0E1}), "-9999") == holed_plane());
    CHECK(marked("grey.png", file_bytes(fixture("heightmaps/grey16.png")), "1.03E+02") == holed_plane());
    FileBytes lowest;
    add(lowest, 0x002A4949U, 16U, -3.4028235e38F, 5.F, std::uint16_t{7});
    for (const auto& [tag, value] : std::vector<std::array<std::uint32_t, 2>>{
             {256, 2}, {257, 1}, {258, 32}, {262, 1}, {273, 8}, {279, 8}, {339, 3}}) {
        add(lowest, static_cast<std::uint16_t>(tag), std::uint16_t{4}, 1U, value);
    }
    add(lowest, 0U);
    CHECK(marked("float.tif", lowest, "-3.40282e+38") == Values{gap, 5});
}

TEST_CASE("flat ground loads however well it packs") {
    const Heightmap flat = must(load("flat_lerc.tif"));
    CHECK(flat.heights.size() == Size{2048, 2048});
    CHECK(flat.heights[{2047, 2047}] == 7);
}

TEST_CASE("cells with no system are degrees or metres by the rule for .asc") {
    const Heightmap degrees = must(load("degrees_no_system.tif"));
    CHECK(is_about(degrees.cell_size_x, 55.800));
    CHECK(is_about(degrees.cell_size_x, must(load("degrees.tif")).cell_size_x, 1e-8));
    const Copied picture{"grey16.png", "a.png"};
    CHECK(fails(picture.with("a.pgw", "0.1 0 0 -0.1 10 50"), ErrorCode::ambiguous, "option cell_unit"));
    CHECK(must(picture.with("a.pgw", "0.1 0 0 -0.1 10 50", {.cell_unit = CellUnit::metres})).cell_size_x == 0.1);
}

TEST_CASE("a world file reads under each of its names, however it was saved") {
    for (const char* const name : {"a.tfw", "a.TFW", "a.tifw", "a.wld"}) {
        const Heightmap ground =
            must(Copied{"world_file.tif", "a.tif"}.with(name, "\xEF\xBB\xBF"
                                                              "2,5\r\n0\r\n0\r\n-4\r\n1e3\r\n2000\r\n\r\n"));
        CHECK(ground.cell_size_x == 2.5);
        CHECK(ground.georeference.south == 2000 - 17 * 4);
    }
    const Copied picture{"world_file.tif", "a.tif"};
    CHECK(values_of(picture.with("a.tfw", "30 0 0 30 1000 2000")) == plane(0, true));
    CHECK(fails(picture.with("a.tfw", "30 0 0 -30 1000"), ErrorCode::corrupt, "world file beside it: it holds 5"));
    CHECK(must(Copied{"int16_strips.tif", "a.tif"}.with("a.tfw", "2 0 0 -2 0 0")).cell_size_x == 30);
}

TEST_CASE("a .prj reads in each of its dialects") {
    const Copied grid{"plane.asc", "a.asc"};
    const auto measures = [&](std::string_view prj, double across, double up) {
        const Heightmap ground = must(grid.with("a.prj", prj));
        return is_about(ground.cell_size_x, across) && is_about(ground.height_unit, up);
    };
    CHECK(measures("EPSG:32633+6360\r\n", 30, us_foot));
    CHECK(measures("+proj=utm +zone=33 +datum=WGS84 +units=ft", 30 * 0.3048, 0.3048));
    CHECK(measures(R"(LOCAL_CS["Foothills",UNIT["metre",1]])", 30, 1));
    CHECK(measures("Projection UTM\nZone 33\nZunits METERS\nUnits FEET\nParameters\n", 30 * 0.3048, 1));
    CHECK(measures(system_of(must(load("feet_up.tif")).georeference), 30, us_foot));
    CHECK(measures("\n", 30, 1));
    CHECK(measures("Unknown\r\n", 30, 1));
    CHECK(measures("Projection UTM\nZone 33\nParameters\n", 30, 1));
    CHECK(measures("Projection LAMBERT_AZIMUTHAL\nUnits METERS\n", 30, 1));
    CHECK(measures("Projection UNKNOWN\nUnits FEET\n", 30 * 0.3048, 0.3048));
    CHECK(fails(grid.with("a.prj", "Projection MERCATOR\nUnits METERS"), ErrorCode::unsupported, "MERCATOR"));
    CHECK(fails(grid.with("a.prj", "EPSG:4326"), ErrorCode::corrupt, "outside its coordinate system"));
    CHECK(fails(grid.with("a.prj", "+proj=sinu +x_0=-9000000"), ErrorCode::unsupported, "shears"));
}

TEST_CASE("another program's .prj does not stop a picture that has no place") {
    const Copied picture{"grey16.png", "a.png"};
    CHECK(values_of(picture.with("a.prj", "<project/>")) == plane());
    CHECK(fails(picture.with("a.pgw", "30 0 0 -30 1000 2000"), ErrorCode::unsupported, "PROJ cannot read"));
}

TEST_CASE("the system that ArcGIS notes in an .aux.xml counts") {
    const Heightmap ground = must(Copied{"plane.asc", "a.asc"}.with(
        "a.asc.aux.xml", "<PAMDataset><Metadata domain='xml:ESRI' format='xml'><GeodataXform><SpatialReference>"
                         "<WKT>LOCAL_CS[&quot;Site&quot;,UNIT[&quot;Foot&quot;,0.3048]]</WKT>"
                         "</SpatialReference></GeodataXform></Metadata></PAMDataset>"));
    CHECK(is_about(ground.cell_size_x, 30 * 0.3048));
}

TEST_CASE("a band's unit and scale are read in full, or refused") {
    const Copied raster{"web_mercator.tif", "a.tif"};
    const auto with_band = [&](const std::string& elements, const ReadOptions& options = {}) {
        return raster.with("a.tif.aux.xml",
                           "<PAMDataset><PAMRasterBand band='1'>" + elements + "</PAMRasterBand></PAMDataset>",
                           options);
    };
    for (const std::string unit : {"m NAVD88", "metres above sea level", "None", "n/a", "elevation"}) {
        CAPTURE(unit);
        CHECK(must(with_band("<UnitType>" + unit + "</UnitType>")).height_unit == 1);
    }
    for (const std::string unit : {"0.1 m", "1/100 ft", "m*10", "meters x 100", "metres below sea level"}) {
        CHECK(fails(with_band("<UnitType>" + unit + "</UnitType>"), ErrorCode::ambiguous, unit));
    }
    const Heightmap told = must(with_band("<UnitType>mAHD</UnitType>", {.cell_unit = CellUnit::metres}));
    CHECK(is_about(told.cell_size_x, 15, 1e-3));
    CHECK(values_of(with_band("<NoDataValue/>")) == plane());
    CHECK(fails(with_band("<Scale>0</Scale>"), ErrorCode::corrupt, "leave no heights"));
    CHECK(fails(with_band("<Offset>nan</Offset>"), ErrorCode::corrupt, "leave no heights"));
}

TEST_CASE("the option no_data marks a depth as the file stores it") {
    CHECK(values_of(load("depths.tif", {.no_data = -103})) == holed_plane());
}

TEST_CASE("with a cell size, a turned raster is read as it lies") {
    const Result<Heightmap> ground = load("turned_10_degrees.tif", {.cell_size = 30});
    CHECK(values_of(ground) == plane());
    CHECK(ground->georeference.empty());
}

TEST_CASE("a grid of levels takes its scale and place from the .prj beside it") {
    const TemporaryFolder folder;
    put_file(folder / "level.asc", "ncols 2 nrows 1 xllcorner 984250 yllcorner 200000 cellsize 100 3 4");
    put_file(folder / "level.prj", "EPSG:2263");
    const Map map = must(load_asc_tiers(folder / "level.asc", "", ""));
    CHECK(is_about(map.cell_size, 100 * us_foot));
    CHECK(map.georeference.west == 984250);
}

TEST_CASE("what cannot be measured is refused with its cure") {
    CHECK(fails(load("turned_10_degrees.tif"), ErrorCode::unsupported, "by 10 degrees: warp it"));
    CHECK(fails(load("band_in_kelvin.tif"), ErrorCode::ambiguous, "'K'"));
    CHECK(must(load("band_in_kelvin.tif", {.cell_unit = CellUnit::metres})).height_unit == 1);
    const FileBytes unlisted = with_numbers("int16_strips.tif", GeoKey{3072, 0, 1, 32633}, {3072, 0, 1, 1234});
    CHECK(fails(decode_tiff(unlisted), ErrorCode::unsupported, "EPSG:1234"));
    CHECK(must(decode_tiff(unlisted, {.cell_unit = CellUnit::metres})).cell_size_x == 30);
    CHECK(fails(Copied{"grey16.png", "a.png"}.with("a.png.aux.xml", "<PAMDataset><SRS>"), ErrorCode::corrupt,
                ".aux.xml"));
    CHECK(fails(Copied{"north_first.raw", "a.raw"}.with("a.hdr", "ENVI\n"), ErrorCode::unsupported, "gdal_translate"));
}

TEST_CASE("a projection with an absurd number is refused") {
    // Its origin, standard parallel, false easting and northing, and the two radii of the Moon.
    const std::array<double, 7> sound{0, 0, 60, 0, 0, 1'737'400, 1'737'400};
    const FileBytes own_unit =
        with_numbers(with_numbers("spelled_out.tif", GeoKey{3076, 0, 1, 9001}, {3076, 0, 1, 32767}),
                     GeoKey{3078, 34736, 1, 2}, {3077, 34736, 1, 2});
    for (const double absurd : {1e300, -1e60, 2e12, std::numeric_limits<double>::quiet_NaN()}) {
        for (std::size_t i = 0; i < sound.size(); ++i) {
            CAPTURE(absurd, i);
            std::array<double, 7> numbers = sound;
            numbers[i] = absurd;
            const FileBytes file = with_numbers("spelled_out.tif", sound, numbers);
            CHECK(fails(decode_tiff(file), ErrorCode::corrupt, "not within 10^12 of zero"));
            CHECK(decode_tiff(file, {.cell_unit = CellUnit::metres}));
        }
        const FileBytes file = with_numbers(own_unit, std::array{60.0}, {absurd});
        CHECK(fails(decode_tiff(file), ErrorCode::corrupt, "not within 10^12 of zero"));
    }
}
