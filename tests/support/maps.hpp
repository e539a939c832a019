#pragma once

#include <elevation/core/map.hpp>
#include <elevation/detail/base/random.hpp>

#include "support/outcomes.hpp"

#include <cstring>

namespace elevation::test {

using detail::Random;

/// A map from rows of characters, the north row first: `0`..`9` are levels, `a`..`j` are ramps on levels 0..9, and
/// `#` is an obstacle on level 0.
Map draw(std::initializer_list<std::string_view> rows);

/// Patches of levels 0..3, about `patch` tiles wide, strewn with ramps and blocked tiles. Small patches hold every
/// awkward neighbourhood.
Map random_map(std::uint64_t seed, Size size, std::int32_t patch = 3);

/// Sizes that catch a kernel's edges: single rows and columns, and widths around each vector's.
std::span<const Size> awkward_sizes();

/// A copy of a grid as an engine might hold it: padded with rubbish, and north row first. An absent grid stays absent.
template <class T, class At = Tile>
class Strided {
public:
    explicit Strided(Grid<const T, At> source) : size_(source.size()) {
        if (source.empty()) {
            return;
        }
        cells_.resize(Size{size_.width + padding, size_.height}.area() - padding, static_cast<T>(0x5B));
        for (std::int32_t y = 0; y < size_.height; ++y) {
            std::memcpy(grid().row(y), source.row(y), static_cast<std::size_t>(size_.width) * sizeof(T));
        }
    }

    [[nodiscard]] Grid<T, At> grid() { return Grid<T, At>{cells_.data(), size_, size_.width + padding}.flipped(); }

    /// Whether nothing has been written between the rows.
    [[nodiscard]] bool padding_is_intact() const {
        const auto width = static_cast<std::size_t>(size_.width);
        for (std::size_t i = 0; i < cells_.size(); ++i) {
            if (i % (width + padding) >= width && cells_[i] != static_cast<T>(0x5B)) {
                return false;
            }
        }
        return true;
    }

private:
    static constexpr std::int32_t padding = 5;
    Size size_;
    std::vector<T> cells_;
};

/// Empty if the grids hold the same bits, and otherwise where they first differ: `CHECK(difference(a, b).empty())`
/// says less than `CHECK(difference(a, b) == same)`.
template <class A, class B, class At>
std::string difference(Grid<A, At> actual, Grid<B, At> expected) {
    static_assert(std::is_same_v<const A, const B>);
    if (actual.size() != expected.size()) {
        return Error{ErrorCode{}, "size ", actual.size(), ", not ", expected.size()}.message();
    }
    for (std::int32_t y = 0; y < actual.height(); ++y) {
        for (std::int32_t x = 0; x < actual.width(); ++x) {
            using Bytes = std::array<std::byte, sizeof(A)>;
            if (std::bit_cast<Bytes>(actual[{x, y}]) != std::bit_cast<Bytes>(expected[{x, y}])) {
                return Error{ErrorCode{}, Tile{x, y}, " is ", actual[{x, y}], ", not ", expected[{x, y}]}.message();
            }
        }
    }
    return {};
}

inline constexpr const char* same = "";

} // namespace elevation::test
