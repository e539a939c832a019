#pragma once

#include <elevation/tiers/regions.hpp>

#include "bridge.hpp"

struct ElvRegions : elevation::c::Handle<elevation::Regions> {};
