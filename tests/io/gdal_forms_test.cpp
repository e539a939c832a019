// One small grid, in each form that gdal_translate writes it in.

#include <elevation/formats/asc.hpp>

#include "ground_checks.hpp"

#include <cstdlib>

using namespace elevation;
using namespace elevation::test;

namespace {

class Translator {
public:
    Translator() {
        if (!runs("gdal_translate --version")) {
            SKIP("GDAL's programs are not on PATH");
        }
    }

    /// `flags` start with the extension to write.
    [[nodiscard]] Result<Heightmap> through(const std::string& flags, const std::string& source = "plane.asc",
                                            const ReadOptions& options = {}) {
        const std::size_t space = flags.find(' ');
        last_ = folder_ / (std::to_string(++count_) + flags.substr(0, space));
        translate(flags.substr(space), fixture("heightmaps/" + source), last_);
        return load_heightmap(last_, options);
    }

    /// GDAL's own reading of the first band of the last file.
    [[nodiscard]] Values as_gdal_reads_it() const {
        translate("-b 1 -ot Float32 -of AAIGrid", last_, folder_ / "back.asc");
        return values_of(decode_asc(file_bytes(folder_ / "back.asc")));
    }

private:
    void translate(const std::string& flags, const std::string& from, const std::string& to) const {
        REQUIRE(runs("gdal_translate " + flags + " \"" + from + "\" \"" + to + "\""));
    }

    [[nodiscard]] bool runs(const std::string& command) const {
        // NOLINTNEXTLINE(bugprone-command-processor): running GDAL's programs is the point.
        return std::system((command + " > \"" + folder_ / "log" + "\" 2>&1").c_str()) == 0;
    }

    TemporaryFolder folder_;
    std::string last_;
    std::int32_t count_ = 0;
};

} // namespace

TEST_CASE("GDAL's types, codecs and layouts that lose nothing give the ground and its place back") {
    Translator gdal;
    const std::string tiles = " -co TILED=YES -co BLOCKXSIZE=16 -co BLOCKYSIZE=16";
    for (const std::string& flags : std::vector<std::string>{
             ".tif -ot UInt32 -co COMPRESS=ZSTD -co PREDICTOR=2 -co BIGTIFF=YES -co ENDIANNESS=BIG",
             ".tif -ot Float64 -co COMPRESS=LZMA" + tiles, ".tif -ot Float32 -co COMPRESS=LZW -co PREDICTOR=3",
             ".tif -ot Float32 -co COMPRESS=LERC" + tiles, ".tif -ot Int16 -co COMPRESS=LERC_DEFLATE -co BLOCKYSIZE=5",
             ".tif -ot UInt16 -co NBITS=11 -co COMPRESS=PACKBITS" + tiles,
             ".tif -ot UInt16 -co NBITS=13 -b 1 -b mask -b mask -co ENDIANNESS=BIG",
             ".tif -ot UInt32 -co NBITS=31 -b 1 -b mask -co INTERLEAVE=BAND",
             ".tif -of COG -co BLOCKSIZE=128 -co OVERVIEW_COUNT=2 -a_srs EPSG:32633",
             ".tif -mo AREA_OR_POINT=Point -a_srs EPSG:32633 -co GEOTIFF_VERSION=1.1",
             ".tif -co PROFILE=BASELINE -scale 100 101 0 4 -a_scale 0.25 -a_offset 100",
             ".tif -co PROFILE=GeoTIFF -scale 100 101 0 4 -a_scale 0.25 -a_offset 100",
             ".png -ot UInt16 -co WORLDFILE=YES --config GDAL_PAM_ENABLED NO", ".pgm -of PNM -ot UInt16",
             ".asc -ot Float32 -scale 100 101 0 4 -a_scale 0.25 -a_offset 100"}) {
        CAPTURE(flags);
        const Result<Heightmap> ground = gdal.through(flags);
        CHECK(values_of(ground) == plane());
        CHECK(ground->cell_size_x == 30);
        CHECK(ground->georeference.west == 500015);
        CHECK(ground->georeference.south == 4000015);
    }
}

TEST_CASE("GDAL's forms that lose something read as GDAL reads them") {
    Translator gdal;
    for (const char* const flags :
         {".tif -ot Byte -scale 100 1344 0 1 -co NBITS=1 -co COMPRESS=CCITTFAX4",
          ".tif -ot Byte -scale 100 1344 0 7 -co NBITS=3", ".tif -ot Byte -scale -co COMPRESS=JPEG",
          ".tif -ot Byte -scale -b 1 -b 1 -b 1 -co COMPRESS=JPEG -co PHOTOMETRIC=YCBCR",
          ".tif -ot Float32 -co COMPRESS=LERC_ZSTD -co MAX_Z_ERROR=2",
          ".tif -ot Float32 -scale 0 7 0 1 -co NBITS=16"}) {
        CAPTURE(flags);
        const Values ours = values_of(gdal.through(flags, "plane.asc", {.encoding = PixelEncoding::red}));
        CHECK(ours == gdal.as_gdal_reads_it());
    }
}

TEST_CASE("each way in which GDAL marks a void gives a missing height") {
    Translator gdal;
    const std::string masked = " -a_nodata none -mask mask";
    for (const std::string& flags : std::vector<std::string>{
             ".tif -ot Float32 -co COMPRESS=LERC", ".tif -co PROFILE=BASELINE", ".asc -ot Float32",
             ".tif -of COG -co BLOCKSIZE=128 -co OVERVIEW_COUNT=2" + masked,
             ".tif --config GDAL_TIFF_INTERNAL_MASK NO" + masked, ".png -ot UInt16" + masked,
             ".tif -ot UInt16 -a_nodata none -b 1 -b mask -co ALPHA=YES",
             ".tif -ot UInt16 -a_nodata none -b 1 -b mask -b 1 -co ALPHA=YES -co INTERLEAVE=BAND"}) {
        CAPTURE(flags);
        CHECK(values_of(gdal.through(flags, "no_data.tif")) == holed_plane());
    }
}

TEST_CASE("each kind of coordinate system that GDAL writes gives true cells") {
    struct System {
        const char* name;
        const char* corners; ///< Of cells that are 30 units wide, or a thousandth of an angle.
        double x;
        double y;
        double up = 1;
    };
    // Each figure follows from the projection's own formula.
    const std::vector<System> systems{
        {"EPSG:2227+6360", "6000000 2000540 6000570 2000000", 30 * us_foot, 30 * us_foot, us_foot},
        {"EPSG:31467", "3500000 5500540 3500570 5500000", 30, 30},
        {"EPSG:3395", "0 8362969 570 8362429", 15.0378, 15.0378},
        {"EPSG:3031", "-285 270 285 -270", 30.8398, 30.8398},
        {"EPSG:8857", "-285 270 285 -270", 34.8600, 25.8175},
        {"EPSG:4807", "0 0.009 0.019 -0.009", 100.1893, 99.5078},
        {"+proj=merc +lat_ts=60 +R=6371000", "0 270 570 -270", 60, 60},
        {"+proj=merc +k=0.5 +R=6371000", "0 270 570 -270", 60, 60},
        {"+proj=tmerc +axis=wsu +lon_0=15 +ellps=WGS84", "0 2500540 570 2500000", 30, 30},
        {"+proj=tmerc +k=0.5 +ellps=GRS80 +units=ft", "0 540 570 0", 60 * 0.3048, 60 * 0.3048, 0.3048}};
    Translator gdal;
    for (const System& system : systems) {
        for (const std::string extension : {".tif", ".asc"}) {
            CAPTURE(system.name, extension);
            const Heightmap ground =
                must(gdal.through(extension + " -a_srs \"" + system.name + "\" -a_ullr " + system.corners));
            CHECK(is_about(ground.cell_size_x, system.x, 1e-4));
            CHECK(is_about(ground.cell_size_y, system.y, 1e-4));
            CHECK(is_about(ground.height_unit, system.up));
        }
    }
}

TEST_CASE("GDAL's other forms are refused with the cause and the cure") {
    Translator gdal;
    const std::vector<std::pair<const char*, const char*>> refusals{
        {".tif -ot CFloat32", "sample format 6 and colour model 1: convert it"},
        {".tif -ot UInt32 -co NBITS=24", "24 bits"},
        {".tif -gcp 0 0 0 0 -gcp 9 0 90 5 -gcp 0 9 5 -90", "control points say where it lies: warp it"},
        {".bil -of EHdr", "ESRI or ENVI raster, which cannot be read: convert it"},
        {".raw -of ENVI", "ESRI or ENVI raster, which cannot be read: convert it"}};
    for (const auto& refusal : refusals) {
        CHECK(fails(gdal.through(refusal.first), ErrorCode::unsupported, refusal.second));
    }
}
