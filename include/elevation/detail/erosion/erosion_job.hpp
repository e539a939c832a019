#pragma once

// The parts of a step of erosion that need only a sample's neighbours, a sample a lane. Every back end runs this one
// text, so the bits agree. The map lies in flat arrays with a gap after each row and a margin at each end, so no lane
// needs a test for the map's edge.

#include <elevation/detail/simd/lanes.hpp>

namespace elevation::detail {

/// The arrays are a whole number of these long: the widest vector.
inline constexpr std::int32_t erosion_run = 16;

/// The `level` of a gap, to which no water runs.
inline constexpr float erosion_wall = 1e30F;

struct ErosionField {
    std::int32_t count = 0;
    std::int32_t stride = 0;
    float* height = nullptr;
    float* level = nullptr;    ///< The ground, or the lake over it. It falls all the way to an outlet.
    float* weight = nullptr;   ///< From 0, which holds a sample still, to 1.
    float* softness = nullptr; ///< 1 less the hardness.
    float* lure = nullptr;     ///< Up to 1. It scales the fall towards a sample, as its neighbours choose their way.
    float* way = nullptr;      ///< The offset of the sample that takes this one's water; 0 at an outlet.
    float* flow = nullptr;     ///< The samples that drain through, and then the share of the load that settles.
    float* spare = nullptr;    ///< What one pass hands to the next.
};

/// Writes to `spare` the heights after slumping, creep and uplift. What a sample gives, its neighbour gets.
struct SlumpJob {
    ErosionField field;
    float talus; ///< The steepest stable fall over one cell.
    float slumping;
    float creep;
    float uplift;
};

/// Writes `way` from `level`.
struct ChooseWaysJob {
    ErosionField field;
};

/// Writes to `spare` one more than the number of each sample's tributaries, and starts its `flow` at 1.
struct CountTributariesJob {
    ErosionField field;
};

/// Turns `flow` into the share of its load that settles, and writes to `spare` the share of its fall that is cut.
struct StreamPowerJob {
    ErosionField field;
    float incision;
    float deposition;
};

inline namespace ELEVATION_ISA {
namespace erosion {

inline constexpr float diagonal = 1.41421356F;

/// Calls `visit(offset, length)` for the eight neighbours, straight ones first.
template <class Visit>
ELEVATION_INLINE void for_offsets(std::int32_t stride, const Visit& visit) {
    visit(1, 1.0F);
    visit(stride, 1.0F);
    visit(-1, 1.0F);
    visit(-stride, 1.0F);
    visit(stride + 1, diagonal);
    visit(stride - 1, diagonal);
    visit(-stride - 1, diagonal);
    visit(-stride + 1, diagonal);
}

template <class Lanes>
class Passes {
public:
    /// Each rate moves at most 1/16 of a difference, so that eight neighbours together never overshoot.
    static void run(const SlumpJob& arguments) {
        const SlumpJob job = arguments;
        const ErosionField& field = job.field;
        for (std::int32_t i = 0; i < field.count; i += Lanes::count) {
            const Value height = Lanes::load(field.height + i);
            const Value weight = Lanes::load(field.weight + i);
            const Value softness = Lanes::load(field.softness + i);
            Value gain = weight * job.uplift;
            for_offsets(field.stride, [&](std::int32_t offset, float length) {
                const Value rise = Lanes::load(field.height + i + offset) - height;
                const Value stable = clamped(rise, Lanes::all(-job.talus * length), Lanes::all(job.talus * length));
                const Value moved = (rise - stable) * (job.slumping / 16) + rise * (job.creep / 16 / (length * length));
                const Value giver =
                    Lanes::select(rise > Lanes::all(0), Lanes::load(field.softness + i + offset), softness);
                gain += moved * (giver * Lanes::lower(weight, Lanes::load(field.weight + i + offset)));
            });
            Lanes::store(field.spare + i, height + gain);
        }
    }

    static void run(const ChooseWaysJob& job) {
        const ErosionField field = job.field;
        for (std::int32_t i = 0; i < field.count; i += Lanes::count) {
            const Value level = Lanes::load(field.level + i);
            Value best = Lanes::all(0);
            Value way = Lanes::all(0);
            for_offsets(field.stride, [&](std::int32_t offset, float length) {
                const Value pull = (level - Lanes::load(field.level + i + offset)) *
                                   (Lanes::load(field.lure + i + offset) * (1 / length));
                way = Lanes::select(pull > best, Lanes::all(offset), way);
                best = Lanes::higher(best, pull);
            });
            Lanes::store(field.way + i, Lanes::select(level < Lanes::all(erosion_wall), way, Lanes::all(0)));
        }
    }

    static void run(const CountTributariesJob& job) {
        const ErosionField field = job.field;
        const Value one = Lanes::all(1);
        for (std::int32_t i = 0; i < field.count; i += Lanes::count) {
            Value count = one;
            for_offsets(field.stride, [&](std::int32_t offset, float) {
                count += Lanes::select(Lanes::load(field.way + i + offset) == Lanes::all(-offset), one, Lanes::all(0));
            });
            Lanes::store(field.spare + i, count);
            Lanes::store(field.flow + i, one);
        }
    }

    /// Both shares are of implicit steps, and so below 1 at any rate.
    static void run(const StreamPowerJob& arguments) {
        const StreamPowerJob job = arguments;
        const ErosionField& field = job.field;
        for (std::int32_t i = 0; i < field.count; i += Lanes::count) {
            const Value flow = Lanes::load(field.flow + i);
            const Value weight = Lanes::load(field.weight + i);
            const Value way = Lanes::load(field.way + i);
            const Value reach = Lanes::higher(way, -way);
            const Value length = Lanes::select((reach == Lanes::all(1)) || (reach == Lanes::all(field.stride)),
                                               Lanes::all(1), Lanes::all(diagonal));
            const Value power = Lanes::sqrt(flow) * (weight * Lanes::load(field.softness + i) * job.incision);
            const Value settling = weight * job.deposition;
            Lanes::store(field.spare + i, power / (power + length));
            Lanes::store(field.flow + i, settling / (settling + flow));
        }
    }

private:
    using Value = typename Lanes::Value;
};

} // namespace erosion

inline void run_scalar(const SlumpJob& job) { erosion::Passes<OneLane<float>>::run(job); }
inline void run_scalar(const ChooseWaysJob& job) { erosion::Passes<OneLane<float>>::run(job); }
inline void run_scalar(const CountTributariesJob& job) { erosion::Passes<OneLane<float>>::run(job); }
inline void run_scalar(const StreamPowerJob& job) { erosion::Passes<OneLane<float>>::run(job); }

} // namespace ELEVATION_ISA
} // namespace elevation::detail
