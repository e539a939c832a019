// The sight of 1,000 units, with a radius of 6 and of 12, beside the loop that a game would write.

#include <elevation/tiers/sight.hpp>

#include "harness/contest.hpp"

#include <algorithm>
#include <deque>
#include <random>

namespace elevation::bench {
namespace {

/// Whole tiles and the default bias, which is all that this army needs. Compilers vectorise the branchless form.
template <bool Branchless>
[[gnu::always_inline]] inline void plain_loop(Grid<const std::uint8_t> level, const std::vector<Viewer>& army,
                                              std::uint8_t* seen) {
    const std::int32_t width = level.width();
    for (const Viewer viewer : army) {
        const std::int32_t reach = viewer.radius_256ths / sight_unit + level[viewer.tile];
        const Rect box = Rect::at(viewer.tile).grown(reach).clipped(Rect::of(level.size()));
        for (std::int32_t y = box.y0; y < box.y1; ++y) {
            const std::uint8_t* __restrict const levels = level.row(y);
            std::uint8_t* __restrict const row = seen + std::ptrdiff_t{y} * width;
            const std::int32_t dy = y - viewer.tile.y;
            for (std::int32_t x = box.x0; x < box.x1; ++x) {
                const std::int32_t dx = x - viewer.tile.x;
                const std::int32_t range = reach - levels[x];
                if constexpr (Branchless) {
                    row[x] |= static_cast<std::uint8_t>(static_cast<int>(range >= 0) &
                                                        static_cast<int>(dx * dx + dy * dy <= range * range));
                } else if (range >= 0 && dx * dx + dy * dy <= range * range) {
                    row[x] = 1;
                }
            }
        }
    }
}

using Loop = void (*)(Grid<const std::uint8_t>, const std::vector<Viewer>&, std::uint8_t*);

#if defined(__x86_64__) && defined(__GNUC__)
[[gnu::target("avx2")]] void plain_loop_for_avx2(Grid<const std::uint8_t> level, const std::vector<Viewer>& army,
                                                 std::uint8_t* seen) {
    plain_loop<true>(level, army, seen);
}

[[gnu::target("avx512f,avx512dq,avx512bw,avx512vl")]] void
plain_loop_for_avx512(Grid<const std::uint8_t> level, const std::vector<Viewer>& army, std::uint8_t* seen) {
    plain_loop<true>(level, army, seen);
}

/// Its conditional store becomes a masked one.
[[gnu::target("avx512f,avx512dq,avx512bw,avx512vl")]] void
branching_loop_for_avx512(Grid<const std::uint8_t> level, const std::vector<Viewer>& army, std::uint8_t* seen) {
    plain_loop<false>(level, army, seen);
}
#endif

std::vector<Row> race_army(const Contest& contest, std::int32_t radius) {
    const Map& map = contest.map();
    const Layer<std::uint8_t> flat = must(Layer<std::uint8_t>::create(map.size));
    const Grid<const std::uint8_t> level = map.level.empty() ? flat : map.level;
    std::minstd_rand random{7};
    const auto below = [&](std::int32_t count) {
        return static_cast<std::int32_t>(random() % static_cast<std::uint32_t>(count));
    };
    std::vector<Viewer> army(1000);
    for (Viewer& viewer : army) {
        viewer = {{below(map.size.width), below(map.size.height)}, radius * sight_unit};
    }

    Layer<std::uint64_t> words = must(Layer<std::uint64_t>::create(bit_words(map.size)));
    Layer<std::uint8_t> expected = must(Layer<std::uint8_t>::create(map.size));
    plain_loop<false>(level, army, expected.cells().data());
    Race race{.job = "sight"};
    race.ours = [&](Workspace& workspace) {
        words.grid().fill(0);
        must(reveal(map.tiers(), army, BitGrid{words}, workspace));
    };
    std::deque<std::vector<std::uint8_t>> answers;
    const auto enter = [&](const char* name, Loop loop, bool uses_avx512 = false) {
        std::vector<std::uint8_t>& seen = answers.emplace_back(map.size.area());
        const auto run = [&, loop] {
            std::fill(seen.begin(), seen.end(), 0);
            loop(level, army, seen.data());
        };
        race.peers.push_back({name, run, uses_avx512, [&] { return take_answer(std::span{seen}, expected.cells()); }});
    };
    enter("plain loop", plain_loop<false>);
    enter("plain loop, branchless", plain_loop<true>);
#if defined(__x86_64__) && defined(__GNUC__)
    if (is_available(Backend::avx2)) {
        enter("plain loop, branchless, AVX2", plain_loop_for_avx2);
    }
    if (is_available(Backend::avx512)) {
        enter("plain loop, AVX-512", branching_loop_for_avx512, true);
        enter("plain loop, branchless, AVX-512", plain_loop_for_avx512, true);
    }
#endif
    race.disagreement = [&](Workspace&) -> std::string {
        for (std::int32_t y = 0; y < map.size.height; ++y) {
            for (std::int32_t x = 0; x < map.size.width; ++x) {
                if (BitGrid{words}.test({x, y}) != (expected[{x, y}] != 0)) {
                    return "they see different tiles";
                }
            }
        }
        return {};
    };
    return contest.measure(race);
}

void reveal_armies(Contest& contest) {
    for (const std::int32_t radius : {6, 12}) {
        for (Row& row : race_army(contest, radius)) {
            row.map = contest.map_name() + ", radius " + std::to_string(radius);
            contest.report(row);
        }
    }
}

const Entry entry{{"sight"}, Runs::on_each_map, reveal_armies};

} // namespace
} // namespace elevation::bench
