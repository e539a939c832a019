#pragma once

// Comes first in every file that is compiled for Microsoft's ABI without Microsoft's headers. MinGW's C headers and
// libc++ stand in for them, and the macros that those need are gone again before the library is read.

#pragma clang system_header

// NOLINTBEGIN
#define __GNUC__ 4
#define __GNUC_MINOR__ 2
#define __GNUC_PATCHLEVEL__ 1
#define __MINGW32__ 1
#define __MINGW64__ 1
#define __CRT__NO_INLINE
#define _LIBCPP_NO_VCRUNTIME
#define _LIBCPP_HAS_NO_THREADS

#include <_mingw.h>
#define __MINGW_IMPORT extern __declspec(dllimport)

// Clang's <intrin.h> declares this as Microsoft does.
#define _INC_SETJMP
using jmp_buf = long long[32];

#include <cmath>
#include <complex>
#include <cstdio>
#include <intrin.h>

#undef __GNUC__
#undef __MINGW32__
#undef __MINGW64__
// NOLINTEND
