#pragma once

#include <elevation/core/layer.hpp>
#include <elevation/tiers/direction.hpp>

#include <algorithm>
#include <bit>
#include <cstring>
#include <memory>
#include <utility>
#include <vector>

namespace elevation::bench {

/// Dial's form of Dijkstra's algorithm over baked exits and weights: a ring with a bucket for each cost up to that of
/// the dearest step, reused from search to search.
class WeightedDijkstra {
public:
    WeightedDijkstra(const Layer<std::uint8_t>& exits, const Layer<std::uint8_t>& weights)
        : exits_(exits), weights_(weights), costs_(exits.size().area()),
          ring_(std::bit_ceil(diagonal_cost * *std::max_element(weights.cells().begin(), weights.cells().end()) + 1)),
          room_(costs_.size() + 16), ends_(ring_),
          // Left uninitialised, so that only the little that a search uses is ever mapped.
          buckets_(std::make_unique_for_overwrite<std::int32_t[]>(ring_ * room_)) {}

    /// A tile's exits are tried bit by bit if `unrolled`, and otherwise by finding the set ones. Each suits some maps.
    const std::vector<std::uint32_t>& search(const std::vector<Tile>& sources, bool unrolled) {
        std::memset(costs_.data(), 0xFF, costs_.size() * sizeof(std::uint32_t));
        unrolled ? spread<true>(sources) : spread<false>(sources);
        return costs_;
    }

private:
    template <bool Unrolled>
    void spread(const std::vector<Tile>& sources) {
        const std::int32_t width = exits_.size().width;
        const std::int32_t offsets[8]{1, width + 1, width, width - 1, -1, -width - 1, -width, -width + 1};
        const std::uint8_t* const exits = exits_.cells().data();
        const std::uint8_t* const weights = weights_.cells().data();
        std::uint32_t* const costs = costs_.data();
        std::int32_t** const ends = ends_.data();
        const std::uint32_t mask = ring_ - 1;
        for (std::size_t i = 0; i < ring_; ++i) {
            ends[i] = buckets_.get() + i * room_;
        }
        for (const Tile source : sources) {
            if (std::exchange(costs[source.y * width + source.x], 0) != 0) {
                *ends[0]++ = source.y * width + source.x;
            }
        }
        for (std::uint32_t cost = 0, last_busy = 0; cost <= last_busy + mask; ++cost) {
            std::int32_t* const begin = buckets_.get() + (cost & mask) * room_;
            std::int32_t* const end = std::exchange(ends[cost & mask], begin);
            for (const std::int32_t* entry = begin; entry != end; ++entry) {
                const std::int32_t tile = *entry;
                if (costs[tile] != cost) {
                    continue;
                }
                last_busy = cost;
                const auto relax = [&](int bit) {
                    const std::int32_t next = tile + offsets[bit];
                    const std::uint32_t further = cost + (bit % 2 == 0 ? straight_cost : diagonal_cost) * weights[next];
                    if (further < costs[next]) {
                        costs[next] = further;
                        *ends[further & mask]++ = next;
                    }
                };
                if constexpr (Unrolled) {
                    const unsigned bits = exits[tile];
#pragma GCC unroll 8
                    for (int bit = 0; bit < 8; ++bit) {
                        if (((bits >> bit) & 1U) != 0) {
                            relax(bit);
                        }
                    }
                } else {
                    for (unsigned bits = exits[tile]; bits != 0; bits &= bits - 1) {
                        relax(std::countr_zero(bits));
                    }
                }
            }
        }
    }

    const Layer<std::uint8_t>& exits_;
    const Layer<std::uint8_t>& weights_;
    std::vector<std::uint32_t> costs_;
    std::uint32_t ring_;
    std::size_t room_; ///< In each bucket.
    std::vector<std::int32_t*> ends_;
    std::unique_ptr<std::int32_t[]> buckets_;
};

} // namespace elevation::bench
