#pragma once

// The standard headers that only definitions may use: they cost too much compile time for a public header.

#include <elevation/detail/base/std_api.hpp>

#include <elevation/detail/base/hide_macros.hpp>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <limits>

#include <elevation/detail/base/restore_macros.hpp>
