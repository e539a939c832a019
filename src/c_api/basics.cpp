#include "arrays.hpp"

using namespace elevation;
using namespace elevation::c;

namespace {

Result<Surface> unchecked_surface(const ElvTerrain* given) {
    if (given == nullptr) {
        return Error{ErrorCode::invalid_argument, "terrain is null"};
    }
    const Result<ElvTerrain> terrain = read_sized("terrain", given, elv_terrain_defaults);
    ELEVATION_TRY(terrain);
    ELEVATION_TRY(require_all({{"level", &terrain->level, ELV_TYPE_UINT8},
                               {"ramp", &terrain->ramp, ELV_TYPE_UINT8},
                               {"blocked", &terrain->blocked, ELV_TYPE_UINT8},
                               {"smooth", &terrain->smooth, ELV_TYPE_FLOAT},
                               {"centres", &terrain->centres, ELV_TYPE_FLOAT},
                               {"holes", &terrain->holes, ELV_TYPE_UINT8},
                               {"sight_blockers", &terrain->sight_blockers, ELV_TYPE_UINT8},
                               {"unbuildable", &terrain->unbuildable, ELV_TYPE_UINT8}}));
    using Byte = const std::uint8_t;
    const Tiers tiers{{terrain->width, terrain->height},  grid_of<Byte>(terrain->level),
                      grid_of<Byte>(terrain->ramp),       grid_of<Byte>(terrain->blocked),
                      reasons_of(terrain->stops),         grid_of<Byte>(terrain->sight_blockers),
                      grid_of<Byte>(terrain->unbuildable)};
    return Surface{tiers,
                   grid_of<const float, Corner>(terrain->smooth),
                   grid_of<const float>(terrain->centres),
                   grid_of<Byte>(terrain->holes),
                   terrain->tier_height,
                   terrain->smooth_scale};
}

const char* name_of_type(std::int32_t type) {
    switch (type) {
    case ELV_TYPE_UINT8: return "ELV_TYPE_UINT8";
    case ELV_TYPE_UINT32: return "ELV_TYPE_UINT32";
    case ELV_TYPE_FLOAT: return "ELV_TYPE_FLOAT";
    case ELV_TYPE_UINT16: return "ELV_TYPE_UINT16";
    case ELV_TYPE_INT16: return "ELV_TYPE_INT16";
    case ELV_TYPE_INT32: return "ELV_TYPE_INT32";
    case ELV_TYPE_PAINT: return "ELV_TYPE_PAINT";
    default: return "no ELV_TYPE";
    }
}

Status require_typed(const char* name, const ElvGrid& grid, std::int32_t type) {
    if (grid.reserved != 0) {
        return too_new(name, "`reserved`");
    }
    if (grid.data == nullptr) {
        return {};
    }
    // An optional grid whose size was forgotten would otherwise pass for an absent one.
    if (const Size size{grid.width, grid.height}; size.empty()) {
        return Error{ErrorCode::size_mismatch, name, " has data, and its width and height are ", size};
    }
    if (grid.type != type) {
        return Error{ErrorCode::invalid_argument, "its type is ",    grid.type,         " (",
                     name_of_type(grid.type),     "), and must be ", name_of_type(type)}
            .within(name);
    }
    return {};
}

} // namespace

Status elevation::c::require_all(std::initializer_list<Named> arguments) {
    for (const Named& argument : arguments) {
        if (argument.is_null) {
            return Error{ErrorCode::invalid_argument, argument.name, " is null"};
        }
        if (argument.grid != nullptr) {
            ELEVATION_TRY(require_typed(argument.name, *argument.grid, argument.type));
        }
    }
    return {};
}

Error elevation::c::too_new(const char* name, const char* what) {
    return Error{ErrorCode::unsupported, name, " sets ", what, ", which must be zero in version " ELEVATION_VERSION};
}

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

ElvTerrain elevation::c::terrain_of(const Surface& surface) {
    const Tiers& tiers = surface.tiers;
    return {sizeof(ElvTerrain),
            tiers.size.width,
            tiers.size.height,
            tiers.stops,
            surface.tier_height,
            surface.smooth_scale,
            view_of(tiers.level),
            view_of(tiers.ramp),
            view_of(tiers.blocked),
            view_of(surface.smooth),
            view_of(surface.centres),
            view_of(surface.holes),
            view_of(tiers.sight_blockers),
            view_of(tiers.unbuildable)};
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

const void* elv_bytes_data(const ElvBytes* bytes, size_t* count) { return expose<std::byte>(held_by(bytes), count); }

void elv_bytes_destroy(ElvBytes* bytes) { destroy(bytes); }
