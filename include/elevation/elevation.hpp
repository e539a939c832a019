#pragma once

/// The whole library, apart from files on disk (`<elevation/io.hpp>`). Each header below also stands alone.

#include <elevation/core/allocator.hpp>
#include <elevation/core/backend.hpp>
#include <elevation/core/buffer.hpp>
#include <elevation/core/config.hpp>
#include <elevation/core/coordinates.hpp>
#include <elevation/core/error.hpp>
#include <elevation/core/frame.hpp>
#include <elevation/core/gather.hpp>
#include <elevation/core/geometry.hpp>
#include <elevation/core/grid.hpp>
#include <elevation/core/layer.hpp>
#include <elevation/core/limits.hpp>
#include <elevation/core/map.hpp>
#include <elevation/core/missing.hpp>
#include <elevation/core/result.hpp>
#include <elevation/core/samples.hpp>
#include <elevation/core/surface.hpp>
#include <elevation/core/tiers.hpp>
#include <elevation/core/validate.hpp>
#include <elevation/core/workspace.hpp>
#include <elevation/survey/slope.hpp>
#include <elevation/tiers/bit_grid.hpp>
#include <elevation/edit/editable_ground.hpp>
#include <elevation/edit/history.hpp>
#include <elevation/tiers/crossing.hpp>
#include <elevation/tiers/direction.hpp>
#include <elevation/tiers/distance.hpp>
#include <elevation/tiers/exits.hpp>
#include <elevation/tiers/sight.hpp>
#include <elevation/tiers/viewer.hpp>
