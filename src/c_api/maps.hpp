#pragma once

#include <elevation/core/layer.hpp>
#include <elevation/core/map.hpp>

#include "bridge.hpp"

struct ElvMap : elevation::c::Handle<elevation::Map> {};

namespace elevation::c {

/// A map that is about to get a chunk. Its first takes memory from the context, since C has no other way to say where.
inline Map& ready_for_chunk(const ElvContext& context, ElvMap& map) {
    if (map.value.unknown_chunks.empty()) {
        map.value.unknown_chunks = Buffer<std::byte>{context.allocator};
    }
    return map.value;
}

/// From ELV_LAYER bits.
Result<MapLayers> layers_of(std::uint32_t layers);

} // namespace elevation::c
