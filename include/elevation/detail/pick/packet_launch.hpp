#pragma once

// Rays on their way into a packet. Each is first moved, in doubles, to where it is both over the area and no higher
// than the map's top.

#include <elevation/detail/pick/ray_pool.hpp>
#include <elevation/detail/simd/masks.hpp>

namespace elevation::detail::inline ELEVATION_ISA::ground {

class PacketLaunch {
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
        const Reals reach = smaller(of(reach_left), Reals{longest_flight});
        Reals end = xsimd::select(rise > zero, smaller(reach, to_top), reach);
        end = xsimd::select(larger(of(x_start), of(y_start)) > Reals{1}, Reals{out_of_reach},
                            larger(end, Reals{out_of_reach}));
        end = xsimd::select(missing_lanes(norm) || norm < Reals{1e-6F} || norm > Reals{1e9F}, Reals{unfit_for_floats},
                            end);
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
            const Pair<Doubles> pair =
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
