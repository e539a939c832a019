#pragma once

#include <elevation/detail/pick/ray_packet.hpp>

namespace elevation::detail::inline ELEVATION_ISA::ground {

/// A bit for each place in a round.
using RaySet = std::uint64_t;

[[nodiscard]] ELEVATION_INLINE RaySet set_of(Mask<float> rays, int packet) { return rays.mask() << (packet * width); }

/// The rays that are in flight, with no gaps between them. A round takes the first `most`, and a few may wait.
class RayPool {
public:
    /// Enough packets to hide latency, and few enough for a `RaySet`.
    static constexpr int most = 64;
    static constexpr int most_packets = most / width;

    [[nodiscard]] int count() const { return count_; }
    [[nodiscard]] RaySet in_round() const { return ~RaySet{0} >> (most - smaller(count_, most)); }
    [[nodiscard]] std::int32_t ray(int place) const { return words_[fields - 1][place]; }

    [[nodiscard]] ELEVATION_INLINE RayPacket packet(int index) const {
        const auto whole = [&](int field) { return load(words_[field] + index * width); };
        const auto real = [&](int field) { return xsimd::bitwise_cast<float>(whole(field)); };
        return {cells_of(whole(0)),
                cells_of(whole(1)),
                real(2),
                real(3),
                real(4),
                real(5),
                real(6),
                real(7),
                real(8),
                real(9),
                real(10),
                whole(11)};
    }

    /// Which of a packet's rays have been through a round.
    [[nodiscard]] ELEVATION_INLINE Mask<float> seasoned(int index) const {
        return xsimd::batch_bool_cast<float>(lane_numbers() < Wholes{seasoned_ - index * width});
    }

    /// Calls `step` with the number of each packet of the round, from the `first` on.
    template <class Step>
    ELEVATION_INLINE void pass(const Step& step, int first = 0) const {
        for (int i = first, packets = divide_up(smaller(count_, most), width); i < packets; ++i) {
            step(i);
        }
    }

    ELEVATION_INLINE void move_to(int index, Cells cell) { store(words_[0] + index * width, words_of(cell)); }

    /// Takes the first `count` rays of a packet, while it holds fewer than `most`.
    ELEVATION_INLINE void add(const RayPacket& rays, int count) {
        const auto bits = [](Reals values) { return xsimd::bitwise_cast<std::int32_t>(values); };
        const Wholes words[fields]{words_of(rays.cell), words_of(rays.anchor), bits(rays.x),         bits(rays.y),
                                   bits(rays.z),        bits(rays.speed_x),    bits(rays.speed_y),   bits(rays.rise),
                                   bits(rays.end),      bits(rays.head_start), bits(rays.head_rest), rays.ray};
        const int first = count_;
        for (int field = 0; field < fields; ++field) {
            store(words_[field] + first, words[field]);
        }
        count_ = first + count;
    }

    /// Fills a last packet that is short with copies of the last ray, so that every lane is somewhere on the map.
    ELEVATION_INLINE void fill_last_packet() {
        const int count = count_;
        for (int field = 0; field < fields && count < most; ++field) {
            store(words_[field] + count, Wholes{words_[field][count - 1]});
        }
    }

    /// Ends a round. The rays that waited stay too.
    ELEVATION_INLINE void keep(RaySet rays) {
        const int waiting = count_ - most;
        int kept = 0;
        for (int first = 0; rays != 0; first += width, rays >>= width) {
            const auto chosen = static_cast<std::uint32_t>(rays & ((1U << width) - 1));
            const Batch<std::uint32_t> order = chosen_first(chosen);
            for (std::int32_t* const field : words_) {
                store(field + kept, xsimd::swizzle(load(field + first), order));
            }
            kept += count_bits(chosen);
        }
        for (int field = 0; field < fields && waiting >= 0; ++field) {
            store(words_[field] + kept, load(words_[field] + most));
        }
        seasoned_ = kept;
        count_ = kept + larger(waiting, 0);
    }

private:
    static constexpr int fields = sizeof(RayPacket) / sizeof(Reals);

    alignas(Reals) std::int32_t words_[fields][most + width]{};
    int count_ = 0;
    int seasoned_ = 0;
};

} // namespace elevation::detail::inline ELEVATION_ISA::ground
