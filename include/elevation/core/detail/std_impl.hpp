#pragma once

// The standard headers that only definitions may use: they cost too much compile time for a public header.

#include <elevation/core/detail/std_api.hpp>

#include <elevation/core/detail/hide_macros.hpp>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <limits>

#include <elevation/core/detail/restore_macros.hpp>
