#pragma once

// One step over a band of rows. A face that moved nothing and kept its speed does the same again until a cell beside it
// changes. Runs of cells with no change in reach are skipped, which therefore changes no result. Looking for changes is
// a tenth of the work, so a run that is plainly in moving water counts as changed without it.

#include <elevation/detail/base/bits.hpp>
#include <elevation/detail/water/swept_row.hpp>

namespace elevation::detail {

/// A band of rows. Every pointer but those of the columns and the seams is to the rim's first row.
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
    const std::int32_t* column_deep;
    const std::int32_t* column_top_speed;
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
    using Row = SweptRow<Lanes>;

    /// A bit for each run of a word in which no face changed, or none at one end.
    struct Calm {
        std::uint64_t throughout = 0;
        std::uint64_t at_west_end = 0;
        std::uint64_t at_east_end = 0;

        /// `cells` has a bit for each cell of the run whose faces did not change.
        ELEVATION_INLINE void note(std::ptrdiff_t start, std::uint64_t cells) {
            const std::size_t bit = static_cast<std::size_t>(start) / water_run % 64;
            throughout |= (cells + 1) >> water_run << bit;
            at_west_end |= (cells & 1U) << bit;
            at_east_end |= (cells >> (water_run - 1) & cells >> (water_run - 2)) << bit;
        }
    };

    struct Progress {
        Value from_west;
        Calm calm;
    };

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

    /// Steps the runs from `start` for as long as they are of one kind, and returns where it stopped. Each kind has a
    /// function and copies of its own, so that its constants stay in registers. Faces are pushed a vector ahead, which
    /// hides the wait for their loads.
    template <bool Deep>
    static ELEVATION_NOINLINE std::ptrdiff_t flow_while(const Row& given, const Faces<Lanes>& law, std::ptrdiff_t start,
                                                        std::ptrdiff_t end, Progress& progress) {
        const Row row = given;
        const Faces<Lanes> faces = law;
        Value from_west = progress.from_west;
        const std::ptrdiff_t lead = end - start >= water_lead ? water_lead : 0;
        Push ahead = row.push_east(faces, start);
        Push above = row.push_north(faces, start);
        do {
            const bool may_be_calm = !Deep && !row.is_fed(start);
            std::uint64_t still = 0;
            row.fetch(start + lead);
            for (std::ptrdiff_t lane = 0; lane < water_run; lane += Lanes::count) {
                const std::ptrdiff_t x = start + lane;
                Flow east = Deep ? faces.deep_flow(ahead, Lanes::load(row.top_speed + x)) : faces.flow(ahead);
                ahead = row.push_east(faces, x + Lanes::count);
                Flow north = Deep ? faces.deep_flow(above) : faces.flow(above);
                above = row.push_north(faces, x + Lanes::count);
                Value kept = Lanes::load(row.depth + x) + Lanes::load(row.from_south + x) - east.volume - north.volume;
                Lanes::store(row.depth + x, kept + Lanes::previous(from_west, east.volume));
                Lanes::store(row.from_south + x, north.volume);
                from_west = east.volume;
                if (may_be_calm) [[unlikely]] {
                    Value sped = (east.speed ^ Lanes::load(row.east + x)) | (north.speed ^ Lanes::load(row.north + x));
                    still |= Lanes::bits((east.volume | north.volume | sped) == Lanes::all(0)) << lane;
                }
                Lanes::store(row.east + x, east.speed);
                Lanes::store(row.north + x, north.speed);
            }
            if (may_be_calm) [[unlikely]] {
                progress.calm.note(start, still);
            }
            start += water_run;
        } while (start < end && row.is_deep_current(start) == Deep);
        progress.from_west = from_west;
        return start;
    }

    /// Nothing flows to or from a run that sleeps, so what is carried past one, in either direction, is zero.
    static ELEVATION_INLINE void flow_along(const WaterStepJob& job, const Faces<Lanes>& faces, std::int32_t y) {
        const std::ptrdiff_t first = y * job.stride;
        const Row row{job.bed + first,
                      job.depth + first,
                      job.east + first,
                      job.north + first,
                      job.bed + first + job.stride,
                      y + 1 == job.end_row ? job.depth_above : job.depth + first + job.stride,
                      job.from_south,
                      job.column_deep,
                      job.column_top_speed};
        std::uint64_t* const stirring = job.stirring + y * job.words;
        Progress progress{Lanes::all(0), {}};
        for (std::ptrdiff_t word = 0; word < job.words; ++word) {
            const std::uint64_t runs = awake(job, y, word);
            progress.calm = {};
            // Each turn takes a stretch of runs that are awake.
            for (std::uint64_t left = runs; left != 0; left &= left + (left & (0 - left))) {
                const int bit = std::countr_zero(left);
                std::ptrdiff_t start = (64 * word + bit) * water_run;
                const std::ptrdiff_t end = start + std::ptrdiff_t{water_run} * std::countr_one(left >> bit);
                while (start < end) {
                    start = row.is_deep_current(start) ? flow_while<true>(row, faces, start, end, progress)
                                                       : flow_while<false>(row, faces, start, end, progress);
                }
            }
            const std::uint64_t at_west_end = runs & ~progress.calm.at_west_end;
            const std::uint64_t at_east_end = runs & ~progress.calm.at_east_end;
            stirring[word] |= (runs & ~progress.calm.throughout) | at_west_end >> 1U | at_east_end << 1U;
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
