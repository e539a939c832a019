#pragma once

#include <elevation/move/reachability.hpp>

#include "movers.hpp"

struct ElvReachability : elevation::c::Handle<elevation::Reachability> {};
