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
    static ELEVATION_INLINE Value by_sign(Value sign, Value if_negative, Value otherwise) {
        return sign < 0 ? if_negative : otherwise;
    }
    static ELEVATION_INLINE Value with_sign(Value value, Value sign) { return sign < 0 ? -value : value; }
    static ELEVATION_INLINE void fetch(const std::int32_t* /*cells*/) {}
    static ELEVATION_INLINE Value previous(Value before, Value /*value*/) { return before; }
};

/// The sums of a face, from a first cell to a second that lies east or north of it. Vectors here and in the
/// sweep are not `const`, because GCC then keeps copies of them in memory.
template <class Lanes>
class Faces {
public:
    using Value = typename Lanes::Value;

    struct Cell {
        Value bed;
        Value surface;
    };

    /// A face after gravity, and before friction.
    struct Push {
        Value speed; ///< As it was.
        Value fall;
        Value pushed;
        Value depth; ///< Of the water upstream over the higher bed, or below 0.
    };

    struct Flow {
        Value speed;
        Value volume;
        Value news; ///< Zero if the face moved nothing and kept its speed.
    };

    ELEVATION_INLINE explicit Faces(const WaterLaw& law) : law_(law), full_ease_(log_ease(Lanes::all(law.most))) {}

    static ELEVATION_INLINE Cell cell(const std::int32_t* bed, const std::int32_t* depth) {
        Value ground = Lanes::load(bed);
        return {ground, ground + Lanes::load(depth)};
    }

    [[nodiscard]] ELEVATION_INLINE Value flowing_depth(Cell first, Cell second, Value speed) const {
        Value upstream = Lanes::by_sign(speed, second.surface, first.surface);
        return Lanes::lower(upstream - Lanes::higher(first.bed, second.bed), Lanes::all(law_.most));
    }

    /// Friction takes speed² / ease in a step, and ease goes as depth to the power of 4/3.
    [[nodiscard]] ELEVATION_INLINE Value log_ease(Value depth) const {
        Value log_depth = Lanes::log(depth);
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

    [[nodiscard]] ELEVATION_INLINE Push push(Cell first, Cell second, Value speed) const {
        Value fall = first.surface - second.surface;
        Value pushed = speed + fall;
        return {speed, fall, pushed, flowing_depth(first, second, pushed)};
    }

    /// Friction takes at most a quarter of the speed, so it never overshoots. Water so thin that it should take more
    /// has no inertia to speak of, and is held to the speed at which friction balances the fall: Manning's.
    [[nodiscard]] ELEVATION_INLINE Flow flow(Push face) const {
        Value depth = Lanes::higher(face.depth, Lanes::all(0));
        Value ease = log_ease(depth);
        Value log_speed = Lanes::log(Lanes::abs(face.speed));
        Value friction = log_speed + Lanes::lower(log_speed - ease, Lanes::all(-2 * octave));
        Value limit = speed_of(ease + Lanes::higher((log_fall(face.fall) - ease) >> 1, Lanes::all(-2 * octave)));
        return slowed(face, depth, friction, limit);
    }

    [[nodiscard]] ELEVATION_INLINE bool are_deep(Push a, Push b) const {
        return Lanes::none(Lanes::lower(a.depth, b.depth) < Lanes::all(law_.deep));
    }

    /// Whether all the depth that can flow does so between a cell and two beside it, whichever way.
    [[nodiscard]] ELEVATION_INLINE bool are_full(Cell own, Cell a, Cell b) const {
        return Lanes::none(Lanes::lower(own.surface, Lanes::lower(a.surface, b.surface)) -
                               Lanes::higher(own.bed, Lanes::higher(a.bed, b.bed)) <
                           Lanes::all(law_.most));
    }

    /// The same as `flow`, where the face is full, and that is deep.
    [[nodiscard]] ELEVATION_INLINE Flow full_flow(Cell first, Cell second, Value speed) const {
        Value fall = first.surface - second.surface;
        return deep_flow({speed, fall, speed + fall, Lanes::all(law_.most)}, full_ease_);
    }

    /// The same as `flow`, where no speed could make the water count as thin.
    [[nodiscard]] ELEVATION_INLINE Flow deep_flow(Push face, Value ease) const {
        Value log_speed = Lanes::log(Lanes::abs(face.speed));
        return slowed(face, face.depth, log_speed - ease + log_speed, Lanes::all(law_.most));
    }

private:
    /// Water that runs uphill is slowed twice as hard as gravity would. No steady flow does so, and without this a lake
    /// would rock for days.
    [[nodiscard]] ELEVATION_INLINE Flow slowed(Push face, Value depth, Value log_friction, Value limit) const {
        Value coasting = Lanes::abs(face.pushed);
        Value braked = coasting + Lanes::lower(coasting - Lanes::abs(face.speed), Lanes::all(0));
        Value friction = Lanes::exp(Lanes::higher(log_friction, Lanes::all(law_.log_least_friction)));
        Value speed = Lanes::lower(Lanes::higher(braked - friction, Lanes::all(0)), limit);
        Value onward = Lanes::with_sign(speed, face.pushed);
        Value carried = Lanes::with_sign(volume(speed, depth), face.pushed);
        return {onward, carried, (onward ^ face.speed) | carried};
    }

    WaterLaw law_;
    Value full_ease_;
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
            Cell below = faces.cell(bed - job.stride + x, job.depth_below + x);
            Push face = faces.push(below, faces.cell(bed + x, depth + x), Lanes::load(job.from_south + x));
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
        const std::ptrdiff_t next_row = y + 1 == job.end_row ? 0 : job.stride;
        // The depth of one lane rules out most vectors that are not full. On very rough ground, full is not deep.
        const std::int32_t full = job.law.deep <= job.law.most ? job.law.most : INT32_MAX;

        Value before = Lanes::all(0);
        for (std::ptrdiff_t word = 0; word < job.words; ++word) {
            std::uint64_t stirred = 0;
            std::uint64_t at_west_end = 0;
            std::uint64_t at_east_end = 0;
            for (std::uint64_t left = awake(job, y, word); left != 0; left &= left - 1) {
                const std::ptrdiff_t start = (64 * word + std::countr_zero(left)) * water_run;
                Lanes::fetch(bed_above + next_row + start);
                Lanes::fetch(depth_above + next_row + start);
                Lanes::fetch(east + next_row + start);
                Lanes::fetch(north + next_row + start);
                std::uint64_t quiet = 0;
                for (std::int32_t lane = 0; lane < water_run; lane += Lanes::count) {
                    const std::ptrdiff_t x = start + lane;
                    Cell own = faces.cell(bed + x, depth + x);
                    Cell next = faces.cell(bed + x + 1, depth + x + 1);
                    Cell over = faces.cell(bed_above + x, depth_above + x);
                    Flow eastward{};
                    Flow northward{};
                    if (depth[x] >= full && faces.are_full(own, next, over)) {
                        eastward = faces.full_flow(own, next, Lanes::load(east + x));
                        northward = faces.full_flow(own, over, Lanes::load(north + x));
                    } else {
                        Push ahead = faces.push(own, next, Lanes::load(east + x));
                        Push above = faces.push(own, over, Lanes::load(north + x));
                        if (faces.are_deep(ahead, above)) {
                            eastward = faces.deep_flow(ahead, faces.log_ease(ahead.depth));
                            northward = faces.deep_flow(above, faces.log_ease(above.depth));
                        } else {
                            eastward = faces.flow(ahead);
                            northward = faces.flow(above);
                        }
                    }
                    Value gained = Lanes::previous(before, eastward.volume) + Lanes::load(job.from_south + x);
                    Lanes::store(depth + x, Lanes::load(depth + x) + gained - eastward.volume - northward.volume);
                    Lanes::store(east + x, eastward.speed);
                    Lanes::store(north + x, northward.speed);
                    Lanes::store(job.from_south + x, northward.volume);
                    before = eastward.volume;
                    quiet |= Lanes::bits((eastward.news | northward.news) == Lanes::all(0)) << lane;
                }
                const std::uint64_t changed = quiet ^ ((std::uint64_t{1} << water_run) - 1);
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
