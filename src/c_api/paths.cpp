#include "paths.hpp"
#include "arrays.hpp"

#include <elevation/move/goal.hpp>

using namespace elevation;
using namespace elevation::c;

static_assert(offsetof(ElvGoal, deck) == offsetof(Goal, deck));
static_assert(ELV_PATH_OUTCOME_NONE == static_cast<int>(PathOutcome::none) &&
              ELV_PATH_OUTCOME_GOAL == static_cast<int>(PathOutcome::goal) &&
              ELV_PATH_OUTCOME_NEAREST == static_cast<int>(PathOutcome::nearest) &&
              ELV_PATH_OUTCOME_PENDING == static_cast<int>(PathOutcome::pending));

namespace {

/// Reports `search(options)`. The report's size is checked first, since a search that has ended cannot be asked again.
template <class Search>
ElvStatus run_search(ElvContext* context, std::initializer_list<Named> required, const ElvPathOptions* options,
                     ElvPathResult* out, std::uint32_t size, Search search) {
    return attempt_on(
        context, read_sized("options", options, elv_path_defaults), required,
        [&](const ElvPathOptions& given) -> Status {
            ELEVATION_TRY(require_sizeof<ElvPathResult>("out", "'s size", size));
            const Result<PathResult> found = search(PathOptions{.landmarks = held_by(given.landmarks),
                                                                .jump_points = held_by(given.jump_points),
                                                                .regions = held_by(given.regions),
                                                                .or_nearest = given.or_nearest != 0,
                                                                .budget = given.budget});
            ELEVATION_TRY(found);
            write_sized({size, static_cast<std::int32_t>(found->outcome), found->cost, found->expanded}, out, size);
            return {};
        });
}

} // namespace

ElvStatus elv_goal_beside(ElvContext* context, const ElvRect* footprint, int32_t side, int32_t deck, ElvGoal* out) {
    return attempt(context, {{"footprint", footprint}, {"out", out}}, [&]() -> Status {
        ELEVATION_TRY(detail::require_in_range("side", side, 1, max_footprint));
        *out = detail::same_bits<ElvGoal>(Goal::beside(rect_of(footprint), side, deck));
        return {};
    });
}

ElvStatus elv_travel_estimate(ElvContext* context, const ElvMover* mover, const ElvTile* from, size_t count,
                              const ElvRect* to, uint32_t* out) {
    return answer_batch(context, {{"mover", mover}, array("from", from, count), {"to", to}}, count, out,
                        [&](std::size_t i) { return travel_estimate(mover->value, tile_of(from[i]), rect_of(to)); });
}

ElvStatus elv_landmarks_create(ElvContext* context, const ElvMover* mover, ElvLandmarks** out) {
    return attempt(context, {{"mover", mover}, {"out", out}}, [&] {
        return hand_over(*context, Landmarks::create(mover->value, context->workspace, context->allocator), out);
    });
}

void elv_landmarks_destroy(ElvLandmarks* landmarks) { destroy(landmarks); }

ElvStatus elv_landmarks_update(ElvContext* context, ElvLandmarks* landmarks, const ElvMover* mover,
                               const ElvRect* dirty) {
    return attempt(context, {{"landmarks", landmarks}, {"mover", mover}},
                   [&] { return landmarks->value.update(mover->value, rect_of(dirty), context->workspace); });
}

ElvStatus elv_landmarks_rebuild(ElvContext* context, ElvLandmarks* landmarks, const ElvMover* mover) {
    return attempt(context, {{"landmarks", landmarks}, {"mover", mover}},
                   [&] { return landmarks->value.rebuild(mover->value, context->workspace); });
}

size_t elv_landmarks_scratch_bytes(const ElvMover* mover) {
    return mover == nullptr ? 0 : Landmarks::scratch_bytes(mover->value);
}

size_t elv_landmarks_memory_bytes(const ElvLandmarks* landmarks) {
    return landmarks == nullptr ? 0 : landmarks->value.memory_bytes();
}

uint32_t elv_landmarks_revision(const ElvLandmarks* landmarks) {
    return landmarks == nullptr ? 0 : landmarks->value.revision();
}

ElvStatus elv_landmarks_estimate(ElvContext* context, const ElvLandmarks* landmarks, const uint32_t* from,
                                 const uint32_t* to, size_t count, uint32_t* out) {
    return answer_batch(context, {{"landmarks", landmarks}, array("from", from, count), array("to", to, count)}, count,
                        out, [&](std::size_t i) { return landmarks->value.estimate(from[i], to[i]); });
}

ElvStatus elv_landmarks_rules_out(ElvContext* context, const ElvLandmarks* landmarks, const uint32_t* from,
                                  const uint32_t* to, size_t count, uint8_t* out) {
    return answer_batch(context, {{"landmarks", landmarks}, array("from", from, count), array("to", to, count)}, count,
                        out, [&](std::size_t i) { return landmarks->value.rules_out(from[i], to[i]); });
}

size_t elv_landmarks_snapshot_bytes(const ElvLandmarks* landmarks) {
    return landmarks == nullptr ? 0 : landmarks->value.snapshot_bytes();
}

ElvStatus elv_landmarks_snapshot(ElvContext* context, const ElvLandmarks* landmarks, void* out, size_t capacity) {
    return attempt(context, {{"landmarks", landmarks}, array("out", out, capacity)}, [&] {
        return landmarks->value.snapshot({static_cast<std::byte*>(out), capacity});
    });
}

ElvStatus elv_landmarks_restore_snapshot(ElvContext* context, ElvLandmarks* landmarks, const void* snapshot,
                                         size_t count) {
    return attempt(context, {{"landmarks", landmarks}, array("snapshot", snapshot, count)},
                   [&] { return landmarks->value.restore(bytes_of(snapshot, count)); });
}

ElvStatus elv_jump_points_create(ElvContext* context, const ElvMover* mover, ElvJumpPoints** out) {
    return attempt(context, {{"mover", mover}, {"out", out}},
                   [&] { return hand_over(*context, JumpPoints::create(mover->value, context->allocator), out); });
}

void elv_jump_points_destroy(ElvJumpPoints* points) { destroy(points); }

ElvStatus elv_jump_points_update(ElvContext* context, ElvJumpPoints* points, const ElvMover* mover,
                                 const ElvRect* dirty) {
    return attempt(context, {{"points", points}, {"mover", mover}},
                   [&] { return points->value.update(mover->value, rect_of(dirty)); });
}

size_t elv_jump_points_memory_bytes(const ElvJumpPoints* points) {
    return points == nullptr ? 0 : points->value.memory_bytes();
}

ElvStatus elv_jump_points_next(ElvContext* context, const ElvJumpPoints* points, const ElvMover* mover,
                               const ElvTile* from, const int32_t* directions, size_t count, const ElvRect* goal,
                               ElvJumpPoint* out) {
    return attempt(context,
                   {{"points", points},
                    {"mover", mover},
                    {"from", from},
                    array("directions", directions, count),
                    {"goal", goal},
                    array("out", out, count)},
                   [&]() -> Status {
                       for (const std::int32_t direction : std::span{directions, count}) {
                           ELEVATION_TRY(enumerator("a direction", direction, Direction::south_east));
                       }
                       const Tile start = tile_of(*from);
                       for (std::size_t i = 0; i < count; ++i) {
                           const auto way = static_cast<Direction>(directions[i]);
                           const JumpPoint end =
                               points->value.next(mover->value, start, way, rect_of(goal)).value_or(JumpPoint{start});
                           out[i] = {detail::same_bits<ElvTile>(end.tile), end.cost, end.onward};
                       }
                       return {};
                   });
}

ElvStatus elv_path_search_create(ElvContext* context, const ElvMover* mover, ElvPathSearch** out) {
    return attempt(context, {{"mover", mover}, {"out", out}}, [&]() -> Status {
        ElvPathSearch* made = nullptr;
        ELEVATION_TRY(hand_over(*context, PathSearch::create(mover->value, context->allocator), &made));
        if (Status room = made->reserve_route(mover->value, context->allocator); !room) {
            destroy(made);
            return room;
        }
        *out = made;
        return {};
    });
}

void elv_path_search_destroy(ElvPathSearch* search) { destroy(search); }

void elv_path_defaults(ElvPathOptions* options, uint32_t size) {
    const PathOptions usual;
    write_sized({size, 0, usual.budget, usual.or_nearest, nullptr, nullptr, nullptr}, options, size);
}

ElvStatus elv_find_path(ElvContext* context, const ElvMover* mover, const ElvPlace* start, const ElvGoal* goals,
                        size_t count, ElvPathSearch* search, const ElvPathOptions* options, ElvPathResult* out,
                        uint32_t size) {
    return run_search(
        context, {{"mover", mover}, {"start", start}, array("goals", goals, count), {"search", search}, {"out", out}},
        options, out, size, [&](const PathOptions& wanted) {
            return find_path(mover->value, place_of(*start), as_span_of<const Goal>(goals, count), search->route,
                             search->value, wanted);
        });
}

ElvStatus elv_resume_path(ElvContext* context, const ElvMover* mover, ElvPathSearch* search,
                          const ElvPathOptions* options, ElvPathResult* out, uint32_t size) {
    return run_search(
        context, {{"mover", mover}, {"search", search}, {"out", out}}, options, out, size,
        [&](const PathOptions& wanted) { return resume_path(mover->value, search->route, search->value, wanted); });
}

const ElvPlace* elv_path_search_route(const ElvPathSearch* search, size_t* count) {
    return expose<ElvPlace>(search == nullptr ? nullptr : &search->route, count);
}

int32_t elv_path_search_is_pending(const ElvPathSearch* search) {
    return search != nullptr && search->value.is_pending() ? 1 : 0;
}

int32_t elv_path_search_update(ElvPathSearch* search, const ElvRect* dirty) {
    return search != nullptr && search->value.update(rect_of(dirty)) ? 1 : 0;
}

size_t elv_path_search_memory_bytes(const ElvPathSearch* search) {
    return search == nullptr ? 0 : search->value.memory_bytes() + search->route.capacity() * sizeof(Place);
}

size_t elv_path_search_snapshot_bytes(const ElvPathSearch* search) {
    return search == nullptr ? 0 : search->value.snapshot_bytes();
}

ElvStatus elv_path_search_snapshot(ElvContext* context, const ElvPathSearch* search, void* out, size_t capacity) {
    return attempt(context, {{"search", search}, array("out", out, capacity)}, [&] {
        return search->value.snapshot({static_cast<std::byte*>(out), capacity});
    });
}

ElvStatus elv_path_search_restore_snapshot(ElvContext* context, ElvPathSearch* search, const void* snapshot,
                                           size_t count) {
    return attempt(context, {{"search", search}, array("snapshot", snapshot, count)},
                   [&] { return search->value.restore(bytes_of(snapshot, count)); });
}
