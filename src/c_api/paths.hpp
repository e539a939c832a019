#pragma once

#include <elevation/move/jump_points.hpp>
#include <elevation/move/landmarks.hpp>
#include <elevation/move/path.hpp>

#include "movement.hpp"
#include "movers.hpp"

struct ElvLandmarks : elevation::c::Handle<elevation::Landmarks> {};
struct ElvJumpPoints : elevation::c::Handle<elevation::JumpPoints> {};

struct ElvPathSearch : elevation::c::Handle<elevation::PathSearch> {
    elevation::Buffer<elevation::Place> route{};

    /// No route passes a place twice, so with this room none allocates.
    elevation::Status reserve_route(const elevation::Mover& mover, elevation::Allocator from) {
        route = elevation::Buffer<elevation::Place>{from};
        return route.reserve(mover.place_count());
    }
};
