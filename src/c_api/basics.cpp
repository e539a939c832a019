#include "bridge.hpp"

using namespace elevation;
using namespace elevation::c;

namespace {

Result<Surface> unchecked_surface(const ElvTerrain* given) {
    if (given == nullptr) {
        return Error{ErrorCode::invalid_argument, "terrain is null"};
    }
    const Result<ElvTerrain> terrain = read_sized("terrain", given, elv_terrain_defaults);
    ELEVATION_TRY(terrain);
    ELEVATION_TRY(require_extents({{"level", terrain->level},
                                   {"ramp", terrain->ramp},
                                   {"blocked", terrain->blocked},
                                   {"smooth", terrain->smooth},
                                   {"centres", terrain->centres},
                                   {"holes", terrain->holes}}));
    using Byte = const std::uint8_t;
    const Tiers tiers{{terrain->width, terrain->height},
                      grid_of<Byte>(terrain->level),
                      grid_of<Byte>(terrain->ramp),
                      grid_of<Byte>(terrain->blocked),
                      static_cast<std::uint8_t>(terrain->stops)};
    return Surface{tiers,
                   grid_of<const float, Corner>(terrain->smooth),
                   grid_of<const float>(terrain->centres),
                   grid_of<Byte>(terrain->holes),
                   terrain->tier_height,
                   terrain->smooth_scale};
}

} // namespace

Result<Tiers> elevation::c::tiers_of(const ElvTerrain* terrain) {
    const Result<Surface> surface = unchecked_surface(terrain);
    ELEVATION_TRY(surface);
    ELEVATION_TRY(validate(surface->tiers));
    return surface->tiers;
}

Result<Surface> elevation::c::surface_of(const ElvTerrain* terrain) {
    const Result<Surface> surface = unchecked_surface(terrain);
    ELEVATION_TRY(surface);
    ELEVATION_TRY(validate(*surface));
    return *surface;
}

void elv_terrain_defaults(ElvTerrain* terrain, uint32_t size) {
    ElvTerrain defaults{};
    defaults.stops = blocked_by::anything;
    defaults.tier_height = Surface{}.tier_height;
    defaults.smooth_scale = Surface{}.smooth_scale;
    write_sized(defaults, terrain, size);
}

const char* elv_version() { return ELEVATION_VERSION; }

ElvContext* elv_context_create(const ElvAllocator* allocator) {
    const Allocator hook =
        allocator == nullptr ? Allocator{} : Allocator{allocator->user, allocator->allocate, allocator->deallocate};
    void* const memory = detail::acquire(hook, sizeof(ElvContext));
    return memory == nullptr ? nullptr : ::new (memory) ElvContext{hook};
}

void elv_context_destroy(ElvContext* context) { destroy(context); }

const char* elv_error_message(const ElvContext* context) {
    if (context == nullptr) {
        return "context is null";
    }
    return context->last_error ? context->last_error->message() : "";
}

const char* elv_backend(const ElvContext* context) {
    return name_of(context == nullptr ? best_backend() : context->workspace.backend());
}

ElvStatus elv_set_backend(ElvContext* context, const char* name) {
    return attempt(context, {{"name", name}}, [&]() -> Status {
        for (const Backend backend : all_backends) {
            if (std::string_view{name} == name_of(backend)) {
                return context->workspace.set_backend(backend);
            }
        }
        return Error{ErrorCode::invalid_argument, "there is no back end '", name, "'"};
    });
}

ElvStatus elv_reserve(ElvContext* context, size_t bytes) {
    return attempt(context, {}, [&] { return context->workspace.reserve(bytes); });
}

const void* elv_bytes_data(const ElvBytes* bytes, size_t* count) {
    return expose<std::byte>(bytes == nullptr ? nullptr : &bytes->value, count);
}

void elv_bytes_destroy(ElvBytes* bytes) { destroy(bytes); }
