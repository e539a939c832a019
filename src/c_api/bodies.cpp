#include <elevation/move/body.hpp>

#include "arrays.hpp"
#include "movers.hpp"

using namespace elevation;
using namespace elevation::c;

static_assert(ELV_BODY_UNIT == body_unit && ELV_MAX_BODY_RADIUS == max_body_radius);
static_assert(ELV_SWEEP_OUTCOME_CLEAR == static_cast<int>(SweepOutcome::clear) &&
              ELV_SWEEP_OUTCOME_WALL == static_cast<int>(SweepOutcome::wall) &&
              ELV_SWEEP_OUTCOME_NO_ROOM == static_cast<int>(SweepOutcome::no_room));

namespace {

Position position_from(const ElvPosition& given) { return {given.x_256ths, given.y_256ths, given.deck}; }
ElvPosition converted(Position position) { return {position.x_256ths, position.y_256ths, position.deck}; }

Result<Body> body_of(const ElvBody* given) {
    ELEVATION_TRY(require_all({{"body", given}}));
    const Body body{given->radius_x_256ths, given->radius_y_256ths, given->is_disc != 0};
    ELEVATION_TRY(validate(body));
    return body;
}

Result<std::int32_t> side_of(std::int32_t side) {
    ELEVATION_TRY(detail::require_in_range("side", side, 1, max_footprint));
    return side;
}

template <class Sweep>
ElvStatus move_bodies(ElvContext* context, const ElvMover* mover, const ElvBody* body, const ElvPosition* from,
                      const ElvPosition* to, std::size_t count, ElvSweepResult* out, Sweep sweep) {
    return answer_with(context, body_of(body), {{"mover", mover}, array("from", from, count), array("to", to, count)},
                       count, out, [&](Body shape, std::size_t i) {
                           const SweepResult moved =
                               sweep(mover->value, shape, position_from(from[i]), position_from(to[i]));
                           return ElvSweepResult{converted(moved.position), static_cast<std::int32_t>(moved.outcome),
                                                 moved.normal_x, moved.normal_y};
                       });
}

} // namespace

int32_t elv_body_side(const ElvBody* body) {
    return body == nullptr ? 0 : Body::box(body->radius_x_256ths, body->radius_y_256ths).side();
}

ElvStatus elv_position_of(ElvContext* context, const ElvPlace* places, size_t count, int32_t side, ElvPosition* out) {
    return answer_with(
        context, side_of(side), {array("places", places, count)}, count, out,
        [&](std::int32_t tiles, std::size_t i) { return converted(position_of(place_of(places[i]), tiles)); });
}

ElvStatus elv_place_of(ElvContext* context, const ElvPosition* positions, size_t count, int32_t side, ElvPlace* out) {
    return answer_with(context, side_of(side), {array("positions", positions, count)}, count, out,
                       [&](std::int32_t tiles, std::size_t i) {
                           return detail::same_bits<ElvPlace>(place_of(position_from(positions[i]), tiles));
                       });
}

ElvStatus elv_position_toward(ElvContext* context, const ElvPosition* from, const ElvPosition* to,
                              const int32_t* distances_256ths, size_t count, ElvPosition* out) {
    return answer_batch(
        context,
        {array("from", from, count), array("to", to, count), array("distances_256ths", distances_256ths, count)}, count,
        out, [&](std::size_t i) {
            return converted(position_toward(position_from(from[i]), position_from(to[i]), distances_256ths[i]));
        });
}

ElvStatus elv_body_fits(ElvContext* context, const ElvMover* mover, const ElvBody* body, const ElvPosition* positions,
                        size_t count, uint8_t* out) {
    return answer_with(
        context, body_of(body), {{"mover", mover}, array("positions", positions, count)}, count, out,
        [&](Body shape, std::size_t i) { return body_fits(mover->value, shape, position_from(positions[i])); });
}

ElvStatus elv_sweep_body(ElvContext* context, const ElvMover* mover, const ElvBody* body, const ElvPosition* from,
                         const ElvPosition* to, size_t count, ElvSweepResult* out) {
    return move_bodies(context, mover, body, from, to, count, out, sweep_body);
}

ElvStatus elv_slide_body(ElvContext* context, const ElvMover* mover, const ElvBody* body, const ElvPosition* from,
                         const ElvPosition* to, size_t count, ElvSweepResult* out) {
    return move_bodies(context, mover, body, from, to, count, out, slide_body);
}

void elv_fit_defaults(ElvFitOptions* options, uint32_t size) {
    const FitOptions usual;
    write_sized({size, usual.reach_256ths, usual.same_level}, options, size);
}

ElvStatus elv_nearest_fit(ElvContext* context, const ElvMover* mover, const ElvBody* body, const ElvPosition* from,
                          size_t count, ElvFit* out, const ElvFitOptions* options) {
    return attempt_on(context, body_of(body), {{"mover", mover}, array("from", from, count), array("out", out, count)},
                      [&](Body shape) -> Status {
                          const Result<ElvFitOptions> given = read_sized("options", options, elv_fit_defaults);
                          ELEVATION_TRY(given);
                          const FitOptions wanted{given->reach_256ths, given->same_level != 0};
                          for (std::size_t i = 0; i < count; ++i) {
                              const std::optional<Position> fit =
                                  nearest_fit(mover->value, shape, position_from(from[i]), wanted);
                              out[i] = fit ? ElvFit{converted(*fit), 1} : ElvFit{from[i], 0};
                          }
                          return {};
                      });
}

ElvStatus elv_straighten_route(ElvContext* context, const ElvMover* mover, const ElvBody* body, ElvPlace* route,
                               size_t count, size_t* kept) {
    return attempt_on(context, body_of(body), {{"mover", mover}, array("route", route, count), {"kept", kept}},
                      [&](Body shape) {
                          *kept = straighten_route(mover->value, shape, as_span_of<Place>(route, count)).size();
                          return Status{};
                      });
}
