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

inline Buffer<Error>* warnings_of(ElvWarnings* warnings) { return warnings == nullptr ? nullptr : &warnings->value; }

} // namespace elevation::c
