#pragma once

#include <elevation/formats/read_options.hpp>

#include "maps.hpp"

struct ElvWarnings : elevation::c::Handle<elevation::Buffer<elevation::Error>> {};

namespace elevation::c {

inline constexpr ElvHeightRange no_range{missing_height, missing_height};

/// With one end missing, it is left for the library to refuse.
inline std::optional<HeightRange> range_of(const ElvHeightRange& range) {
    return is_missing(range.low) && is_missing(range.high) ? std::nullopt
                                                           : std::optional{HeightRange{range.low, range.high}};
}

/// Takes back the warnings of a `call` that fails, as it can when all is done but the handle.
template <class Call>
ElvStatus with_warnings(ElvWarnings* warnings, Call call) {
    const std::size_t before = elv_warnings_count(warnings);
    const ElvStatus status = call();
    if (status != ELV_OK && warnings != nullptr) {
        warnings->value.truncate(before);
    }
    return status;
}

} // namespace elevation::c
