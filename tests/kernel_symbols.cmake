# Fails if code compiled for BACKEND has a name that code for another instruction set could have too.
execute_process(COMMAND "${NM}" --defined-only --extern-only ${OBJECTS} OUTPUT_VARIABLE listing
                COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL " [TWi] [^\n]+" functions "${listing}")
if(NOT functions)
    message(FATAL_ERROR "The ${BACKEND} kernels define no function")
endif()
list(FILTER functions EXCLUDE REGEX "kernels_${BACKEND}|run_compiled")
if(functions)
    list(JOIN functions "\n" functions)
    message(FATAL_ERROR "The ${BACKEND} kernels define functions that other back ends could share:\n${functions}")
endif()
