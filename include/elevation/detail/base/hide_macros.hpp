// Engines and <windows.h> define macros that break the standard headers and xsimd. Every include of those stands
// between this file and restore_macros.hpp, and the library itself never uses these names. No include guard.
#pragma push_macro("min")
#pragma push_macro("max")
#pragma push_macro("near")
#pragma push_macro("far")
#pragma push_macro("check")
#pragma push_macro("verify")
#pragma push_macro("PI")
#pragma push_macro("slots")
#pragma push_macro("signals")
#pragma push_macro("emit")
#undef min
#undef max
#undef near
#undef far
#undef check
#undef verify
#undef PI
#undef slots
#undef signals
#undef emit
