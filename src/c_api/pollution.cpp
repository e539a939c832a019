#include <elevation/water/pollution.hpp>

#include "water.hpp"

using namespace elevation;
using namespace elevation::c;

static_assert(offsetof(ElvOutfall, milligrams_per_second) == offsetof(Outfall, milligrams_per_second));

struct ElvPollutionSimulation : Handle<PollutionSimulation> {};

void elv_pollution_rates_defaults(ElvPollutionRates* rates, uint32_t size) {
    const PollutionRates usual;
    write_sized({size, usual.soak_seconds, usual.leach_seconds, usual.decay_seconds}, rates, size);
}

ElvStatus elv_pollution_simulation_create(ElvContext* context, const ElvWaterSimulation* water,
                                          const ElvPollutionRates* rates, ElvPollutionSimulation** out) {
    return attempt_on(context, read_sized("rates", rates, elv_pollution_rates_defaults),
                      {{"water", water}, {"out", out}}, [&](const ElvPollutionRates& given) {
                          const PollutionRates wanted{given.soak_seconds, given.leach_seconds, given.decay_seconds};
                          return hand_over(*context,
                                           PollutionSimulation::create(water->value, wanted, context->allocator), out);
                      });
}

void elv_pollution_simulation_destroy(ElvPollutionSimulation* pollution) { destroy(pollution); }

ElvStatus elv_pollution_simulation_follow(ElvContext* context, ElvPollutionSimulation* pollution,
                                          const ElvWaterSimulation* water, const ElvOutfall* outfalls, size_t count,
                                          ElvRect* dirty) {
    return attempt(context, {{"pollution", pollution}, {"water", water}, array("outfalls", outfalls, count)}, [&] {
        return report(pollution->value.follow(water->value, as_span_of<const Outfall>(outfalls, count)), dirty);
    });
}

ElvStatus elv_pollution_simulation_info(ElvContext* context, const ElvPollutionSimulation* pollution,
                                        ElvPollutionInfo* out, uint32_t size) {
    return attempt(context, {{"pollution", pollution}, {"out", out}}, [&] {
        const PollutionSimulation& now = pollution->value;
        return report_sized({size, static_cast<std::int32_t>(now.in_water().placement()),
                             view_of(now.in_water().cells()), view_of(now.in_ground().cells())},
                            out, size);
    });
}

ElvStatus elv_pollution_simulation_concentrations_at(ElvContext* context, const ElvPollutionSimulation* pollution,
                                                     const ElvWaterSimulation* water, const ElvTile* samples,
                                                     size_t count, int64_t* out) {
    return attempt(
        context,
        {{"pollution", pollution}, {"water", water}, array("samples", samples, count), array("out", out, count)}, [&] {
            for (std::size_t i = 0; i < count; ++i) {
                out[i] = pollution->value.concentration_at(water->value, tile_of(samples[i]));
            }
            return Status{};
        });
}

ElvStatus elv_pollution_simulation_ledger(ElvContext* context, const ElvPollutionSimulation* pollution,
                                          ElvPollutionLedger* out, uint32_t size) {
    return attempt(context, {{"pollution", pollution}, {"out", out}}, [&] {
        const PollutionLedger& ledger = pollution->value.ledger();
        return report_sized({size, 0, ledger.released, ledger.decayed, ledger.left, ledger.balance()}, out, size);
    });
}

ElvStatus elv_pollution_simulation_save(ElvContext* context, const ElvPollutionSimulation* pollution, ElvBytes** out) {
    return attempt(context, {{"pollution", pollution}, {"out", out}},
                   [&] { return hand_over(*context, pollution->value.save(context->allocator), out); });
}

ElvStatus elv_pollution_simulation_restore(ElvContext* context, const void* bytes, size_t count,
                                           const ElvWaterSimulation* water, ElvPollutionSimulation** out) {
    return attempt(context, {array("bytes", bytes, count), {"water", water}, {"out", out}}, [&] {
        return hand_over(*context,
                         PollutionSimulation::restore(bytes_of(bytes, count), water->value, context->allocator), out);
    });
}
