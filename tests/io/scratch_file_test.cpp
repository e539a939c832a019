// A shared library hides the class.
#if !defined(_WIN32) && !defined(ELEVATION_SHARED)

#include "../../src/io/system/file_system.hpp"

#include <catch2/catch_test_macros.hpp>

#include <unistd.h>

TEST_CASE("a scratch file reads from its start where opening /dev/fd duplicates the descriptor, as on macOS") {
    const std::string_view text = "MPQ";
    elevation::detail::ScratchFile scratch;
    REQUIRE(scratch.create(std::as_bytes(std::span{text})).ok());

    const int duplicate = ::dup(std::stoi(scratch.path().filename().string()));
    std::array<char, 8> read{};
    CHECK(::read(duplicate, read.data(), read.size() - 1) == 3);
    CHECK(std::string{read.data()} == "MPQ");
    ::close(duplicate);
}

#endif
