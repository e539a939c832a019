#include "movers.hpp"
#include "arrays.hpp"

using namespace elevation;
using namespace elevation::c;

static_assert(ELV_MAX_CLIMB_COST == max_climb_cost && ELV_NO_PLACE == no_place);

namespace {

Result<Floor> floor_of(const char* name, const ElvFloor* floor) {
    const Result<ElvFloor> given = read_sized(name, floor, elv_floor_defaults);
    ELEVATION_TRY(given);
    ELEVATION_TRY(
        require_all({{"exits", &given->exits, ELV_TYPE_UINT8}, {"weights", &given->weights, ELV_TYPE_UINT8}}));
    const Result<Tiers> tiers = tiers_of(given->terrain);
    ELEVATION_TRY(tiers);
    return Floor{*tiers, grid_of<const std::uint8_t>(given->exits), grid_of<const std::uint8_t>(given->weights),
                 tile_of(given->origin)};
}

/// `validate`, but for the links' ends, which may lie on decks that have yet to be added. Weights are read in `area`.
Status require_floors(Mover mover, Rect area) {
    ELEVATION_TRY(validate(mover, Rect{}));
    mover.links = nullptr;
    return validate(mover, area);
}

} // namespace

Result<JumpOptions> elevation::c::jump_options_of(const ElvJumpOptions* options) {
    const Result<ElvJumpOptions> given = read_sized("the jump options", options, elv_jump_defaults);
    ELEVATION_TRY(given);
    return JumpOptions{given->down, given->up, given->gap, reasons_of(given->over), given->cost};
}

void elv_floor_defaults(ElvFloor* floor, uint32_t size) { write_sized(ElvFloor{}, floor, size); }

void elv_mover_defaults(ElvMoverOptions* options, uint32_t size) {
    const Mover usual;
    write_sized({size, 0, usual.climb_cost, usual.side, nullptr}, options, size);
}

ElvStatus elv_mover_create(ElvContext* context, const ElvFloor* ground, const ElvMoverOptions* options,
                           ElvMover** out) {
    return attempt_on(context, read_sized("options", options, elv_mover_defaults), {{"ground", ground}, {"out", out}},
                      [&](const ElvMoverOptions& given) -> Status {
                          Mover mover{
                              .links = held_by(given.links), .climb_cost = given.climb_cost, .side = given.side};
                          ELEVATION_TRY(assign(mover.ground, floor_of("ground", ground)));
                          ELEVATION_TRY(require_floors(mover, everywhere));
                          return hand_over(*context, Result<Mover>{mover}, out);
                      });
}

void elv_mover_destroy(ElvMover* mover) { destroy(mover); }

ElvStatus elv_mover_add_deck(ElvContext* context, ElvMover* mover, const ElvFloor* deck) {
    return attempt(context, {{"mover", mover}, {"deck", deck}}, [&]() -> Status {
        if (!mover->owned) {
            return Error{ErrorCode::unsupported, "a live map has no decks"};
        }
        const Result<Floor> added = floor_of("deck", deck);
        ELEVATION_TRY(added);
        ELEVATION_TRY(mover->decks.push_back(*added));
        mover->value.decks = mover->decks;
        Status sound = require_floors(mover->value, added->area());
        if (!sound) {
            mover->decks.pop_back();
            mover->value.decks = mover->decks;
        }
        return sound;
    });
}

ElvStatus elv_mover_validate(ElvContext* context, const ElvMover* mover, const ElvRect* area) {
    return attempt(context, {{"mover", mover}}, [&] { return validate(mover->value, rect_of(area)); });
}

int32_t elv_mover_floor_count(const ElvMover* mover) { return mover == nullptr ? 0 : mover->value.floor_count(); }

const ElvLink* elv_mover_links(const ElvMover* mover, size_t* count) {
    const bool has_links = mover != nullptr && mover->value.links != nullptr;
    return expose<ElvLink>(has_links ? mover->value.links->all() : std::span<const Link>{}, count);
}

ElvStatus elv_mover_can_stand(ElvContext* context, const ElvMover* mover, const ElvPlace* places, size_t count,
                              uint8_t* out) {
    return answer_batch(context, {{"mover", mover}, array("places", places, count)}, count, out,
                        [&](std::size_t i) { return mover->value.can_stand(place_of(places[i])); });
}

uint32_t elv_mover_place_count(const ElvMover* mover) { return mover == nullptr ? 0 : mover->value.place_count(); }

uint32_t elv_mover_first_number(const ElvMover* mover, int32_t deck) {
    return deck < 0 || deck >= elv_mover_floor_count(mover) ? no_place : mover->value.first_number(deck);
}

ElvStatus elv_mover_number_of(ElvContext* context, const ElvMover* mover, const ElvPlace* places, size_t count,
                              uint32_t* out) {
    return answer_batch(context, {{"mover", mover}, array("places", places, count)}, count, out,
                        [&](std::size_t i) { return mover->value.number_of(place_of(places[i])); });
}

ElvStatus elv_mover_place_at(ElvContext* context, const ElvMover* mover, const uint32_t* numbers, size_t count,
                             ElvPlace* out) {
    return answer_batch(context, {{"mover", mover}, array("numbers", numbers, count)}, count, out,
                        [&](std::size_t i) { return detail::same_bits<ElvPlace>(mover->value.place_at(numbers[i])); });
}

void elv_jump_defaults(ElvJumpOptions* options, uint32_t size) {
    const JumpOptions usual;
    write_sized({size, usual.down, usual.up, usual.gap, usual.over, usual.cost}, options, size);
}

ElvStatus elv_bake_jumps(ElvContext* context, const ElvMover* mover, ElvLinks* links, const ElvJumpOptions* options,
                         ElvRect* changed) {
    return elv_update_jumps(context, mover, nullptr, links, options, changed);
}

ElvStatus elv_update_jumps(ElvContext* context, const ElvMover* mover, const ElvRect* dirty, ElvLinks* links,
                           const ElvJumpOptions* options, ElvRect* changed) {
    return attempt_on(
        context, jump_options_of(options), {{"mover", mover}, {"links", links}}, [&](const JumpOptions& jumps) {
            return report(update_jumps(mover->value, rect_of(dirty), links->value, context->workspace, jumps), changed);
        });
}

ElvStatus elv_bake_landings(ElvContext* context, const ElvMover* mover, ElvLinks* links, ElvRect* changed) {
    return elv_update_landings(context, mover, nullptr, links, changed);
}

ElvStatus elv_update_landings(ElvContext* context, const ElvMover* mover, const ElvRect* dirty, ElvLinks* links,
                              ElvRect* changed) {
    return attempt(context, {{"mover", mover}, {"links", links}}, [&] {
        return report(update_landings(mover->value, rect_of(dirty), links->value, context->workspace), changed);
    });
}

size_t elv_link_making_scratch_bytes(size_t count) { return link_making_scratch_bytes(count); }
