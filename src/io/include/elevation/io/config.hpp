#pragma once

#include <elevation/core/config.hpp>

// ELEVATION_IO_API marks what the compiled target `elevation::io` defines.
#if defined(ELEVATION_C_BUILDING) // It has a private copy of the world file.
#define ELEVATION_IO_API
#elif defined(ELEVATION_SHARED) && defined(_WIN32) && defined(ELEVATION_IO_BUILDING)
#define ELEVATION_IO_API __declspec(dllexport)
#elif defined(ELEVATION_SHARED) && defined(_WIN32)
#define ELEVATION_IO_API __declspec(dllimport)
#elif defined(ELEVATION_SHARED)
#define ELEVATION_IO_API __attribute__((visibility("default")))
#else
#define ELEVATION_IO_API
#endif
