#pragma once

#include <elevation/survey/land.hpp>

#include "bridge.hpp"

struct ElvLand : elevation::c::Handle<elevation::Land> {};
