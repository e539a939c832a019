#pragma once

// The standard headers that the lightest public headers need.

#include <elevation/core/config.hpp>

#include <elevation/detail/base/hide_macros.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <elevation/detail/base/restore_macros.hpp>
