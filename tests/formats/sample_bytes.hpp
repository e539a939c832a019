#pragma once

// Files made by hand, a number at a time.

#include <elevation/core/missing.hpp>
#include <elevation/detail/base/bytes.hpp>
#include <elevation/formats/heightmap.hpp>

#include "support/outcomes.hpp"

namespace elevation::test {

using FileBytes = std::vector<std::byte>;

inline FileBytes bytes_of(std::string_view text) {
    const std::span<const std::byte> bytes = std::as_bytes(std::span{text});
    return {bytes.begin(), bytes.end()};
}

inline FileBytes bytes_of(const Buffer<std::byte>& buffer) { return {buffer.begin(), buffer.end()}; }

inline std::string text_of(std::span<const std::byte> bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

template <std::endian Order = std::endian::little, class... T>
void add(FileBytes& file, T... numbers) {
    ((file.resize(file.size() + sizeof(T)), detail::write_number<T, Order>(&file[file.size() - sizeof(T)], numbers)),
     ...);
}

template <std::endian Order = std::endian::little, class T>
FileBytes patched(FileBytes file, std::size_t at, T number) {
    detail::write_number<T, Order>(&file.at(at), number);
    return file;
}

/// What `values_of` gives for a missing height, since a NaN equals nothing.
inline constexpr float gap = -1234.5F;

using Values = std::vector<float>;

/// The south row first.
inline Values values_of(const Result<Heightmap>& heightmap) {
    if (!heightmap) {
        fail_with(heightmap.error());
    }
    Values values;
    for (const float height : heightmap->heights.cells()) {
        values.push_back(is_missing(height) ? gap : height);
    }
    return values;
}

/// Refuses each of a call's allocations in turn. Every refusal must be reported, and leak nothing.
template <class Call>
void survives_refusals(Call call) {
    for (std::size_t allowed = 0;; ++allowed) {
        CountingAllocator memory{.refuse_after = allowed};
        const auto outcome = call(memory.hook());
        if (outcome) {
            CHECK(allowed > 0);
            return;
        }
        REQUIRE(fails(outcome, ErrorCode::out_of_memory, ""));
        REQUIRE(memory.live_bytes == 0);
    }
}

} // namespace elevation::test
