#pragma once

// The standard headers that the lightest public headers need.

#include <elevation/core/config.hpp>

#include <elevation/core/detail/hide_macros.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <elevation/core/detail/restore_macros.hpp>
