#pragma once

#include <elevation/core/workspace.hpp>

#include <catch2/catch_test_macros.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace elevation::test {

/// Ends the test with the error's message.
[[noreturn]] void fail_with(const Error& error);

/// The value of a call that must succeed.
template <class T>
T must(Result<T> result) {
    if (!result.ok()) {
        fail_with(result.error());
    }
    return *std::move(result);
}

inline void must(const Status& status) {
    if (!status) {
        fail_with(status.error());
    }
}

/// Whether `error` has this code and a message that holds `words`. If not, the test's log shows what it was.
bool is_error(const Error* error, ErrorCode code, std::string_view words);

template <class Outcome>
bool fails(const Outcome& outcome, ErrorCode code, std::string_view words) {
    return is_error(outcome.ok() ? nullptr : &outcome.error(), code, words);
}

/// A workspace for each back end that this machine runs, the scalar one first.
std::vector<Workspace> every_backend();

/// An allocator that counts its calls, and can be made to refuse them.
struct CountingAllocator {
    std::size_t allocations = 0;
    std::size_t live_bytes = 0;
    std::size_t peak_bytes = 0;
    std::size_t refuse_after = SIZE_MAX; ///< This many allocations succeed.

    [[nodiscard]] Allocator hook();
};

} // namespace elevation::test

template <>
struct Catch::StringMaker<elevation::Tile> {
    static std::string convert(elevation::Tile tile);
};

template <>
struct Catch::StringMaker<elevation::Size> {
    static std::string convert(elevation::Size size);
};

template <>
struct Catch::StringMaker<elevation::Rect> {
    static std::string convert(elevation::Rect area);
};
