#pragma once

#include <elevation/core/map.hpp>

#include "bridge.hpp"

struct ElvMap : elevation::c::Handle<elevation::Map> {};
