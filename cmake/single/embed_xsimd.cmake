# Makes the single header's private copy of xsimd.
include("${CMAKE_CURRENT_LIST_DIR}/trim_xsimd.cmake")

# Cuts the variable `text` at the first `mark`, and drops the mark.
function(split_around mark out_before out_after)
    string(FIND "${text}" "${mark}" start)
    string(LENGTH "${mark}" length)
    math(EXPR end "${start} + ${length}")
    string(SUBSTRING "${text}" 0 ${start} before)
    string(SUBSTRING "${text}" ${end} -1 after)
    set(${out_before} "${before}" PARENT_SCOPE)
    set(${out_after} "${after}" PARENT_SCOPE)
endfunction()

# Sets `out` to what the kernels may need of one of xsimd's headers, with its functions marked.
function(read_xsimd_header path out)
    file(READ "${path}" text)
    if(path MATCHES "arch/xsimd_(vsx|vxe|sve|rvv|emulated|fma4|i8mm|avxvnni|avx512(er|pf|ifma|vbmi|vnni))|rem_pio2|xsimd_scalar|trigo")
        set(text "") # No back end uses these.
    elseif(path MATCHES "xsimd_isa") # What several instruction sets include comes once, before them all.
        string(REPLACE "#include \"./xsimd_common_fwd.hpp\"" "#include \"./xsimd_common_fwd.hpp\"
#include \"../types/xsimd_batch_constant.hpp\"\n#include \"../types/xsimd_traits.hpp\"
#include \"./utils/shifts.hpp\"\n#include \"./common/xsimd_common_bit.hpp\"\n#include \"./common/xsimd_common_cast.hpp\"" text "${text}")
    elseif(path MATCHES "xsimd_neon64.hpp") # xsimd_isa.hpp has just included it.
        string(REPLACE "#include \"./xsimd_neon.hpp\"" "" text "${text}")
    elseif(path MATCHES "xsimd_cpuid") # The library asks the CPU itself.
        set(text "#ifndef XSIMD_CPUID_HPP\n#define XSIMD_CPUID_HPP\nnamespace xsimd {
struct unasked { template <class Arch> bool has(Arch) const; };\nunasked available_architectures();\n}\n#endif\n")
    endif()
    string(REGEX REPLACE "\n */\\*\\*\n( *\\*([^/\n][^\n]*)?\n)* *\\*/" "" text "${text}") # Its manual.
    if(path MATCHES "/arch/|xsimd_api")
        mark_functions()
    endif()
    set(${out} "${text}" PARENT_SCOPE)
endfunction()

# Appends one of xsimd's headers to the variable `copy`, unless it is in the list `seen`. A header that is reached
# inside an #if may never be compiled there, so it does not count as seen afterwards; its own guard keeps it single.
function(inline_xsimd_header path)
    if(path IN_LIST seen)
        return()
    endif()
    list(APPEND seen "${path}")
    cmake_path(GET path PARENT_PATH folder)
    read_xsimd_header("${path}" text)
    set(depth -1) # The include guard is no condition.
    set(seen_outside "${seen}")
    while(text MATCHES "\n *# *include \"([^\"]+)\"")
        set(name "${CMAKE_MATCH_1}")
        split_around("${CMAKE_MATCH_0}" before text)
        cmake_path(SET included NORMALIZE "${folder}/${name}")
        if(NOT EXISTS "${included}")
            cmake_path(SET included NORMALIZE "${include_dir}/${name}")
        endif()
        string(APPEND copy "${before}\n")
        string(REGEX MATCHALL "\n *# *if" opened "\n${before}")
        string(REGEX MATCHALL "\n *# *endif" closed "\n${before}")
        list(LENGTH opened opened)
        list(LENGTH closed closed)
        math(EXPR depth "${depth} + ${opened} - ${closed}")
        if("\n${before}" MATCHES "\n *# *(el|endif)")
            set(seen "${seen_outside}")
        endif()
        if(name MATCHES "^xtl/")
            string(APPEND copy "#include <${name}>") # Another library, behind an option that is off.
        else()
            inline_xsimd_header("${included}")
        endif()
        if(depth LESS_EQUAL 0)
            set(seen_outside "${seen}")
        endif()
    endwhile()
    set(copy "${copy}${text}" PARENT_SCOPE)
    set(seen "${seen_outside}" PARENT_SCOPE)
endfunction()

# Sets `out` to as much of xsimd as the names in `used` need, with its namespace and macros renamed, so that it can live
# beside a user's own. Each pass of a dispatching build reads it afresh.
function(embed_xsimd include_dir used out)
    set(copy "")
    set(seen "")
    cmake_path(SET top NORMALIZE "${include_dir}/xsimd/xsimd.hpp")
    inline_xsimd_header("${top}")
    drop_unreached_functions("${copy}" "${used}" copy)
    string(REPLACE "xsimd" "elevation_xsimd" copy "${copy}")
    string(REPLACE "XSIMD" "ELEVATION_XSIMD" copy "${copy}")

    # A target pragma does not define the compiler's macros.
    string(REGEX REPLACE "#ifdef (__[A-Z0-9_]+__)" "#if defined(\\1)" copy "${copy}")
    string(REGEX REPLACE "defined\\(__(SSE3|SSSE3|SSE4_1|SSE4_2|AVX|AVX2|FMA)__\\)"
                         "(\\0 || defined(ELEVATION_PASS_AVX2))" copy "${copy}")
    string(REGEX REPLACE "defined\\(__AVX512(F|CD|DQ|BW|VL)__\\)" "(\\0 || defined(ELEVATION_PASS_AVX512))" copy "${copy}")

    # A few of its macros have no prefix. They end with the copy, and leave any others of those names as they were.
    string(REGEX MATCHALL "# *define +[A-Za-z0-9_]+" macros "${copy}")
    list(TRANSFORM macros REPLACE "# *define +" "")
    list(REMOVE_DUPLICATES macros)
    set(hide "")
    foreach(name IN LISTS macros)
        if(NOT name MATCHES "XSIMD")
            string(APPEND hide "#pragma push_macro(\"${name}\")\n")
            string(APPEND copy "#pragma pop_macro(\"${name}\")\n")
        endif()
        string(APPEND hide "#undef ${name}\n")
    endforeach()

    # No standard header may first be read under a target pragma.
    string(REGEX MATCHALL "#include <[a-z_]+>\n" standard "${copy}")
    list(REMOVE_DUPLICATES standard)
    list(JOIN standard "" standard)

    set(silence "")
    foreach(warning IN ITEMS cast-align cast-qual conversion double-promotion duplicated-branches float-conversion
            float-equal old-style-cast pedantic shadow sign-compare sign-conversion strict-aliasing switch-default
            type-limits undef unused-but-set-parameter unused-but-set-variable unused-function unused-local-typedefs
            unused-parameter unused-variable useless-cast zero-as-null-pointer-constant)
        string(APPEND silence "#pragma GCC diagnostic ignored \"-W${warning}\"\n")
    endforeach()
    set(${out} "${standard}#if defined(__clang__)
#pragma clang diagnostic push
#pragma clang diagnostic ignored \"-Weverything\"
#elif defined(__GNUC__)
#pragma GCC diagnostic push
${silence}#elif defined(_MSC_VER)
#pragma warning(push, 0)
#endif
${hide}${copy}
#if defined(__clang__)
#pragma clang diagnostic pop
#elif defined(__GNUC__)
#pragma GCC diagnostic pop
#elif defined(_MSC_VER)
#pragma warning(pop)
#endif
" PARENT_SCOPE)
endfunction()
