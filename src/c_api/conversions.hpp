#pragma once

// For arguments that may be left out, and for lists whose values C lays out otherwise than C++ does.

#include "bridge.hpp"

namespace elevation::c {

inline constexpr ElvGrid absent_grid{};

inline const ElvGrid* or_absent(const ElvGrid* grid) { return grid == nullptr ? &absent_grid : grid; }

/// What a handle holds, or null.
template <class Owner>
auto* held_by(Owner* owner) {
    return owner == nullptr ? nullptr : &owner->value;
}

/// `convert` of each value, which returns a `To` or a `Result<To>`. An error says which value it was.
template <class To, class Values, class Convert>
Result<Buffer<To>> convert_all(const char* name, const Values& values, Allocator allocator, Convert convert) {
    Buffer<To> all{allocator};
    ELEVATION_TRY(all.reserve(values.size()));
    for (std::size_t i = 0; i < values.size(); ++i) {
        const Result<To> one = convert(values[i]);
        if (!one) {
            return one.error().within(name, " ", i);
        }
        ELEVATION_TRY(all.push_back(*one));
    }
    return all;
}

/// The same for an array that C gave.
template <class To, class From, class Convert>
Result<Buffer<To>> convert_all(const char* name, const From* values, std::size_t count, Allocator allocator,
                               Convert convert) {
    ELEVATION_TRY(require_all({array(name, values, count)}));
    return convert_all<To>(name, std::span{values, count}, allocator, convert);
}

/// The bits of a field that is wider in C.
inline Result<std::uint8_t> byte_of(const char* name, std::uint32_t bits) {
    ELEVATION_TRY(detail::require_in_range(name, bits, 0, UINT8_MAX));
    return static_cast<std::uint8_t>(bits);
}

} // namespace elevation::c
