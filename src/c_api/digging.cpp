#include <elevation/underground/dig.hpp>

#include "arrays.hpp"
#include "underground.hpp"

using namespace elevation;
using namespace elevation::c;

static_assert(DigMethod{ELV_DIG_METHOD_OPEN_CUT} == DigMethod::open_cut &&
              DigMethod{ELV_DIG_METHOD_BORED} == DigMethod::bored);

struct DigPlanForC : DigPlan {
    Buffer<ElvDigConflict> conflicts_for_c;
};

struct ElvDigPlan : Handle<DigPlanForC> {};

namespace {

Result<Conduit> conduit_of(const ElvConduit& given) {
    Conduit conduit{.id = given.id};
    ELEVATION_TRY(assign(conduit.kind, dig_material_of("kind", given.kind)));
    return conduit;
}

/// The share of `points` that a pit or a passage has.
template <class Job, class Point>
Result<std::span<const Point>> points_of(const Job& job, const char* name, std::span<const Point> points) {
    if (job.first > points.size() || job.count > points.size() - job.first) {
        return Error{ErrorCode::invalid_argument,
                     "it has ",
                     job.count,
                     " points from ",
                     job.first,
                     ", and ",
                     name,
                     " has ",
                     points.size()};
    }
    return points.subspan(job.first, job.count);
}

Result<DigPit> pit_of(const ElvDigPit& given, const ElvDigJobs& jobs) {
    if (given.reserved != 0) {
        return too_new("it", "`reserved`");
    }
    DigPit pit{.floor = given.floor, .backfilled = given.backfilled != 0};
    ELEVATION_TRY(assign(
        pit.outline, points_of(given, "outlines", as_span_of<const Point2>(jobs.outlines, jobs.outline_point_count))));
    return pit;
}

Result<DigPassage> passage_of(const ElvDigPassage& given, const ElvDigJobs& jobs) {
    DigPassage passage{.width = given.width, .height = given.height, .follows_ground = given.follows_ground != 0};
    ELEVATION_TRY(
        assign(passage.path, points_of(given, "paths", as_span_of<const Point3>(jobs.paths, jobs.path_point_count))));
    ELEVATION_TRY(assign(passage.holds, conduit_of(given.holds)));
    ELEVATION_TRY(assign(passage.method, enumerator("method", given.method, DigMethod::bored)));
    return passage;
}

/// The lists that a `DigJobs` and a `DigOptions` view.
struct DigLists {
    Buffer<Conduit> removals;
    Buffer<DigPit> pits;
    Buffer<DigPassage> passages;
    Buffer<Conduit> around;
    Buffer<Conduit> through;
};

Result<DigLists> lists_of(const ElvDigJobs& jobs, const ElvDigOptions& options, Allocator allocator) {
    ELEVATION_TRY(require_all({array("grading", jobs.grading, jobs.grading_count),
                               array("outlines", jobs.outlines, jobs.outline_point_count),
                               array("paths", jobs.paths, jobs.path_point_count)}));
    const auto pit = [&](const ElvDigPit& given) { return pit_of(given, jobs); };
    const auto passage = [&](const ElvDigPassage& given) { return passage_of(given, jobs); };
    DigLists lists;
    ELEVATION_TRY(assign(lists.removals, conduits_of("removals", jobs.removals, jobs.removal_count, allocator)));
    ELEVATION_TRY(assign(lists.pits, convert_all<DigPit>("pits", jobs.pits, jobs.pit_count, allocator, pit)));
    ELEVATION_TRY(assign(lists.passages,
                         convert_all<DigPassage>("passages", jobs.passages, jobs.passage_count, allocator, passage)));
    ELEVATION_TRY(assign(lists.around, conduits_of("around", options.around, options.around_count, allocator)));
    ELEVATION_TRY(assign(lists.through, conduits_of("through", options.through, options.through_count, allocator)));
    return lists;
}

ElvDigConflict conflict_for_c(const DigConflict& conflict) {
    return {{static_cast<std::int32_t>(conflict.conduit.kind), conflict.conduit.id},
            detail::same_bits<ElvPoint3>(conflict.at)};
}

Result<DigPlanForC> planned(const Underground& underground, const Ground& land, const ElvDigJobs* jobs,
                            const ElvDigOptions* options, Allocator allocator) {
    const Result<ElvDigJobs> work = read_sized("jobs", jobs, elv_dig_jobs_defaults);
    ELEVATION_TRY(work);
    const Result<ElvDigOptions> given = read_sized("options", options, elv_dig_defaults);
    ELEVATION_TRY(given);
    const Result<DigLists> lists = lists_of(*work, *given, allocator);
    ELEVATION_TRY(lists);
    DigOptions wanted{.clearance = given->clearance, .around = lists->around, .through = lists->through};
    ELEVATION_TRY(assign(wanted.prices, dig_prices_of("prices", given->prices)));
    ELEVATION_TRY(assign(wanted.water_table, floats_over(land, "water_table", &given->water_table)));
    const DigJobs all{lists->removals, as_span_of<const GradedSample>(work->grading, work->grading_count), lists->pits,
                      lists->passages};
    DigPlanForC plan{};
    ELEVATION_TRY(assign<DigPlan>(plan, plan_dig(underground, land.heights, all, wanted, allocator)));
    ELEVATION_TRY(assign(plan.conflicts_for_c,
                         convert_all<ElvDigConflict>("conflicts", plan.conflicts, allocator, conflict_for_c)));
    return plan;
}

Status report_bill(const DigBill& bill, ElvDigBill* out, std::uint32_t size) {
    ElvDigBill all{size,
                   0,
                   {},
                   {},
                   bill.cut,
                   bill.wet_cut,
                   bill.bored,
                   bill.hauled,
                   {},
                   bill.wet_cost,
                   bill.boring_cost,
                   bill.haul_cost,
                   bill.cost};
    write_figures(bill.dug, all.dug);
    write_figures(bill.placed, all.placed);
    write_figures(bill.material_cost, all.material_cost);
    return report_sized(all, out, size);
}

ElvStatus replay(ElvContext* context, ElvDigHistory* history, ElvUnderground* underground, const ElvGround* ground,
                 ElvRect* dirty, Result<Rect> (DigHistory::*step)(Underground&, const EditableGround&)) {
    return attempt_on(
        context, ground_of(ground), {{"history", history}, {"underground", underground}},
        [&](const Ground& land) { return report((history->value.*step)(underground->value, land), dirty); });
}

} // namespace

Result<Buffer<Conduit>> elevation::c::conduits_of(const char* name, const ElvConduit* conduits, std::size_t count,
                                                  Allocator allocator) {
    return convert_all<Conduit>(name, conduits, count, allocator, conduit_of);
}

ElvStatus elv_dig_history_create(ElvContext* context, size_t budget, ElvDigHistory** out) {
    return attempt(context, {{"out", out}},
                   [&] { return hand_over(*context, DigHistory::create(budget, context->allocator), out); });
}

void elv_dig_history_destroy(ElvDigHistory* history) { destroy(history); }

ElvStatus elv_dig_history_surface(ElvContext* context, ElvDigHistory* history, ElvHistory** out) {
    return attempt(context, {{"history", history}, {"out", out}}, [&] {
        *out = &history->surface;
        return Status{};
    });
}

ElvStatus elv_dig_history_end_stroke(ElvContext* context, ElvDigHistory* history, const ElvGround* ground) {
    return attempt_on(context, ground_of(ground), {{"history", history}},
                      [&](const Ground& land) { return history->value.end_stroke(land); });
}

ElvStatus elv_dig_history_undo(ElvContext* context, ElvDigHistory* history, ElvUnderground* underground,
                               const ElvGround* ground, ElvRect* dirty) {
    return replay(context, history, underground, ground, dirty, &DigHistory::undo);
}

ElvStatus elv_dig_history_redo(ElvContext* context, ElvDigHistory* history, ElvUnderground* underground,
                               const ElvGround* ground, ElvRect* dirty) {
    return replay(context, history, underground, ground, dirty, &DigHistory::redo);
}

ElvStatus elv_dig_history_cancel_stroke(ElvContext* context, ElvDigHistory* history, ElvUnderground* underground,
                                        const ElvGround* ground, ElvRect* dirty) {
    return replay(context, history, underground, ground, dirty, &DigHistory::cancel_stroke);
}

size_t elv_dig_history_undo_count(const ElvDigHistory* history) {
    return history == nullptr ? 0 : history->value.undo_count();
}

size_t elv_dig_history_redo_count(const ElvDigHistory* history) {
    return history == nullptr ? 0 : history->value.redo_count();
}

size_t elv_dig_history_bytes_used(const ElvDigHistory* history) {
    return history == nullptr ? 0 : history->value.bytes_used();
}

uint64_t elv_dig_history_stroke_number(const ElvDigHistory* history) {
    return history == nullptr ? 0 : history->value.stroke_number();
}

void elv_dig_jobs_defaults(ElvDigJobs* jobs, uint32_t size) { write_sized({}, jobs, size); }

void elv_dig_defaults(ElvDigOptions* options, uint32_t size) {
    write_sized({size, 0, DigOptions{}.clearance, {}, nullptr, 0, nullptr, 0, nullptr, 0}, options, size);
}

ElvStatus elv_plan_dig(ElvContext* context, const ElvUnderground* underground, const ElvGround* ground,
                       const ElvDigJobs* jobs, const ElvDigOptions* options, ElvDigPlan** out) {
    return attempt_on(context, ground_of(ground), {{"underground", underground}, {"jobs", jobs}, {"out", out}},
                      [&](const Ground& land) {
                          return hand_over(*context,
                                           planned(underground->value, land, jobs, options, context->allocator), out);
                      });
}

void elv_dig_plan_destroy(ElvDigPlan* plan) { destroy(plan); }

ElvStatus elv_dig_plan_bill(ElvContext* context, const ElvDigPlan* plan, ElvDigBill* out, uint32_t size) {
    return attempt(context, {{"plan", plan}, {"out", out}}, [&] { return report_bill(plan->value.bill, out, size); });
}

ElvStatus elv_dig_plan_job_bill(ElvContext* context, const ElvDigPlan* plan, size_t job, ElvDigBill* out,
                                uint32_t size) {
    return attempt(context, {{"plan", plan}, {"out", out}}, [&]() -> Status {
        const Buffer<DigBill>& bills = plan->value.bills;
        if (job >= bills.size()) {
            return Error{ErrorCode::not_found, "there is no job ", job, ": the plan has ", bills.size()};
        }
        return report_bill(bills[job], out, size);
    });
}

size_t elv_dig_plan_job_count(const ElvDigPlan* plan) { return plan == nullptr ? 0 : plan->value.bills.size(); }

ElvStatus elv_dig_plan_area(ElvContext* context, const ElvDigPlan* plan, ElvRect* out) {
    return attempt(context, {{"plan", plan}, {"out", out}}, [&] { return report(plan->value.area, out); });
}

const ElvGradedSample* elv_dig_plan_grading(const ElvDigPlan* plan, size_t* count) {
    return expose<ElvGradedSample>(plan == nullptr ? nullptr : &plan->value.grading.samples, count);
}

const ElvDigConflict* elv_dig_plan_conflicts(const ElvDigPlan* plan, size_t* count) {
    return expose<ElvDigConflict>(plan == nullptr ? nullptr : &plan->value.conflicts_for_c, count);
}

ElvStatus elv_dig_plan_validate(ElvContext* context, const ElvDigPlan* plan, const ElvUnderground* underground,
                                const ElvGround* ground) {
    return attempt_on(context, ground_of(ground), {{"plan", plan}, {"underground", underground}},
                      [&](const Ground& land) { return validate(plan->value, underground->value, land); });
}

ElvStatus elv_apply_dig(ElvContext* context, const ElvDigPlan* plan, ElvUnderground* underground,
                        const ElvGround* ground, ElvDigHistory* history, ElvRect* dirty) {
    return attempt_on(context, ground_of(ground), {{"plan", plan}, {"underground", underground}},
                      [&](const Ground& land) {
                          return report(apply_dig(plan->value, underground->value, land, held_by(history)), dirty);
                      });
}
