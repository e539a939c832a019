#pragma once

// One step of the local-inertial equations (Bates, Horritt and Fewtrell, 2010), with depths in cells and speeds on the
// faces between them. The units are chosen so that a face takes one multiplication and no division:
//
// - A speed of 1 is what a difference of 1 between two surfaces adds in a step, so gravity is an addition.
// - The step is as long as makes speed × depth a volume after a shift.
// - Friction is Manning's, in rough logarithms, where its powers are sums.
//
// Depth flows only up to `law.most`, so no wave crosses more than half a cell in a step. Speed stops there too, which
// is a quarter of a cell. So four faces never take more than a cell holds, and no face needs to know of another.
//
// Friction always takes something, and volumes round toward zero, so all water comes exactly to rest. A face
// that moved nothing and kept its speed does the same again until a cell beside it changes. Runs of cells with no
// change in reach are skipped, which therefore changes no result.

#include <elevation/detail/base/bits.hpp>
#include <elevation/detail/base/whole_maths.hpp>
#include <elevation/detail/simd/lanes.hpp>
#include <elevation/detail/water/state.hpp>

namespace elevation::detail {

/// A band of rows. Every pointer but those of the seams is to the rim's first row.
struct WaterStepJob {
    const std::int32_t* bed;
    std::int32_t* depth;
    std::int32_t* east;
    std::int32_t* north;
    const std::uint64_t* stirred;
    std::uint64_t* stirring;
    Size size;
    std::ptrdiff_t stride;
    std::int32_t runs;
    std::ptrdiff_t words;
    WaterLaw law;
    std::int32_t first_row;
    std::int32_t end_row;
    const std::int32_t* depth_below; ///< The rows on either side, as they were before the step.
    const std::int32_t* depth_above;
    std::int32_t* from_south; ///< The north speeds of the row below. It becomes what flows into each row in turn.
    std::int32_t rain;
    std::int32_t evaporation;
    WaterBand* tally;
};

inline namespace ELEVATION_ISA {
namespace water {

struct OneCell : OneLane<std::int32_t> {
    static ELEVATION_INLINE Value abs(Value value) { return magnitude(value); }
    static ELEVATION_INLINE Value log(Value value) { return rough_log(value); }
    static ELEVATION_INLINE Value exp(Value value) { return rough_exp(value); }
    static ELEVATION_INLINE Value third(Value value) { return (value >> 16) * 21845; }
    static ELEVATION_INLINE Value shifted_product(Value a, Value b, std::int32_t shift) {
        return static_cast<Value>(static_cast<std::uint32_t>(a) * static_cast<std::uint32_t>(b) >> shift);
    }
    static ELEVATION_INLINE Value negated_where(Flag flag, Value value) { return flag ? -value : value; }
    static ELEVATION_INLINE Value previous(Value before, Value /*value*/) { return before; }
};

/// The sums of a face, from a first cell to a second that lies east or north of it.
template <class Lanes>
class Faces {
public:
    using Value = typename Lanes::Value;
    using Flag = typename Lanes::Flag;

    struct Cell {
        Value bed;
        Value surface;
    };

    /// A face after gravity, and before friction.
    struct Push {
        Value speed; ///< As it was.
        Value fall;
        Value pushed;
        Flag backward;
        Value depth; ///< Of the water upstream over the higher bed, or below 0.
    };

    struct Flow {
        Value speed;
        Value volume;
    };

    ELEVATION_INLINE explicit Faces(const WaterLaw& law) : law_(law) {}

    static ELEVATION_INLINE Cell cell(const std::int32_t* bed, const std::int32_t* depth) {
        const Value ground = Lanes::load(bed);
        return {ground, ground + Lanes::load(depth)};
    }

    [[nodiscard]] ELEVATION_INLINE Value flowing_depth(const Cell& first, const Cell& second, Flag backward) const {
        const Value upstream = Lanes::select(backward, second.surface, first.surface);
        return Lanes::lower(upstream - Lanes::higher(first.bed, second.bed), Lanes::all(law_.most));
    }

    /// Friction takes speed² / ease in a step, and ease goes as depth to the power of 4/3.
    [[nodiscard]] ELEVATION_INLINE Value log_ease(Value depth) const {
        const Value log_depth = Lanes::log(depth);
        return log_depth + Lanes::third(log_depth) + Lanes::all(law_.log_smoothness);
    }

    /// The logarithm of a difference between surfaces.
    static ELEVATION_INLINE Value log_fall(Value fall) {
        return Lanes::log(Lanes::lower(Lanes::abs(fall), Lanes::all((1 << 24) - 1)));
    }

    [[nodiscard]] ELEVATION_INLINE Value speed_of(Value log) const {
        return Lanes::exp(Lanes::lower(Lanes::higher(log, Lanes::all(0)), Lanes::all(law_.log_most)));
    }

    /// Neither is negative.
    [[nodiscard]] ELEVATION_INLINE Value volume(Value speed, Value depth) const {
        return Lanes::shifted_product(speed >> law_.speed_shift, depth >> law_.depth_shift, law_.product_shift);
    }

    [[nodiscard]] ELEVATION_INLINE Push push(const Cell& first, const Cell& second, Value speed) const {
        const Value fall = first.surface - second.surface;
        const Value pushed = speed + fall;
        const Flag backward = pushed < Lanes::all(0);
        return {speed, fall, pushed, backward, flowing_depth(first, second, backward)};
    }

    /// Friction takes at most a quarter of the speed, so it never overshoots. Water so thin that it should take more
    /// has no inertia to speak of, and is held to the speed at which friction balances the fall: Manning's.
    [[nodiscard]] ELEVATION_INLINE Flow flow(const Push& face) const {
        const Value depth = Lanes::higher(face.depth, Lanes::all(0));
        const Value ease = log_ease(depth);
        const Value log_speed = Lanes::log(Lanes::abs(face.speed));
        const Value friction = log_speed + Lanes::lower(log_speed - ease, Lanes::all(-2 * octave));
        const Value limit = speed_of(ease + (Lanes::higher(log_fall(face.fall) - ease, Lanes::all(-4 * octave)) >> 1));
        return slowed(face, depth, friction, limit);
    }

    [[nodiscard]] ELEVATION_INLINE bool are_deep(const Push& a, const Push& b) const {
        return Lanes::none(Lanes::lower(a.depth, b.depth) < Lanes::all(law_.deep));
    }

    /// The same as `flow`, where no speed could make the water count as thin.
    [[nodiscard]] ELEVATION_INLINE Flow deep_flow(const Push& face) const {
        const Value log_speed = Lanes::log(Lanes::abs(face.speed));
        return slowed(face, face.depth, log_speed - log_ease(face.depth) + log_speed, Lanes::all(law_.most));
    }

private:
    /// Water that runs uphill is slowed twice as hard as gravity would. No steady flow does so, and without this a lake
    /// would rock for days.
    [[nodiscard]] ELEVATION_INLINE Flow slowed(const Push& face, Value depth, Value log_friction, Value limit) const {
        const Value coasting = Lanes::abs(face.pushed);
        const Value braked = coasting + Lanes::lower(coasting - Lanes::abs(face.speed), Lanes::all(0));
        const Value friction = Lanes::exp(Lanes::higher(log_friction, Lanes::all(law_.log_least_friction)));
        const Value speed = Lanes::lower(Lanes::higher(braked - friction, Lanes::all(0)), limit);
        return {Lanes::negated_where(face.backward, speed), Lanes::negated_where(face.backward, volume(speed, depth))};
    }

    WaterLaw law_;
};

/// One sweep from south to north, in place: a row's faces are found before it changes, from it and the row above.
template <class Lanes>
class Sweep {
public:
    static void run(const WaterStepJob& arguments) {
        const WaterStepJob job = arguments;
        const Faces<Lanes> faces{job.law};
        if (job.first_row > 0) {
            cross_seam(job, faces);
        }
        for (std::int32_t y = job.first_row; y < job.end_row; ++y) {
            flow_along(job, faces, y);
            if ((job.rain | job.evaporation) != 0 && y >= 1 && y <= job.size.height) {
                rain_on(job, y);
            }
        }
    }

private:
    using Value = typename Lanes::Value;
    using Cell = typename Faces<Lanes>::Cell;
    using Push = typename Faces<Lanes>::Push;
    using Flow = typename Faces<Lanes>::Flow;

    /// A face that is stirred changes its two cells, and in the next step their faces change the cells beyond.
    static ELEVATION_INLINE std::uint64_t awake(const WaterStepJob& job, std::int32_t y, std::ptrdiff_t word) {
        const std::uint64_t* const bits = job.stirred + y * job.words + word;
        const std::ptrdiff_t runs_left = job.runs - 64 * word;
        const std::uint64_t real = runs_left >= 64 ? UINT64_MAX : (std::uint64_t{1} << runs_left) - 1;
        return (bits[-2 * job.words] | bits[-job.words] | bits[0] | bits[job.words]) & real;
    }

    /// The band below finds the same flows for itself.
    static ELEVATION_INLINE void cross_seam(const WaterStepJob& job, const Faces<Lanes>& faces) {
        const std::int32_t* const bed = job.bed + job.first_row * job.stride;
        const std::int32_t* const depth = job.depth + job.first_row * job.stride;
        for (std::ptrdiff_t x = 0; x < std::ptrdiff_t{job.runs} * water_run; x += Lanes::count) {
            const Cell below = faces.cell(bed - job.stride + x, job.depth_below + x);
            const Push face = faces.push(below, faces.cell(bed + x, depth + x), Lanes::load(job.from_south + x));
            Lanes::store(job.from_south + x, faces.flow(face).volume);
        }
    }

    /// Nothing flows to or from a run that sleeps, so what is carried past one, in either direction, is zero.
    static ELEVATION_INLINE void flow_along(const WaterStepJob& job, const Faces<Lanes>& faces, std::int32_t y) {
        const std::int32_t* const bed = job.bed + y * job.stride;
        std::int32_t* const depth = job.depth + y * job.stride;
        std::int32_t* const east = job.east + y * job.stride;
        std::int32_t* const north = job.north + y * job.stride;
        const std::int32_t* const bed_above = bed + job.stride;
        const std::int32_t* const depth_above = y + 1 == job.end_row ? job.depth_above : depth + job.stride;
        std::uint64_t* const stirring = job.stirring + y * job.words;

        Value before = Lanes::all(0);
        for (std::ptrdiff_t word = 0; word < job.words; ++word) {
            std::uint64_t stirred = 0;
            std::uint64_t at_west_end = 0;
            std::uint64_t at_east_end = 0;
            for (std::uint64_t left = awake(job, y, word); left != 0; left &= left - 1) {
                const std::ptrdiff_t start = (64 * word + std::countr_zero(left)) * water_run;
                std::uint64_t changed = 0;
                for (std::int32_t lane = 0; lane < water_run; lane += Lanes::count) {
                    const std::ptrdiff_t x = start + lane;
                    const Cell own = faces.cell(bed + x, depth + x);
                    const Push ahead = faces.push(own, faces.cell(bed + x + 1, depth + x + 1), Lanes::load(east + x));
                    const Push above =
                        faces.push(own, faces.cell(bed_above + x, depth_above + x), Lanes::load(north + x));
                    const bool deep = faces.are_deep(ahead, above);
                    const Flow eastward = deep ? faces.deep_flow(ahead) : faces.flow(ahead);
                    const Flow northward = deep ? faces.deep_flow(above) : faces.flow(above);
                    const Value gained = Lanes::previous(before, eastward.volume) + Lanes::load(job.from_south + x);
                    Lanes::store(depth + x, Lanes::load(depth + x) + gained - eastward.volume - northward.volume);
                    Lanes::store(east + x, eastward.speed);
                    Lanes::store(north + x, northward.speed);
                    Lanes::store(job.from_south + x, northward.volume);
                    before = eastward.volume;
                    const Value news = (eastward.speed ^ ahead.speed) | eastward.volume |
                                       (northward.speed ^ above.speed) | northward.volume;
                    changed |= Lanes::bits(news != Lanes::all(0)) << lane;
                }
                const std::uint64_t bit = left & (0 - left);
                stirred |= changed != 0 ? bit : 0;
                at_west_end |= (changed & 1U) != 0 ? bit : 0;
                at_east_end |= changed >> (water_run - 2) != 0 ? bit : 0;
            }
            stirring[word] |= stirred | at_west_end >> 1U | at_east_end << 1U;
            if (word > 0) {
                stirring[word - 1] |= at_west_end << 63U;
            }
            if (word + 1 < job.words) {
                stirring[word + 1] |= at_east_end >> 63U;
            }
        }
    }

    /// Simple enough for the compiler to make vectors of.
    static ELEVATION_INLINE void rain_on(const WaterStepJob& job, std::int32_t y) {
        const std::int32_t* const bed = job.bed + y * job.stride + 1;
        std::int32_t* const depth = job.depth + y * job.stride + 1;
        std::int32_t rained = 0;
        std::int32_t evaporated = 0;
        for (std::int32_t x = 0; x < job.size.width; ++x) {
            const std::int32_t ground = bed[x] == water_shaft ? 0 : -1;
            const std::int32_t gained = clamped(water_ceiling - bed[x] - depth[x], 0, job.rain) & ground;
            const std::int32_t lost = smaller(depth[x] + gained, job.evaporation) & ground;
            depth[x] += gained - lost;
            rained += gained;
            evaporated += lost;
        }
        job.tally->rained += rained;
        job.tally->evaporated += evaporated;
        for (std::ptrdiff_t word = 0; word < job.words && (rained | evaporated) != 0; ++word) {
            job.stirring[y * job.words + word] = UINT64_MAX;
        }
    }
};

} // namespace water

inline void run_scalar(const WaterStepJob& job) { water::Sweep<water::OneCell>::run(job); }

} // namespace ELEVATION_ISA
} // namespace elevation::detail
