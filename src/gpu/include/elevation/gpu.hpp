#pragma once

// The optional target `elevation::gpu`: a thin host for the WGSL files in shaders/, over webgpu.h.

#include <elevation/gpu/device.hpp>
#include <elevation/gpu/ground.hpp>
#include <elevation/gpu/sculpt.hpp>
#include <elevation/gpu/survey.hpp>
#include <elevation/gpu/texture.hpp>
#include <elevation/gpu/water.hpp>
