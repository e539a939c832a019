#pragma once

#include <elevation/tiers/spread.hpp>

#include "bridge.hpp"

struct ElvSpread : elevation::c::Handle<elevation::Spread> {};
