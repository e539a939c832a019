#include <elevation/detail/formats/byte_writer.hpp>
#include <elevation/formats/asc.hpp>

#include "formats/sample_bytes.hpp"
#include "support/maps.hpp"

using namespace elevation;
using namespace elevation::test;

namespace {

const std::string header = "ncols 3\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 2.5\nNODATA_value -9999\n";
const std::string clean = header + "1.5 -2 3\n4000 -9999 0.25\n";
const Values clean_values{4000, gap, 0.25, 1.5, -2, 3};

Result<Heightmap> read(const std::string& text, const ReadOptions& options = {}) {
    return decode_asc(bytes_of(text), options);
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
    for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
        text.replace(at, from.size(), to);
    }
    return text;
}

std::string utf16(std::string_view text, bool big_endian) {
    std::string wide = big_endian ? "\xFE\xFF" : "\xFF\xFE";
    for (const char letter : text) {
        wide += big_endian ? std::string{'\0', letter} : std::string{letter, '\0'};
    }
    return wide;
}

Result<Heightmap> placed(const std::string& position, const ReadOptions& options = {}) {
    return read("ncols 2\nnrows 2\n" + position + "\n1 2\n3 4\n", options);
}

Result<Map> tiers(const std::string& level, const std::string& ramp = "", const std::string& blocked = "") {
    return decode_asc_tiers(bytes_of(level), bytes_of(ramp), bytes_of(blocked));
}

} // namespace

TEST_CASE("an ASCII grid has its north row first") {
    CHECK(values_of(read(clean)) == clean_values);
    const Map map = must(to_map(must(read(clean))));
    CHECK(map.size == Size{2, 1});
    CHECK(map.cell_size == 2.5);
    CHECK(map.smooth_scale == 0.4F);
}

TEST_CASE("a grid as people save it reads as the clean one") {
    for (const std::string& text : {
             replaced(clean, "\n", "\r\n"),
             replaced(clean, "\n", "\r"),
             replaced(clean, "\n", "  \n\n \t"),
             replaced(clean, " ", "\t"),
             replaced(clean, " ", ";"),
             replaced(clean, " ", ","),
             replaced(clean, " ", ", "),
             replaced(clean, " ", "\xC2\xA0"),
             replaced(clean, "-", "\xE2\x88\x92"),
             replaced(clean, ".", ","),
             replaced(replaced(clean, ".", ","), " ", ";"),
             replaced(replaced(replaced(clean, "ncols ", "NCOLS = "), "NODATA_value", "NoData_Value:"), "corner",
                      "CENTER"),
             "\xEF\xBB\xBF" + clean,
             utf16(clean, false),
             utf16(clean, true),
             "Survey of 2024\n# by hand\n" + clean + "# end\x1A",
             clean.substr(0, clean.size() - 1),
             header + "1.5 -2\n3 4000\n-9999\n0.25",
             header + "+15e-1 -2.000 0.3D+01 4E3 -9999.0 .25",
             header + "\"1.5\" -2 3\n4,000.0 NaN 0.25\n",
             header + "1,5 -2 3\n4.000,0 -9.999 0,25\n",
             std::string{
                 "cellsize 2.5\nnodata_value nan\nnrows 2\nncols 3\nbyteorder lsbfirst\n1.5 -2 3 4000 nan 0.25"},
         }) {
        CAPTURE(text);
        CHECK(values_of(read(text)) == clean_values);
        CHECK(must(read(text)).cell_size_x == 2.5);
    }
}

TEST_CASE("1,234 is read as neither number until something settles it") {
    const std::string text = header + "1 2 3\n4 1,234 6\n";
    CHECK(fails(read(text), ErrorCode::ambiguous, "line 8: '1,234'"));
    CHECK(fails(read(text), ErrorCode::ambiguous, "option decimal_mark"));
    CHECK(values_of(read(text, {.decimal_mark = DecimalMark::comma}))[1] == 1.234F);
    CHECK(values_of(read(text, {.decimal_mark = DecimalMark::point}))[1] == 1234);
    CHECK(values_of(read(replaced(text, "2.5", "2,5")))[1] == 1.234F);
    CHECK(values_of(read(replaced(text, " 6\n", " 0,125\n")))[1] == 1.234F);
    CHECK(values_of(read(replaced(text, " 6\n", " 125,125\n")))[1] == 1.234F);
    CHECK(fails(read(header + "1,5 2 3\n4 1.234 6\n"), ErrorCode::ambiguous, "'1.234'"));
}

TEST_CASE("half a grid of decimal commas does not pass for a whole one of integers") {
    CHECK(fails(read(header + "1,5 2,5 3,5\n"), ErrorCode::corrupt, "3 values"));
}

TEST_CASE("cells in degrees become metres") {
    const Heightmap fine = must(placed("xllcorner 10\nyllcorner 59.999\ncellsize 0.001"));
    CHECK(detail::magnitude(fine.cell_size_x - 55.800) < 0.001);
    CHECK(detail::magnitude(fine.cell_size_y - 111.412) < 0.001);
    CHECK(must(placed("xllcorner 500000\nyllcorner 4000000\ncellsize 0.005")).cell_size_x == 0.005);
    CHECK(must(placed("xllcorner 0\nyllcorner 0\ncellsize 0.1")).cell_size_x == 0.1);
    CHECK(must(placed("dx 2\ndy 3")).cell_size_y == 3);
    CHECK(must(placed("")).cell_size_x == 0);

    const std::string either = "xllcorner 10\nyllcorner -0.1\ncellsize 0.1";
    CHECK(fails(placed(either), ErrorCode::ambiguous, "option cell_unit"));
    CHECK(must(placed(either, {.cell_unit = CellUnit::metres})).cell_size_x == 0.1);
    CHECK(detail::magnitude(must(placed(either, {.cell_unit = CellUnit::degrees})).cell_size_x - 11131.95) < 0.01);
    CHECK(must(placed(either, {.cell_size = 7})).cell_size_y == 7);
    CHECK(must(to_map(must(placed("cellsize 10", {.cell_unit = CellUnit::feet})))).smooth_scale == 0.1F);
    CHECK(must(placed("cellsize 10", {.cell_unit = CellUnit::feet, .cell_size = 7})).height_unit == 0.3048);
}

TEST_CASE("a damaged grid names its fault, and a huge claim costs nothing") {
    CHECK(fails(read(header + "1 2 3\n4 5\n"), ErrorCode::corrupt, "5 values"));
    CHECK(fails(read(header + "1 2 3\n4 5 6 7\n"), ErrorCode::corrupt, "7 values"));
    CHECK(fails(read(header + "1 2 3\r\n4 5m 6\n"), ErrorCode::corrupt, "line 8: '5m'"));
    CHECK(fails(read(header + "1 2 3\n4 1e39 6\n"), ErrorCode::corrupt, "too large"));
    CHECK(fails(read("ncols 4\n" + clean), ErrorCode::corrupt, "twice"));
    CHECK(fails(read(replaced(clean, "nrows 2\n", "")), ErrorCode::corrupt, "no nrows"));
    CHECK(fails(read(replaced(clean, "nrows 2", "nrows 2.5")), ErrorCode::corrupt, "nrows is '2.5'"));
    CHECK(fails(read(replaced(clean, "cellsize 2.5", "cellsize")), ErrorCode::corrupt, "no value"));
    CHECK(fails(read(replaced(clean, "2.5", "-1")), ErrorCode::corrupt, "option cell_size"));

    CountingAllocator memory;
    CHECK(fails(decode_asc(bytes_of("ncols 1e30 nrows 9 1"), {}, memory.hook()), ErrorCode::too_large, "16384"));
    CHECK(fails(decode_asc(bytes_of("ncols 16000 nrows 16000 1"), {}, memory.hook()), ErrorCode::corrupt, "1 values"));
    CHECK(memory.allocations == 0);
    survives_refusals([](Allocator allocator) { return decode_asc(bytes_of(utf16(clean, true)), {}, allocator); });
}

TEST_CASE("the largest float is no data however it was rounded") {
    CHECK(values_of(read("ncols 2 nrows 1 nodata_value -3.40282e+38 -3.4028234663852886e+38 1")) == Values{gap, 1});
}

TEST_CASE("any float comes back from an ASCII grid bit for bit") {
    Random random{3};
    CornerLayer<float> heights = must(CornerLayer<float>::create({101, 60}));
    for (float& height : heights.cells()) {
        const auto any = std::bit_cast<float>(static_cast<std::uint32_t>(random.next()));
        height = random.below(2) == 0 ? static_cast<float>(random.below(16777216)) / 1999 : any;
        height = is_missing(height) ? missing_height : height;
    }
    std::copy_n(std::array{-9999.F, -0.F, 7.038531e-26F, -3.4028235e38F, 1e-45F}.begin(), 5, heights.cells().begin());
    Strided<float, Corner> strided{heights};
    const Heightmap loaded = must(decode_asc(must(encode_asc(strided.grid(), {.cell_size = 0.001}))));
    CHECK(difference(loaded.heights.grid(), heights.grid()) == same);
    CHECK(loaded.cell_size_x == 0.001);
    survives_refusals([&](Allocator allocator) {
        return encode_asc(heights.grid().window({0, 0, 3, 3}), {}, allocator);
    });
}

TEST_CASE("floats are spelled exactly where to_chars cannot spell them") {
    const auto spelled = [](auto number) {
        detail::Digits digits{};
        detail::spell_real_by_trial(number, digits);
        return std::string{digits.data()};
    };
    CHECK(spelled(0.1F) == "0.1");
    CHECK(spelled(-9999.0) == "-9999");
    CHECK(spelled(1.F / 3) == "0.33333334");
    CHECK(spelled(0.1 + 0.2) == "0.30000000000000004");
    CHECK(spelled(-3.4028235e38F) == "-3.4028235e+38");
}

TEST_CASE("integers of 32 bits are written in full, and unreachable ones as no data") {
    const std::array<std::uint32_t, 4> costs{0, 4294967294, 16777217, 4294967295};
    CHECK(text_of(must(encode_asc(Grid{costs.data(), {2, 2}}, {.missing = 4294967295}))) ==
          "ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 1\nNODATA_value -9999\n16777217 -9999\n0 4294967294\n");
    const std::array<std::int32_t, 2> signed_values{-9999, INT32_MIN};
    CHECK(text_of(must(encode_asc(Grid{signed_values.data(), {2, 1}}))).ends_with(" -99999\n-9999 -2147483648\n"));
    CHECK(fails(encode_asc(Grid<const float>{}), ErrorCode::invalid_argument, "absent"));
    CHECK(fails(encode_asc(Grid{costs.data(), {2, 2}}, {.cell_size = 0}), ErrorCode::invalid_argument, "cell_size"));
}

TEST_CASE("levels, ramps and blocked tiles come back from their grids") {
    const Map map = random_map(4, {17, 9});
    const Map loaded =
        must(decode_asc_tiers(must(encode_asc(map.level)), must(encode_asc(map.ramp)), must(encode_asc(map.blocked))));
    CHECK(difference(loaded.level.grid(), map.level.grid()) == same);
    CHECK(difference(loaded.ramp.grid(), map.ramp.grid()) == same);
    CHECK(difference(loaded.blocked.grid(), map.blocked.grid()) == same);
    CHECK(loaded.holes.empty());
    CHECK(must(tiers(header + "0 1 2.0 3 4 255")).ramp.empty());
}

TEST_CASE("a tile with no level is a hole") {
    const Map map = must(tiers(header + "1 1 -9999\n1 1 1", header + "-9999 1 1\n1 1 1"));
    CHECK(map.holes[{2, 1}] == 1);
    CHECK(map.blocked[{2, 1}] == blocked_by::hole);
    CHECK(map.tiers().is_open({0, 1}));
    CHECK(map.ramp[{0, 1}] == 0);
}

TEST_CASE("a grid of levels holds whole numbers from 0 to 255, in one size") {
    const std::string flat = header + "0 0 0\n0 0 0";
    CHECK(fails(tiers(header + "0 0 0\n0 1.5 0"), ErrorCode::corrupt, "level: line 8: tile (1, 0) is 1.5"));
    CHECK(fails(tiers(header + "0 0 0\n0 1.000000001 0"), ErrorCode::corrupt, "whole number"));
    CHECK(fails(tiers(header + "0 0 256\n0 0 0"), ErrorCode::corrupt, "(2, 1) is 256"));
    CHECK(fails(tiers(flat, header + "0 0 -1\n0 0 0"), ErrorCode::corrupt, "ramp: line 7"));
    CHECK(fails(tiers(flat, "", "ncols 2 nrows 3 0 0 0 0 0 0"), ErrorCode::size_mismatch,
                "blocked: it is 2 x 3, and level is 3 x 2"));
}
