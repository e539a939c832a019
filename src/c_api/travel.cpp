#include "travel.hpp"
#include "arrays.hpp"

#include <elevation/move/moves.hpp>
#include <elevation/move/travel_distance.hpp>
#include <elevation/move/travel_flow.hpp>

using namespace elevation;
using namespace elevation::c;

static_assert(ELV_MAX_FLOW_LINKS == max_flow_links);

namespace {

ElvMove move_for_c(const Move& move) {
    const bool is_step = move.link == nullptr;
    return {detail::same_bits<ElvPlace>(move.place), move.cost, is_step ? ELV_MOVE_KIND_STEP : ELV_MOVE_KIND_LINK,
            static_cast<std::int32_t>(move.direction), is_step ? 0 : move.link->kind};
}

ElvMove move_or_stay(const std::optional<Move>& move, const ElvPlace& at) {
    return move ? move_for_c(*move) : ElvMove{at, 0, ELV_MOVE_KIND_NONE, 0, 0};
}

template <class Find>
ElvStatus list_moves(ElvContext* context, const ElvMover* mover, const ElvPlace* place, ElvMove* out,
                     std::size_t capacity, std::size_t* found, Find find) {
    return attempt(context, {{"mover", mover}, {"place", place}}, [&] {
        const auto moves = find(mover->value, place_of(*place));
        std::size_t count = 0;
        for (auto rest = moves; !rest.empty(); ++rest) {
            ++count;
        }
        return copy_found(moves, count, out, capacity, found, move_for_c);
    });
}

template <class Search>
ElvStatus find_distances(ElvContext* context, const ElvMover* mover, const char* name, const ElvPlace* ends,
                         std::size_t count, std::uint32_t* out, std::size_t place_count,
                         const ElvTravelOptions* options, Search search) {
    return attempt_on(context, read_sized("options", options, elv_travel_defaults),
                      {{"mover", mover}, array(name, ends, count), array("out", out, place_count)},
                      [&](const ElvTravelOptions& given) {
                          TravelOptions wanted{.limit = given.limit};
                          if (given.stop_at != nullptr) {
                              wanted.stop_at = place_of(*given.stop_at);
                          }
                          return search(mover->value, as_span_of<const Place>(ends, count), {out, place_count},
                                        context->workspace, wanted);
                      });
}

} // namespace

ElvStatus elv_moves_from(ElvContext* context, const ElvMover* mover, const ElvPlace* place, ElvMove* out,
                         size_t capacity, size_t* found) {
    return list_moves(context, mover, place, out, capacity, found, moves_from);
}

ElvStatus elv_moves_into(ElvContext* context, const ElvMover* mover, const ElvPlace* place, ElvMove* out,
                         size_t capacity, size_t* found) {
    return list_moves(context, mover, place, out, capacity, found, moves_into);
}

ElvStatus elv_move_between(ElvContext* context, const ElvMover* mover, const ElvPlace* from, const ElvPlace* to,
                           size_t count, ElvMove* out) {
    return answer_batch(context, {{"mover", mover}, array("from", from, count), array("to", to, count)}, count, out,
                        [&](std::size_t i) {
                            return move_or_stay(move_between(mover->value, place_of(from[i]), place_of(to[i])),
                                                from[i]);
                        });
}

void elv_travel_defaults(ElvTravelOptions* options, uint32_t size) {
    write_sized({size, TravelOptions{}.limit, nullptr}, options, size);
}

ElvStatus elv_travel_distance_from(ElvContext* context, const ElvMover* mover, const ElvPlace* sources, size_t count,
                                   uint32_t* out, size_t place_count, const ElvTravelOptions* options) {
    return find_distances(context, mover, "sources", sources, count, out, place_count, options, travel_distance_from);
}

ElvStatus elv_travel_distance_toward(ElvContext* context, const ElvMover* mover, const ElvPlace* goals, size_t count,
                                     uint32_t* out, size_t place_count, const ElvTravelOptions* options) {
    return find_distances(context, mover, "goals", goals, count, out, place_count, options, travel_distance_toward);
}

size_t elv_travel_distance_scratch_bytes(const ElvMover* mover, size_t sources) {
    return mover == nullptr ? 0 : travel_distance_scratch_bytes(mover->value, sources);
}

ElvStatus elv_bake_travel_flow(ElvContext* context, const ElvMover* mover, const ElvPlace* goals, size_t count,
                               const uint32_t* distance, uint8_t* out, size_t place_count) {
    return attempt(context,
                   {{"mover", mover},
                    array("goals", goals, count),
                    array("distance", distance, place_count),
                    array("out", out, place_count)},
                   [&] {
                       return bake_travel_flow(mover->value, as_span_of<const Place>(goals, count),
                                               {distance, place_count}, {out, place_count}, context->workspace);
                   });
}

size_t elv_bake_travel_flow_scratch_bytes(const ElvMover* mover) {
    return mover == nullptr ? 0 : bake_travel_flow_scratch_bytes(mover->value);
}

ElvStatus elv_next_move(ElvContext* context, const ElvMover* mover, const uint8_t* flow, size_t place_count,
                        const ElvPlace* places, size_t count, ElvMove* out) {
    return answer_batch(
        context, {{"mover", mover}, array("flow", flow, place_count), array("places", places, count)}, count, out,
        [&](std::size_t i) {
            return move_or_stay(next_move(mover->value, {flow, place_count}, place_of(places[i])), places[i]);
        });
}

ElvStatus elv_reachability_create(ElvContext* context, const ElvMover* mover, ElvReachability** out) {
    return attempt(context, {{"mover", mover}, {"out", out}}, [&] {
        return hand_over(*context, Reachability::create(mover->value, context->workspace, context->allocator), out);
    });
}

void elv_reachability_destroy(ElvReachability* reachability) { destroy(reachability); }

ElvStatus elv_reachability_update(ElvContext* context, ElvReachability* reachability, const ElvMover* mover,
                                  const ElvRect* dirty) {
    return attempt(context, {{"reachability", reachability}, {"mover", mover}},
                   [&] { return reachability->value.update(mover->value, rect_of(dirty), context->workspace); });
}

ElvStatus elv_reachability_reserve(ElvContext* context, ElvReachability* reachability, size_t moves) {
    return attempt(context, {{"reachability", reachability}}, [&] { return reachability->value.reserve(moves); });
}

size_t elv_reachability_scratch_bytes(const ElvMover* mover, size_t moves) {
    return mover == nullptr ? 0 : Reachability::scratch_bytes(mover->value, moves);
}

ElvStatus elv_reachability_can_reach(ElvContext* context, ElvReachability* reachability, const ElvPlace* from,
                                     const ElvPlace* to, size_t count, uint8_t* out) {
    return answer_batch(
        context, {{"reachability", reachability}, array("from", from, count), array("to", to, count)}, count, out,
        [&](std::size_t i) { return reachability->value.can_reach(place_of(from[i]), place_of(to[i])); });
}

ElvStatus elv_reachability_can_go_and_return(ElvContext* context, const ElvReachability* reachability,
                                             const ElvPlace* from, const ElvPlace* to, size_t count, uint8_t* out) {
    return answer_batch(
        context, {{"reachability", reachability}, array("from", from, count), array("to", to, count)}, count, out,
        [&](std::size_t i) { return reachability->value.can_go_and_return(place_of(from[i]), place_of(to[i])); });
}
