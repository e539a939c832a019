#pragma once

#include <elevation/core/config.hpp>

// Stands before a short loop that GCC would leave rolled. Other compilers decide for themselves.
#if defined(__GNUC__) && !defined(__clang__)
#define ELEVATION_UNROLL(count) _Pragma(ELEVATION_QUOTE_TOKENS(GCC unroll count))
#else
#define ELEVATION_UNROLL(count)
#endif
