#include <elevation/core/limits.hpp>
#include <elevation/detail/base/digest.hpp>

#include "support/outcomes.hpp"

namespace elevation::test {

TEST_CASE("a message spells out its parts on one line") {
    const Error error{ErrorCode::corrupt, "at ", Tile{-3, 4}, " of ", Size{5, 6}, ": ", 2.5F, " ", UINT64_MAX, "\n"};
    CHECK(std::string{error.within("a.elev").message()} == "a.elev: at (-3, 4) of 5 x 6: 2.5 18446744073709551615?");
    CHECK(error.within("a.elev").code() == ErrorCode::corrupt);
}

TEST_CASE("a long path loses its middle, and neither the cause nor half a character") {
    for (const char* start : {"/", "/a", "/ab"}) {
        std::string path = start;
        for (std::int32_t i = 0; i < 200; ++i) {
            path += "山";
        }
        std::string message = Error{ErrorCode::io, "the disk is full"}.within(path).message();
        CHECK(message.size() > 240);
        for (std::size_t at = message.find("山"); at != std::string::npos; at = message.find("山")) {
            message.erase(at, 3);
        }
        CHECK(message == start + std::string{"...: the disk is full"});
    }
}

TEST_CASE("success cannot be mistaken for an answer of yes") {
    STATIC_CHECK(std::is_constructible_v<bool, Result<int>>);
    STATIC_CHECK_FALSE(std::is_constructible_v<bool, Result<bool>>);
    STATIC_CHECK_FALSE(std::is_constructible_v<bool, Result<std::optional<Tile>>>);
    CHECK((Result<bool>{false}.ok() && Status{}.ok()));
    CHECK_FALSE(Result<bool>{Error{ErrorCode::busy}}.ok());
}

TEST_CASE("limits refuse a side or a need for memory before anything is allocated") {
    must(detail::admit({}, 16384, 16384, 8));
    CHECK(fails(detail::admit({}, 16385, 1, 1), ErrorCode::too_large, "limit of 16384"));
    CHECK(fails(detail::admit({.max_side = INT32_MAX}, 1, UINT32_MAX, 1), ErrorCode::too_large, "limit of 32768"));
    CHECK(fails(detail::admit({.max_bytes = 1000}, 99, 99, 1), ErrorCode::too_large, "10000 bytes"));
}

TEST_CASE("the digest is XXH64, however its input is cut") {
    const auto digest_of = [](std::string_view text) { return detail::Digest::of(std::as_bytes(std::span{text})); };
    CHECK(digest_of("") == 0xEF46DB3751D8E999U);
    CHECK(digest_of("abc") == 0x44BC2CF5AD770999U);
    constexpr std::string_view text = "The quick brown fox jumps over the lazy dog";
    CHECK(digest_of(text) == 0x0B242D361FDA71BCU);
    for (std::size_t cut = 0; cut <= text.size(); ++cut) {
        detail::Digest digest;
        digest.add(std::as_bytes(std::span{text}).first(cut));
        digest.add(std::as_bytes(std::span{text}).subspan(cut));
        CHECK(digest.value() == digest_of(text));
    }
}

} // namespace elevation::test
