#include <elevation/formats/moving_ai.hpp>
#include <elevation/io.hpp>

#include "support/files.hpp"
#include "support/maps.hpp"

namespace elevation::test {
namespace {

Result<Map> read_moving_ai(std::string_view text, const ReadOptions& options = {}, Allocator allocator = {}) {
    return decode_moving_ai(std::as_bytes(std::span{text}), options, allocator);
}

TEST_CASE("a Moving AI map is known by its content, however it was saved, and its first row is the north") {
    const std::uint8_t blocking[]{0, 0, 0, 2, 0, 0, 2, 0, 0, 0, 0, 2, 0, 0, 4};
    const std::string clean = file_text(fixture("yard.map"));
    std::string wide = "\xFF\xFE";
    for (const char letter : clean) {
        wide += {letter, '\0'};
    }
    const std::string loose =
        "\xEF\xBB\xBF# A yard\r\nTYPE\tOctile\r\nWidth 5\r\nHeight 3\r\nMAP\r\n\r\n.@.GW \r.T.S.\n...O.";
    for (const std::string& text : {clean, wide, loose}) {
        const Map map = must(decode_map(std::as_bytes(std::span{text})));
        CHECK(difference(map.blocked.grid(), Grid<const std::uint8_t>{blocking, {5, 3}}) == same);
    }
}

TEST_CASE("a damaged Moving AI map gets an error that names the cause") {
    const std::string header = "type octile\nheight 2\nwidth 3\nmap\n";
    const std::pair<std::string, std::string_view> faults[]{
        {header + "...\n", "it has 1 rows, and its height is 2"},
        {header + "...\n..\n", "line 6: the row has 2 tiles"},
        {header + "...\n.x.\n", "line 6: column 2 holds 'x'"},
        {header + "...\n...\n...\n", "line 7: it has more rows"},
        {"type hex\n", "its type is 'hex'"},
        {"type octile\nheight -2\n", "line 2: its height is '-2'"},
        {"type octile\nheight 2\nheight 2\n", "height twice"},
        {"type octile\nheight 2\nmap\n", "no width"},
        {"type octile\nheight 2\nwidth 3\n...\n", "line 4: '...' is none of"},
        {"type octile\n", "truncated"}};
    for (const auto& [text, words] : faults) {
        CHECK(fails(read_moving_ai(text), ErrorCode::corrupt, words));
    }
    CountingAllocator counter;
    CHECK(fails(read_moving_ai("height 9000 width 9000 map", {}, counter.hook()), ErrorCode::corrupt, "truncated"));
    CHECK(fails(read_moving_ai("height 99999999999 width 1 map", {}, counter.hook()), ErrorCode::too_large, "16384"));
    CHECK(counter.allocations == 0);
}

} // namespace
} // namespace elevation::test
