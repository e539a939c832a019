// Undoes hide_macros.hpp. No include guard.
#pragma pop_macro("min")
#pragma pop_macro("max")
#pragma pop_macro("near")
#pragma pop_macro("far")
#pragma pop_macro("check")
#pragma pop_macro("verify")
#pragma pop_macro("PI")
