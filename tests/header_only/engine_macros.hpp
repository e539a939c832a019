#pragma once

#include <cstddef>

// As Unreal, <windows.h> and Qt define them.
// NOLINTBEGIN
#define check(condition) ((void)(condition))
#define verify(condition) ((void)(condition))
#define PI (3.1415926535897932f)
#define min(a, b) (((a) < (b)) ? (a) : (b))
#define max(a, b) (((a) > (b)) ? (a) : (b))
#define near
#define far
#define slots
#define signals public
#define emit
// NOLINTEND
