#pragma once

#include <elevation/world/world.hpp>

#include "arrays.hpp"
#include "storage.hpp"
#include "surface.hpp"

struct ElvWorld : elevation::c::Handle<elevation::World> {
    elevation::c::StorageShare storage{};
    std::span<const ElvPageEvent> events{};
};

namespace elevation::c {

/// Checked before streaming, so that a call which fails has done nothing.
inline Status require_report(const ElvStreamReport* report, std::uint32_t size) {
    return report == nullptr ? Status{} : require_sizeof<ElvStreamReport>("report", "'s size", size);
}

/// For the report of a world or a horizon. Its trouble becomes the context's last error.
template <class Report>
void report_stream(ElvContext& context, const Report& done, ElvStreamReport* out, std::uint32_t size) {
    if (!done.trouble) {
        context.last_error = done.trouble.error();
    }
    write_sized({size, done.trouble ? ELV_OK : static_cast<ElvStatus>(done.trouble.error().code()), done.pending}, out,
                size);
}

/// Writes the hit that `pick_one(ray, options, index)` gives for each ray.
template <class PickOne>
Status pick_each(std::span<const ElvRay> rays, ElvHit* out, const ElvPickOptions* options, PickOne pick_one) {
    const Result<PickOptions> wanted = pick_options_of(options);
    ELEVATION_TRY(wanted);
    for (std::size_t i = 0; i < rays.size(); ++i) {
        const Picked picked = pick_one(detail::same_bits<Ray>(rays[i]), *wanted, i);
        ELEVATION_TRY(picked.status);
        write_cleared(picked.hit, out[i]);
    }
    return {};
}

} // namespace elevation::c
