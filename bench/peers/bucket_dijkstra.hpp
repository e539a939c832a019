#pragma once

#include <elevation/core/layer.hpp>
#include <elevation/tiers/direction.hpp>

#include <bit>
#include <cstring>
#include <memory>
#include <utility>
#include <vector>

namespace elevation::bench {

/// Dial's form of Dijkstra's algorithm over baked exits: a ring of eight buckets, reused from search to search.
template <class Distance>
class BucketDijkstra {
public:
    explicit BucketDijkstra(const Layer<std::uint8_t>& exits) : exits_(exits), costs_(exits.size().area()) {
        // Left uninitialised, so that only the little that a search uses is ever mapped.
        for (std::unique_ptr<std::int32_t[]>& bucket : buckets_) {
            bucket = std::make_unique_for_overwrite<std::int32_t[]>(costs_.size());
        }
    }

    /// A tile's exits are tried bit by bit if `unrolled`, and otherwise by finding the set ones. Each suits some maps.
    const std::vector<Distance>& search(const std::vector<Tile>& sources, std::uint32_t limit, bool unrolled) {
        std::memset(costs_.data(), 0xFF, costs_.size() * sizeof(Distance));
        unrolled ? spread<true>(sources, limit) : spread<false>(sources, limit);
        return costs_;
    }

private:
    template <bool Unrolled>
    void spread(const std::vector<Tile>& sources, std::uint32_t limit) {
        const std::int32_t width = exits_.size().width;
        const std::int32_t offsets[8]{1, width + 1, width, width - 1, -1, -width - 1, -width, -width + 1};
        const std::uint8_t* const exits = exits_.cells().data();
        Distance* const costs = costs_.data();
        std::int32_t* ends[8];
        for (std::size_t i = 0; i < 8; ++i) {
            ends[i] = buckets_[i].get();
        }
        for (const Tile source : sources) {
            if (std::exchange(costs[source.y * width + source.x], 0) != 0) {
                *ends[0]++ = source.y * width + source.x;
            }
        }
        for (std::uint32_t cost = 0, last_busy = 0; cost <= last_busy + diagonal_cost; ++cost) {
            std::int32_t* const begin = buckets_[cost % 8].get();
            std::int32_t* const end = std::exchange(ends[cost % 8], begin);
            for (const std::int32_t* entry = begin; entry != end; ++entry) {
                const std::int32_t tile = *entry;
                if (costs[tile] != cost) {
                    continue;
                }
                last_busy = cost;
                const auto relax = [&](int bit) {
                    const std::uint32_t further = cost + (bit % 2 == 0 ? straight_cost : diagonal_cost);
                    const std::int32_t next = tile + offsets[bit];
                    if (further < costs[next] && further <= limit) {
                        costs[next] = static_cast<Distance>(further);
                        *ends[further % 8]++ = next;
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
    std::vector<Distance> costs_;
    std::unique_ptr<std::int32_t[]> buckets_[8];
};

} // namespace elevation::bench
