#pragma once

// Positions are in tiles, and heights and widths in metres. Shapes are worked out in integers, so the same digs on the
// same heights give the same volume on every machine.

#include <elevation/edit/earthworks.hpp>
#include <elevation/underground/dig_history.hpp>

namespace elevation {

/// A hole with upright sides, such as a basement or a footing. It takes the columns whose middles lie in its outline,
/// or else the one at its centre, and leaves the heights as they are.
struct DigPit {
    std::span<const Point2> outline{}; ///< A simple polygon on the map, either way round.
    double floor = 0;
    bool backfilled = false; ///< Whether it is filled again, up to the ground.
};

enum class DigMethod : std::uint8_t {
    open_cut, ///< Dug from the surface. A conduit is then covered with fill, up to the ground.
    bored,    ///< The ground above is left standing.
};

/// A trench, a utility line, a culvert or a tunnel along a path. It is a box in section, with flat ends and round
/// bends. Its width is rounded to whole columns, at least one, in the same way wherever it lies, and it is billed
/// as it is dug: a pipe of 0.3 m in columns of 1 m costs what one of 1 m does.
struct DigPassage {
    std::span<const Point3> path{}; ///< 2 to `max_stations` points on the map. `z` is the height of its floor.
    double width = 1;               ///< Above 0, and at most 4,096 columns.
    double height = 1;              ///< From its floor to its roof: 0.001 to 10,000.
    Conduit holds{};                ///< The default, air, leaves an open trench or a cave.
    DigMethod method = DigMethod::open_cut;
    bool follows_ground = false; ///< Whether `z` counts from each column's ground: −2 is then 2 m deep all the way.
};

/// Jobs that are priced and done together. They run in this order, each on the ground that the last one leaves.
struct DigJobs {
    std::span<const Conduit> removals{}; ///< Each is broken out, and what lay in the ground is replaced by fill.

    /// New heights for the surface, such as `Earthworks::samples`: one job. The strata stay where they are. Where it
    /// raises the ground over an open pit, it fills that too.
    std::span<const GradedSample> grading{};

    std::span<const DigPit> pits{};
    std::span<const DigPassage> passages{};
};

struct DigOptions {
    DigPrices prices{};
    Samples<const float> water_table{}; ///< Its depth at each sample, as `Land` has it. Absent: out of reach.
    double clearance = 0;               ///< How far above and below a conduit digging must stay: 0 to 10,000 metres.
    std::span<const Conduit> around{};  ///< Known, and left whole: the work goes round them, or joins them.
    std::span<const Conduit> through{}; ///< Known, and cut where they are in the way.
};

/// A conduit that is in the way, and is neither in `around` nor in `through`.
struct DigConflict {
    Conduit conduit{};
    Point3 at{}; ///< A place where the work meets it.
};

/// A preview of some jobs: what they would cost, what stands in their way, and exactly what they would do.
struct DigPlan {
    DigBill bill{};                  ///< The sum of `bills`.
    Buffer<DigBill> bills{};         ///< One a job, in their order. No grading is no job.
    Buffer<DigConflict> conflicts{}; ///< One for each conduit. With any, the plan cannot be carried out.
    Rect area{};                     ///< The tiles that it works on.
    Earthworks grading{};            ///< The samples that move. Its own bill is empty.

    detail::DigChanges internal{}; ///< The library's own.
};

/// The most columns that one job may look at, which is those that it covers and a margin.
inline constexpr std::int64_t max_dig_columns = std::int64_t{1} << 26;

/// Plans and prices the jobs, in a time that follows the ground that they cover. Nothing is changed.
[[nodiscard]] ELEVATION_API Result<DigPlan> plan_dig(const Underground& underground, Samples<const float> heights,
                                                     const DigJobs& jobs, const DigOptions& options = {},
                                                     Allocator allocator = {});

/// The same for one pit or passage.
[[nodiscard]] ELEVATION_API Result<DigPlan> plan_pit(const Underground& underground, Samples<const float> heights,
                                                     const DigPit& pit, const DigOptions& options = {},
                                                     Allocator allocator = {});
[[nodiscard]] ELEVATION_API Result<DigPlan> plan_passage(const Underground& underground, Samples<const float> heights,
                                                         const DigPassage& passage, const DigOptions& options = {},
                                                         Allocator allocator = {});

/// Whether the plan can be carried out: it has no conflict, it moves no locked tile, and all that it works on is as it
/// was, above and below. A conflict is `impossible`, and the message names the conduit and the place.
[[nodiscard]] ELEVATION_API Status validate(const DigPlan& plan, const Underground& underground,
                                            const EditableGround& ground);

/// Carries out a plan that passes `validate`, all of it or none, and returns its `area`. Centres follow as in
/// `apply_earthworks`. With a `history`, the change joins its open stroke. Unlike an edit of the surface it may
/// allocate, from the allocators of the underground and the history.
[[nodiscard]] ELEVATION_API Result<Rect> apply_dig(const DigPlan& plan, Underground& underground,
                                                   const EditableGround& ground, DigHistory* history = nullptr);

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/underground/dig.ipp>
#endif
