#pragma once

// Between the C interface's types and the library's. Whatever C can get wrong and C++ cannot is checked here: null
// pointers, the sizes of structs, the types of grids, and numbers that stand for enumerators.

#include <elevation/core/allocator.hpp>
#include <elevation/core/backend.hpp>
#include <elevation/core/buffer.hpp>
#include <elevation/core/coordinates.hpp>
#include <elevation/core/error.hpp>
#include <elevation/core/geometry.hpp>
#include <elevation/core/grid.hpp>
#include <elevation/core/limits.hpp>
#include <elevation/core/missing.hpp>
#include <elevation/core/result.hpp>
#include <elevation/core/surface.hpp>
#include <elevation/core/tiers.hpp>
#include <elevation/core/validate.hpp>
#include <elevation/core/workspace.hpp>
#include <elevation/elevation.h>
#include <elevation/tiers/viewer.hpp>

#include <cstring>

struct ElvContext {
    elevation::Allocator allocator{};
    elevation::Workspace workspace{allocator};
    elevation::Limits limits{};
    elevation::Buffer<elevation::Viewer> viewers{allocator}; ///< Those of one call, converted.
    std::optional<elevation::Error> last_error{};
};

namespace elevation::c {

/// What C holds by pointer: a value, and the allocator that it must be returned to. It never moves.
template <class T>
struct Handle {
    Allocator allocator;
    std::optional<T> owned; ///< Nothing if `value` is lent.
    T& value = *owned;
};

/// A handle to what another owns, which lives in that owner's handle: destroying it does nothing. C must get a constant
/// value as a pointer to const.
template <class Owner, class T>
Owner lent(const T& value) {
    return {{Allocator{}, std::nullopt, const_cast<T&>(value)}};
}

} // namespace elevation::c

struct ElvBytes : elevation::c::Handle<elevation::Buffer<std::byte>> {};

namespace elevation::c {

/// An argument that C may have got wrong.
struct Named {
    template <class T>
    Named(const char* argument, T* pointer) : name(argument), is_null(pointer == nullptr) {}

    Named(const char* argument, const ElvGrid* given, std::int32_t wanted)
        : name(argument), is_null(given == nullptr), grid(given), type(wanted) {}

    const char* name;
    bool is_null;
    const ElvGrid* grid = nullptr;
    std::int32_t type = 0; ///< That the grid must hold.
};

/// None is null, and each grid is absent or is sound and of its type.
Status require_all(std::initializer_list<Named> arguments);

/// For a `reserved` field or a flag that only a later version knows.
Error too_new(const char* name, const char* what);

/// An array may be null if it is empty.
inline Named array(const char* name, const void* pointer, std::size_t count) {
    return {name, count == 0 ? name : pointer};
}

/// Runs `work` if `required` passes `require_all`, and keeps its error for `elv_error_message`.
template <class Work>
ElvStatus attempt(ElvContext* context, std::initializer_list<Named> required, Work work) {
    if (context == nullptr) {
        return ELV_INVALID_ARGUMENT;
    }
    const auto checked = [&]() -> Status {
        ELEVATION_TRY(require_all(required));
        return work();
    };
    const Status status = checked();
    if (status) {
        return ELV_OK;
    }
    context->last_error = status.error();
    return static_cast<ElvStatus>(status.error().code());
}

template <class Owner, class T>
Status hand_over(const ElvContext& context, Result<T> made, Owner** out) {
    ELEVATION_TRY(made);
    void* const memory = detail::acquire(context.allocator, sizeof(Owner));
    if (memory == nullptr) {
        return Error{ErrorCode::out_of_memory, "no memory for a handle"};
    }
    *out = ::new (memory) Owner{{context.allocator, *std::move(made)}};
    return {};
}

template <class Owner>
void destroy(Owner* owner) {
    if constexpr (requires { owner->owned; }) {
        if (owner != nullptr && !owner->owned) {
            return;
        }
    }
    if (owner != nullptr) {
        const Allocator allocator = owner->allocator;
        owner->~Owner();
        detail::release(allocator, owner, sizeof(Owner));
    }
}

/// Writes a sized struct for a caller whose own may be shorter or longer than ours.
template <class Sized>
void write_sized(Sized value, Sized* out, std::uint32_t size) {
    if (out != nullptr && size >= sizeof(value.size)) {
        value.size = size;
        std::memset(out, 0, size);
        std::memcpy(out, &value, detail::smaller<std::size_t>(size, sizeof(Sized)));
    }
}

/// An error unless `size` could be the sizeof of this struct in some release.
template <class Sized>
Status require_sizeof(const char* name, const char* field, std::uint32_t size) {
    constexpr std::uint32_t largest = 4096;
    if (size < 2 * sizeof(size) || size > largest || size % sizeof(size) != 0) {
        return Error{ErrorCode::invalid_argument,          name,         field, " is ", size,
                     ", and must be its sizeof, such as ", sizeof(Sized)};
    }
    return {};
}

/// `write_sized`, for a call that can say when `size` is wrong.
template <class Sized>
Status report_sized(Sized value, Sized* out, std::uint32_t size) {
    ELEVATION_TRY(require_sizeof<Sized>("out", "'s size", size));
    write_sized(value, out, size);
    return {};
}

/// Reads a sized struct. Fields that an older caller lacks keep their defaults; those of a newer one must be zero.
template <class Sized>
Result<Sized> read_sized(const char* name, const Sized* given, void (*defaults)(Sized*, std::uint32_t)) {
    Sized whole{};
    defaults(&whole, sizeof(Sized));
    if (given == nullptr) {
        return whole;
    }
    std::uint32_t size = 0;
    std::memcpy(&size, given, sizeof(size));
    ELEVATION_TRY(require_sizeof<Sized>(name, "->size", size));
    for (std::size_t i = sizeof(Sized); i < size; ++i) {
        if (reinterpret_cast<const std::uint8_t*>(given)[i] != 0) {
            return too_new(name, "a field");
        }
    }
    std::memcpy(&whole, given, detail::smaller<std::size_t>(size, sizeof(Sized)));
    if constexpr (requires { whole.reserved; }) {
        if (whole.reserved != 0) {
            return too_new(name, "`reserved`");
        }
    }
    if constexpr (requires { whole.reserved_2; }) {
        if (whole.reserved_2 != 0) {
            return too_new(name, "`reserved_2`");
        }
    }
    return whole;
}

/// An array of one interface's structs as the other's, which has the same layout.
template <class To, class From>
std::span<To> as_span_of(From* first, std::size_t count) {
    static_assert(sizeof(To) == sizeof(From) && alignof(To) == alignof(From) && std::is_standard_layout_v<To>);
    return {reinterpret_cast<To*>(first), count};
}

/// What a handle holds, or null.
template <class Owner>
auto* held_by(Owner* owner) {
    return owner == nullptr ? nullptr : &owner->value;
}

inline constexpr ElvGrid absent_grid{};

inline const ElvGrid* or_absent(const ElvGrid* grid) { return grid == nullptr ? &absent_grid : grid; }

/// From ELV_BLOCKED_BY bits. Those above a byte name no reason and are dropped, so that `~` makes a mask.
inline std::uint8_t reasons_of(std::uint32_t bits) { return static_cast<std::uint8_t>(bits); }

template <class Enum>
Result<Enum> enumerator(const char* name, std::int32_t number, Enum last) {
    ELEVATION_TRY(detail::require_in_range(name, number, 0, static_cast<std::int64_t>(last)));
    return static_cast<Enum>(number);
}

template <class T, class At = Tile>
Grid<T, At> grid_of(const ElvGrid& grid) {
    return {static_cast<T*>(grid.data), {grid.width, grid.height}, grid.stride != 0 ? grid.stride : grid.width};
}

template <class T>
constexpr std::int32_t type_of() {
    static_assert(std::is_arithmetic_v<T> && sizeof(T) <= 4 && !std::is_same_v<T, std::int8_t>);
    if constexpr (std::is_floating_point_v<T>) {
        return ELV_TYPE_FLOAT;
    } else if constexpr (std::is_signed_v<T>) {
        return sizeof(T) == 2 ? ELV_TYPE_INT16 : ELV_TYPE_INT32;
    } else {
        return sizeof(T) == 1 ? ELV_TYPE_UINT8 : sizeof(T) == 2 ? ELV_TYPE_UINT16 : ELV_TYPE_UINT32;
    }
}

/// C has one kind of grid, so its headers say which must only be read.
template <class T, class At>
ElvGrid view_of(Grid<T, At> grid) {
    using Value = std::remove_const_t<T>;
    return {const_cast<Value*>(grid.row(0)), grid.width(), grid.height(), grid.stride(), type_of<Value>(), 0};
}

inline std::span<const std::byte> bytes_of(const void* bytes, std::size_t count) {
    return {static_cast<const std::byte*>(bytes), count};
}

inline Tile tile_of(ElvTile tile) { return {tile.x, tile.y}; }
inline Rect rect_of(const ElvRect* area) { return area == nullptr ? everywhere : detail::same_bits<Rect>(*area); }

/// Passes on the tiles that a call wrote. `out` may be null.
inline Status report(const Result<Rect>& tiles, ElvRect* out) {
    ELEVATION_TRY(tiles);
    if (out != nullptr) {
        *out = detail::same_bits<ElvRect>(*tiles);
    }
    return {};
}

/// C has no optional, so NaN stands for none.
template <std::floating_point T>
std::optional<T> unless_missing(T value) {
    return is_missing(value) ? std::nullopt : std::optional{value};
}

/// Both are validated. The first reads no float.
Result<Tiers> tiers_of(const ElvTerrain* terrain);
Result<Surface> surface_of(const ElvTerrain* terrain);
ElvTerrain terrain_of(const Surface& surface);

/// `attempt`, for work on a view that may itself have been refused.
template <class View, class Work>
ElvStatus attempt_on(ElvContext* context, Result<View> view, std::initializer_list<Named> required, Work work) {
    return attempt(context, required, [&]() -> Status {
        ELEVATION_TRY(view);
        return work(*view);
    });
}

} // namespace elevation::c
