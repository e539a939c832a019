#pragma once

/// Files on disk. Link `elevation::io`. Each header below also stands alone.

#include <elevation/io/exr.hpp>
#include <elevation/io/file.hpp>
#include <elevation/io/gis_files.hpp>
#include <elevation/io/map_files.hpp>
#include <elevation/io/map_parts.hpp>
#include <elevation/io/png.hpp>
#include <elevation/io/simplify.hpp>
#include <elevation/io/tiff.hpp>
#include <elevation/io/world_file.hpp>
