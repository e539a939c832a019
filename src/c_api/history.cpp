#include "ground.hpp"

using namespace elevation;
using namespace elevation::c;

ElvStatus elv_history_create(ElvContext* context, size_t budget, ElvHistory** out) {
    return attempt(context, {{"out", out}},
                   [&] { return hand_over(*context, History::create(budget, context->allocator), out); });
}

void elv_history_destroy(ElvHistory* history) { destroy(history); }

ElvStatus elv_history_end_stroke(ElvContext* context, ElvHistory* history, const ElvGround* ground) {
    return attempt_on(context, ground_of(ground), {{"history", history}},
                      [&](const Ground& land) { return history->value.end_stroke(land); });
}

ElvStatus elv_history_undo(ElvContext* context, ElvHistory* history, const ElvGround* ground, ElvRect* dirty) {
    return attempt_on(context, ground_of(ground), {{"history", history}},
                      [&](const Ground& land) { return report(history->value.undo(land), dirty); });
}

ElvStatus elv_history_redo(ElvContext* context, ElvHistory* history, const ElvGround* ground, ElvRect* dirty) {
    return attempt_on(context, ground_of(ground), {{"history", history}},
                      [&](const Ground& land) { return report(history->value.redo(land), dirty); });
}

ElvStatus elv_history_blend(ElvContext* context, ElvHistory* history, const ElvGround* ground, double amount,
                            ElvRect* dirty) {
    return attempt_on(context, ground_of(ground), {{"history", history}},
                      [&](const Ground& land) { return report(history->value.blend(land, amount), dirty); });
}

ElvStatus elv_history_remember(ElvContext* context, ElvHistory* history, const ElvGround* ground, const ElvRect* area) {
    return attempt_on(context, ground_of(ground), {{"history", history}},
                      [&](const Ground& land) { return history->value.remember(land, rect_of(area)); });
}

ElvStatus elv_history_remember_layers(ElvContext* context, ElvHistory* history, const ElvGround* ground,
                                      const ElvRect* area, uint32_t layers) {
    return attempt_on(context, ground_of(ground), {{"history", history}}, [&](const Ground& land) -> Status {
        const Result<MapLayers> chosen = layers_of(layers);
        ELEVATION_TRY(chosen);
        return history->value.remember(land, rect_of(area), *chosen);
    });
}

ElvStatus elv_history_remember_paint(ElvContext* context, ElvHistory* history, const ElvGround* ground,
                                     const ElvRect* area) {
    return attempt_on(context, ground_of(ground), {{"history", history}},
                      [&](const Ground& land) { return history->value.remember_paint(land, rect_of(area)); });
}

size_t elv_history_undo_count(const ElvHistory* history) {
    return history == nullptr ? 0 : history->value.undo_count();
}
size_t elv_history_redo_count(const ElvHistory* history) {
    return history == nullptr ? 0 : history->value.redo_count();
}
size_t elv_history_bytes_used(const ElvHistory* history) {
    return history == nullptr ? 0 : history->value.bytes_used();
}

void elv_history_clear(ElvHistory* history) {
    if (history != nullptr) {
        history->value.clear();
    }
}

size_t elv_history_snapshot_bytes(const ElvHistory* history) {
    return history == nullptr ? 0 : history->value.snapshot_bytes();
}

size_t elv_history_max_snapshot_bytes(const ElvHistory* history) {
    return history == nullptr ? 0 : history->value.max_snapshot_bytes();
}

ElvStatus elv_history_snapshot(ElvContext* context, const ElvHistory* history, void* out, size_t capacity) {
    return attempt(context, {{"history", history}, array("out", out, capacity)}, [&] {
        return history->value.snapshot({static_cast<std::byte*>(out), capacity});
    });
}

ElvStatus elv_history_restore_snapshot(ElvContext* context, ElvHistory* history, const void* snapshot, size_t count) {
    return attempt(context, {{"history", history}, array("snapshot", snapshot, count)},
                   [&] { return history->value.restore(bytes_of(snapshot, count)); });
}
