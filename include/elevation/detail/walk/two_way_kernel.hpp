#pragma once

// A corner a lane. A shift by four lays each step's bit on that of its reverse, so one exclusive or compares them.
// Doubts pile up unmasked and are read once. If there is any, the scalar back end names the step.

#include <elevation/detail/simd/batch.hpp>
#include <elevation/detail/walk/two_way_job.hpp>

namespace elevation::detail::inline ELEVATION_ISA {

class ExitDoubts {
public:
    using Bytes = Batch<std::uint8_t>;

    // NOLINTNEXTLINE(modernize-use-equals-default): GCC builds an implicit one without the single header's target.
    ELEVATION_INLINE ExitDoubts() {}

    /// Tests `count` corners between two rows: the steps across each, and those on its south and west.
    template <bool AlsoEast, bool AlsoNorth>
    ELEVATION_INLINE void test(const std::uint8_t* south, const std::uint8_t* north, std::int32_t count) {
        test<AlsoEast, AlsoNorth>(load_first(south, count), load_first(south + 1, count), load_first(north, count),
                                  load_first(north + 1, count));
    }

    /// A row that is shorter than a vector, where whole vectors may be read. `kept` marks the lanes of its corners.
    ELEVATION_INLINE void test_short_row(const std::uint8_t* south, const std::uint8_t* north, Bytes kept) {
        test<true, false>(Bytes::load_unaligned(south) & kept, Bytes::load_unaligned(south + 1) & kept,
                          Bytes::load_unaligned(north) & kept, Bytes::load_unaligned(north + 1) & kept);
    }

    template <bool AlsoEast, bool AlsoNorth>
    ELEVATION_INLINE void test(Bytes south_west, Bytes south_east, Bytes north_west, Bytes north_east) {
        west_ |= raised<4>(south_west) ^ south_east;
        south_west_ |= raised<4>(south_west) ^ north_east;
        south_ |= raised<4>(south_west) ^ north_west;
        south_east_ |= raised<4>(south_east) ^ north_west;
        test_sides(south_west);
        if constexpr (AlsoEast) {
            south_ |= raised<4>(south_east) ^ north_east;
            test_sides(south_east);
        }
        if constexpr (AlsoNorth) {
            west_ |= raised<4>(north_west) ^ north_east;
            test_sides(north_west);
            test_sides(north_east);
        }
    }

    template <bool AlsoNorth>
    ELEVATION_INLINE void test_row(const std::uint8_t* south, const std::uint8_t* north, std::int32_t corners) {
        for (std::int32_t x = 0; x + lanes<std::uint8_t> < corners; x += lanes<std::uint8_t>) {
            test<false, AlsoNorth>(south + x, north + x, lanes<std::uint8_t>);
        }
        const std::int32_t last = larger(corners - lanes<std::uint8_t>, 0);
        test<true, AlsoNorth>(south + last, north + last, corners);
    }

    [[nodiscard]] ELEVATION_INLINE bool any() const {
        const Bytes doubts = (west_ & Bytes{exit_bit(Direction::west)}) |
                             (south_west_ & Bytes{exit_bit(Direction::south_west)}) |
                             (south_ & Bytes{exit_bit(Direction::south)}) |
                             ((south_east_ | last_side_) & Bytes{exit_bit(Direction::south_east)}) |
                             (sides_before_ & Bytes{0xAA}) | (sides_after_ & Bytes{0x54});
        return xsimd::any(doubts != Bytes{0});
    }

private:
    /// The low bits of each lane are rubbish.
    template <int Bits>
    static ELEVATION_INLINE Bytes raised(Bytes exits) {
        return xsimd::bitwise_cast<std::uint8_t>(xsimd::bitwise_cast<std::uint16_t>(exits) << Bits);
    }

    /// A diagonal's sides are the bits before and after its own. South-east's second is bit 0.
    ELEVATION_INLINE void test_sides(Bytes exits) {
        const Bytes doubled = exits + exits;
        sides_before_ |= xsimd::bitwise_andnot(exits, doubled);
        sides_after_ |= xsimd::bitwise_andnot(doubled, exits);
        last_side_ |= xsimd::bitwise_andnot(exits, raised<7>(exits));
    }

    Bytes west_{0};
    Bytes south_west_{0};
    Bytes south_{0};
    Bytes south_east_{0};
    Bytes sides_before_{0};
    Bytes sides_after_{0};
    Bytes last_side_{0};
};

inline void run_vector(const TwoWayJob& job) {
    const Grid<const std::uint8_t> exits = job.exits;
    const Size corners{exits.width() - 1, exits.height() - 1};
    if (corners.width < 1 || corners.height < 1) {
        return run_scalar(job);
    }
    ExitDoubts doubts;
    std::int32_t y = 0;
    if (corners.width < lanes<std::uint8_t> && exits.stride() == exits.width()) {
        // Reading part of a vector is slow, and here what follows a row is the next one.
        std::uint8_t marks[lanes<std::uint8_t>];
        for (std::int32_t x = 0; x < lanes<std::uint8_t>; ++x) {
            marks[x] = x < corners.width ? 0xFF : 0;
        }
        const ExitDoubts::Bytes kept = ExitDoubts::Bytes::load_unaligned(marks);
        for (; (corners.height - y) * exits.width() > lanes<std::uint8_t> && y + 1 < corners.height; ++y) {
            doubts.test_short_row(exits.row(y), exits.row(y + 1), kept);
        }
    }
    for (; y + 1 < corners.height; ++y) {
        doubts.test_row<false>(exits.row(y), exits.row(y + 1), corners.width);
    }
    doubts.test_row<true>(exits.row(corners.height - 1), exits.row(corners.height), corners.width);
    if (doubts.any()) {
        run_scalar(job);
    }
}

} // namespace elevation::detail::inline ELEVATION_ISA

ELEVATION_KERNEL(TwoWayJob);
