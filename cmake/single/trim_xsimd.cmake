# Finds the functions of xsimd that the kernels can reach, by name, and drops the rest.
# xsimd's text is cut into pieces: a template with the comment above it, or what lies between two.

# Semicolons, brackets and backslashes mean something in a CMake list, so control characters stand in for them.
string(ASCII 1 semicolon)
string(ASCII 2 open_bracket)
string(ASCII 3 close_bracket)
string(ASCII 4 backslash)
string(ASCII 5 function_mark)

# Puts a mark around each template at namespace scope, declared or defined, in the variable `text`.
macro(mark_functions)
    foreach(indent IN ITEMS "    " "        " "            ")
        set(head "(\n${indent}(//[^\n]*|/[*][^*]*[*]+([^/*][^*]*[*]+)*/))*\n${indent}template <[^\n]*\n${indent}(XSIMD_INLINE|inline|struct) [^\n]*")
        set(body "(\n${indent} [^\n]*)*\n${indent}{(\n(${indent}[ p][^\n]*|#[^\n]*)?)*\n${indent}};?")
        string(REGEX REPLACE "${head}(;|${body})" "${function_mark}\\0${function_mark}" text "${text}")
    endforeach()
endmacro()

# Sets `out` to the name that the variable `piece` declares, or to nothing for an operator or the text between.
macro(name_of_piece out)
    set(${out} "")
    if(piece MATCHES "^(\n *[/*][^\n]*)*\n *template <[^\n]*\n *(struct|XSIMD_INLINE [^\n(]*|inline [^\n(]*) ([A-Za-z0-9_]+)[(<\n${semicolon}]")
        set(${out} "${CMAKE_MATCH_3}")
        if(NOT ${out} MATCHES "complex" AND piece MATCHES "(INLINE|inline) [^\n]*batch<std::complex")
            set(${out} "for complex numbers") # Nothing leads to this name.
        endif()
    endif()
endmacro()

# Sets `out` to the names that `text` calls or gives template arguments.
function(names_in text out)
    string(REGEX REPLACE "//[^\n]*|/\\*[^*]*\\*+([^/*][^*]*\\*+)*/|std::[a-z0-9_]+" "" text "${text}")
    string(REGEX MATCHALL "[A-Za-z0-9_]+[(<]" names "${text}")
    list(REMOVE_DUPLICATES names)
    list(TRANSFORM names REPLACE "[(<]" "")
    set(${out} ${names} PARENT_SCOPE)
endfunction()

# Sets `out` to `text` without the marked functions that the names in `used` never lead to.
function(drop_unreached_functions text used out)
    string(REPLACE ";" "${semicolon}" text "${text}")
    string(REPLACE "[" "${open_bracket}" text "${text}")
    string(REPLACE "]" "${close_bracket}" text "${text}")
    string(REPLACE "\\" "${backslash}" text "${text}")
    string(REPLACE "${function_mark}" ";" pieces "${text}")

    set(always "")
    foreach(piece IN LISTS pieces)
        name_of_piece(name)
        if(name STREQUAL "")
            string(APPEND always "${piece}\n")
        else()
            string(APPEND "uses_${name}" "${piece}")
        endif()
    endforeach()

    names_in("${always}" waiting)
    list(APPEND waiting ${used})
    while(NOT waiting STREQUAL "")
        set(bodies "")
        foreach(name IN LISTS waiting)
            string(APPEND bodies "${uses_${name}}")
            unset("uses_${name}")
        endforeach()
        names_in("${bodies}" found)
        set(waiting "${found}")
    endwhile()

    set(text "")
    foreach(piece IN LISTS pieces)
        name_of_piece(name)
        if(NOT DEFINED "uses_${name}")
            string(APPEND text "${piece}")
        endif()
    endforeach()
    string(REPLACE "${semicolon}" ";" text "${text}")
    string(REPLACE "${open_bracket}" "[" text "${text}")
    string(REPLACE "${close_bracket}" "]" text "${text}")
    string(REPLACE "${backslash}" "\\" text "${text}")
    set(${out} "${text}" PARENT_SCOPE)
endfunction()
