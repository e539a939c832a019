#include <elevation/detail/base/checks.hpp>
#include <elevation/detail/base/random.hpp>

#include <catch2/catch_test_macros.hpp>

#include <set>

namespace elevation::test {
namespace {

/// Any window of the array, either way up, with or without padding.
template <class T>
Grid<const T> random_grid_in(const std::array<std::uint32_t, 128>& memory, detail::Random& random) {
    const Size size{random.between(1, 5), random.between(1, 5)};
    const T* const first = reinterpret_cast<const T*>(memory.data()) + random.between(0, 24);
    const Grid<const T> grid{first, size, size.height == 1 ? random.between(0, 9) : size.width + random.between(0, 9)};
    return random.between(0, 1) == 0 ? grid : grid.flipped();
}

template <class T>
void insert_bytes(Grid<const T> grid, std::multiset<const char*>& bytes) {
    for (std::int32_t y = 0; y < grid.height(); ++y) {
        for (std::size_t i = 0; i < static_cast<std::size_t>(grid.width()) * sizeof(T); ++i) {
            bytes.insert(reinterpret_cast<const char*>(grid.row(y)) + i);
        }
    }
}

template <class A, class B>
void check_sharing() {
    const std::array<std::uint32_t, 128> memory{};
    detail::Random random{sizeof(A) + sizeof(B)};
    for (std::int32_t trial = 0; trial < 3000; ++trial) {
        const Grid<const A> a = random_grid_in<A>(memory, random);
        const Grid<const B> b = random_grid_in<B>(memory, random);
        std::multiset<const char*> bytes;
        insert_bytes(a, bytes);
        insert_bytes(b, bytes);
        const bool shared = std::set<const char*>(bytes.begin(), bytes.end()).size() < bytes.size();
        CAPTURE(trial);
        REQUIRE(detail::share_memory(a, b) == shared);
    }
}

} // namespace

TEST_CASE("two grids share memory exactly when some byte lies in both") {
    check_sharing<std::uint8_t, std::uint8_t>();
    check_sharing<std::uint8_t, std::uint32_t>();
    check_sharing<std::uint32_t, std::uint16_t>();
}

TEST_CASE("windows side by side, and interleaved rows, share no memory") {
    std::array<std::uint8_t, 64> cells{};
    const Grid<std::uint8_t> all{cells.data(), {8, 8}};
    const Grid<std::uint8_t> west = all.window({0, 0, 4, 8});
    CHECK(!detail::share_memory(west, all.window({4, 0, 8, 8}).flipped()));
    CHECK(detail::share_memory(west, all.window({3, 7, 7, 8})));
    CHECK(
        !detail::share_memory(Grid<std::uint8_t>{all.row(0), {8, 4}, 16}, Grid<std::uint8_t>{all.row(1), {8, 4}, 16}));
    CHECK(!detail::share_memory(all, Grid<float>{}));
}

} // namespace elevation::test
