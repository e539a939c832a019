#pragma once

// Rays in packets of one a lane, and the pool that holds them between rounds.
//
// A packet is `GridRay` in floats. A ray is measured from the cell in which it starts to matter, so neither a far
// camera nor a large map costs any precision. Its direction has a length of one, so its times are distances. It is
// mirrored to run east and north, and a mirrored column or row is the complement of the real one.

#include <elevation/detail/pick/pick_job.hpp>
#include <elevation/detail/shape/shape_lanes.hpp>
#include <elevation/detail/simd/products.hpp>

namespace elevation::detail::inline ELEVATION_ISA::ground {

/// A column and a row in the two halves of each lane, so that one instruction works on both.
using Cells = Batch<std::int16_t>;

/// What a step of one row adds to a lane.
inline constexpr std::int32_t next_row = 1 << 16;

[[nodiscard]] ELEVATION_INLINE Cells cells_of(Wholes words) { return xsimd::bitwise_cast<std::int16_t>(words); }
[[nodiscard]] ELEVATION_INLINE Wholes words_of(Cells cells) { return xsimd::bitwise_cast<std::int32_t>(cells); }

/// These four are for columns and rows that are not negative.
[[nodiscard]] ELEVATION_INLINE Cells cells_at(Tile tile) { return cells_of(Wholes{tile.y * next_row + tile.x}); }
[[nodiscard]] ELEVATION_INLINE Cells cells_at(Wholes x, Wholes y) { return cells_of(y << 16 | x); }
[[nodiscard]] ELEVATION_INLINE Wholes columns_of(Cells cells) { return words_of(cells) & Wholes{next_row - 1}; }
[[nodiscard]] ELEVATION_INLINE Wholes rows_of(Cells cells) { return words_of(cells) >> 16; }

[[nodiscard]] ELEVATION_INLINE Cells either(Mask<float> first, Cells a, Cells b) {
    return xsimd::bitwise_cast<std::int16_t>(
        xsimd::select(first, xsimd::bitwise_cast<float>(a), xsimd::bitwise_cast<float>(b)));
}

/// One column on, or else one row.
[[nodiscard]] ELEVATION_INLINE Cells stepped(Cells cells, Mask<float> by_x) {
    const Reals turn = only(by_x, xsimd::bitwise_cast<float>(Wholes{1 - next_row}));
    return cells + cells_at({0, 1}) + xsimd::bitwise_cast<std::int16_t>(turn);
}

/// Where cells lie in one of the index's own grids.
[[nodiscard]] ELEVATION_INLINE Wholes offsets_of(Cells cells, std::int32_t stride) {
    return paired_products(cells, cells_at({1, stride}));
}

/// Floats keep a ray within half of the promised 0.001 tile for this many tiles. The scalar code takes it from there.
inline constexpr float longest_in_floats = 1024;

/// Where a ray's path begins or ends, a gap this small is too close to call in floats.
inline constexpr float close_call = 1.0F / 2048;

/// More than the share of a time or a height that rounding can have changed.
inline constexpr float rounding = 0x1p-20F;

/// Whether a ray may cross a column's line and a row's at once, at a corner. `slack` is the time that a tile takes on
/// the slower axis.
[[nodiscard]] ELEVATION_INLINE Mask<float> may_meet_corner(Reals time_x, Reals time_y, Reals slack) {
    return xsimd::abs(time_x - time_y) < (time_x + slack) * rounding;
}

/// No speed is less, so that each can be divided by.
inline constexpr float slowest = 1e-20F;

/// Values of `RayPacket::end` for a ray that takes no step.
inline constexpr float out_of_reach = -1;
inline constexpr float unfit_for_floats = -2;

struct RayPacket {
    Cells cell;   ///< The first that it is not known to clear.
    Cells anchor; ///< The one in which it starts.
    Reals x;      ///< Where in that, from 0 up to 1.
    Reals y;
    Reals z;
    Reals speed_x;
    Reals speed_y;
    Reals rise;
    Reals end;        ///< When to give up.
    Reals head_start; ///< How far its origin lies behind its start.
    Reals head_rest;  ///< What a float could not hold of that.
    Wholes ray;       ///< Its place in the batch.

    /// How far east or west, and north or south, from its start to the near sides of a cell.
    [[nodiscard]] ELEVATION_INLINE XyLanes way_to(Cells other) const {
        return {xsimd::to_float(columns_of(other - anchor)) - x, xsimd::to_float(rows_of(other - anchor)) - y};
    }
};

/// What each round works out afresh, which costs less than carrying it along.
struct PacketPace {
    Reals x; ///< The time that a column takes.
    Reals y;
    Reals z; ///< With `sink`, a line that the rest of the ray is never below, and that does not rise.
    Reals sink;
    Reals per_sink; ///< The time that it takes to drop by one.
    Cells flip;     ///< All ones where it is mirrored.
    Cells last;     ///< Of the area.

    PacketPace() = default;

    ELEVATION_INLINE PacketPace(const RayPacket& rays, Rect area)
        : x(1.0F / rays.speed_x), y(1.0F / rays.speed_y), z(rays.z), sink(larger(-rays.rise, Reals{slowest})),
          per_sink(1.0F / sink), flip(rays.anchor >> 15),
          last(larger(cells_at({area.x0, area.y0}) ^ flip, cells_at({area.x1 - 1, area.y1 - 1}) ^ flip)) {
        if (xsimd::any(rays.rise > Reals{0})) {
            const XyLanes way = rays.way_to(rays.cell);
            z = xsimd::fma(larger(larger(way.x * x, way.y * y), Reals{0}), larger(rays.rise, Reals{0}), z);
        }
    }
};

/// A bit for each place in a round.
using RaySet = std::uint64_t;

[[nodiscard]] ELEVATION_INLINE RaySet set_of(Mask<float> rays, int packet) { return rays.mask() << (packet * width); }

/// The rays that are not finished, with no gaps between them. A round takes the first `most`, and a few may wait.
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
    [[nodiscard]] ELEVATION_INLINE Mask<float> carried_over(int index) const {
        return xsimd::batch_bool_cast<float>(lane_numbers() < Wholes{carried_over_ - index * width});
    }

    /// Calls `step` with the number of each packet of the round, from the `first` on and before `end`.
    template <class Step>
    ELEVATION_INLINE void pass(const Step& step, int first = 0, int end = most_packets) const {
        for (int i = first, packets = smaller(divide_up(count_, width), end); i < packets; ++i) {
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
        carried_over_ = kept;
        count_ = kept + larger(waiting, 0);
    }

private:
    static constexpr int fields = sizeof(RayPacket) / sizeof(Reals);

    alignas(Reals) std::int32_t words_[fields][most + width]{};
    int count_ = 0;
    int carried_over_ = 0;
};

/// Turns rays into packets. Each is first moved, in doubles, to where it is both over the area and no higher than the
/// map's top.
class PacketLoader {
public:
    /// For half a packet, from the `first` of these rays on.
    ELEVATION_INLINE void take(const PickJob& job, const Ray* rays, int first) {
        Doubles values[fields];
        move_to_start(job, rays, values);
        for (int i = 0; i < fields; ++i) {
            store_narrowed(rounded_[i] + first, values[i]);
        }
    }

    [[nodiscard]] ELEVATION_INLINE RayPacket packet(const PickJob& job, int first, Wholes ray) const {
        const auto of = [&](Field field) { return load(rounded_[field] + first); };
        const Reals zero{0};
        const Reals norm = of(length);
        const Reals per_norm = 1.0F / norm;
        const Reals rise = of(z_direction) * per_norm;
        const auto speed = [&](Field field) { return larger(of(field) * per_norm, Reals{slowest}); };
        const auto within = [&](Field field) { return clamped(of(field), zero, Reals{1 - 0x1p-24F}); };
        const Cells anchor = cells_at(xsimd::to_int(of(x_cell)) & Wholes{next_row - 1}, xsimd::to_int(of(y_cell)));

        const Reals to_top = (job.tables->top - of(z_start)) / larger(rise, Reals{slowest});
        const Reals reach = smaller(of(reach_left) + close_call, Reals{longest_in_floats});
        Reals end = xsimd::select(rise > zero, smaller(reach, to_top), reach);
        const Mask<float> is_aloft = rise > zero && of(z_start) > Reals{summit_of(*job.tables)};
        end = xsimd::select(is_aloft || larger(of(x_start), of(y_start)) > Reals{1}, Reals{out_of_reach},
                            larger(end, Reals{out_of_reach}));

        // The march takes a ray that runs along a line between tiles, or comes into the area at a corner.
        const auto on_line = [&](Field field) {
            return xsimd::abs(xsimd::abs(of(field) - 0.5F) - 0.5F) < Reals{rounding};
        };
        const Mask<float> grazes = (on_line(x_start) && speed(x_direction) < Reals{rounding}) ||
                                   (on_line(y_start) && speed(y_direction) < Reals{rounding}) ||
                                   (on_line(x_start) && on_line(y_start) && of(head_start) > zero);
        end = xsimd::select(grazes || missing_lanes(norm) || norm < Reals{1e-6F} || norm > Reals{1e9F},
                            Reals{unfit_for_floats}, end);
        return {anchor, anchor, within(x_start), within(y_start), of(z_start), speed(x_direction), speed(y_direction),
                rise,   end,    of(head_start),  of(head_rest),   ray};
    }

private:
    enum Field {
        x_start,
        y_start,
        z_start,
        x_direction,
        y_direction,
        z_direction,
        x_cell,
        y_cell,
        length,
        head_start,
        head_rest,
        reach_left,
        fields
    };
    using Doubles = Batch<double>;

    static ELEVATION_INLINE void move_to_start(const PickJob& job, const Ray* rays, Doubles (&out)[fields]) {
        static_assert(sizeof(Ray) == 6 * sizeof(double));
        for (std::size_t i = 0; i < 6; i += 2) {
            const TwoBatches<double> pair =
                load_pairs(reinterpret_cast<const std::byte*>(rays) + i * sizeof(double), sizeof(Ray));
            out[i] = pair.first;
            out[i + 1] = pair.second;
        }
        const Doubles rise = out[z_direction];
        out[length] = xsimd::sqrt(xsimd::fma(out[x_direction], out[x_direction],
                                             xsimd::fma(out[y_direction], out[y_direction], rise * rise)));
        Doubles t = larger(out[z_start] - job.tables->top, Doubles{0}) / larger(-rise, Doubles{least_speed});
        Doubles first[2];
        for (int axis = 0; axis < 2; ++axis) {
            const Doubles direction = out[x_direction + axis];
            const Doubles sign =
                xsimd::select(direction < Doubles{0}, xsimd::bitofsign(direction), Doubles{0}); // Not −0.
            const Doubles low{static_cast<double>(axis == 0 ? job.area.x0 : job.area.y0)};
            const Doubles high{static_cast<double>(axis == 0 ? job.area.x1 : job.area.y1)};
            out[x_start + axis] ^= sign;
            out[x_direction + axis] ^= sign;
            first[axis] = smaller(low ^ sign, high ^ sign);
            t = larger(t, (first[axis] - out[x_start + axis]) / larger(out[x_direction + axis], Doubles{least_speed}));
        }
        t = smaller(t, Doubles{1e17}); // Out of reach, and still a float.

        out[z_start] = xsimd::fma(t, rise, out[z_start]);
        for (int axis = 0; axis < 2; ++axis) {
            const double more_cells = (axis == 0 ? job.area.x1 - job.area.x0 : job.area.y1 - job.area.y0) - 1;
            const Doubles start = xsimd::fma(t, out[x_direction + axis], out[x_start + axis]);
            out[x_cell + axis] = clamped(xsimd::floor(start), first[axis], first[axis] + more_cells);
            out[x_start + axis] = start - out[x_cell + axis];
        }
        // Clearing the low bits leaves a number that a float holds exactly.
        const Doubles moved = t * out[length];
        out[head_start] = moved & xsimd::bitwise_cast<double>(Batch<std::uint64_t>{~std::uint64_t{0} << 29U});
        out[head_rest] = moved - out[head_start];
        out[reach_left] = job.max_distance - moved;
    }

    alignas(Reals) float rounded_[fields][RayPool::most];
};

} // namespace elevation::detail::inline ELEVATION_ISA::ground
