truelap_test(machine_code_test truelap_machine_code)
set_source_files_properties(programs/timers.cpp programs/logged_clocks.cpp PROPERTIES HEADER_FILE_ONLY ON)

# The compilers are called directly, so that sanitizers and link-time optimisation leave this code alone.
set(programs "${CMAKE_CURRENT_SOURCE_DIR}/programs")
set(built "${CMAKE_CURRENT_BINARY_DIR}")
file(GLOB headers CONFIGURE_DEPENDS programs/*.h)
add_custom_command(OUTPUT liblogged_clocks.so DEPENDS programs/logged_clocks.cpp VERBATIM
  COMMAND "${CMAKE_CXX_COMPILER}" -std=c++17 -O1 -shared -fPIC "${programs}/logged_clocks.cpp"
    -o liblogged_clocks.so -ldl)

set(variants "")
macro(timers_variant name compiler)
  add_custom_command(OUTPUT timers_${name} DEPENDS programs/timers.cpp ${headers} liblogged_clocks.so VERBATIM
    COMMAND "${compiler}" -std=c++17 -s -pthread ${ARGN} "${programs}/timers.cpp" -o timers_${name}
      -L. -llogged_clocks "-Wl,-rpath,$ORIGIN")
  target_sources(machine_code_test PRIVATE "${built}/timers_${name}")
  list(APPEND variants "\"${name}\"")
endmacro()

timers_variant(O0 "${CMAKE_CXX_COMPILER}" -O0)
timers_variant(O2 "${CMAKE_CXX_COMPILER}" -O2)
timers_variant(O3_fixed "${CMAKE_CXX_COMPILER}" -O3 -fno-pie -no-pie -fno-plt)
find_program(CLANG_COMPILER clang++)
if(CLANG_COMPILER)
  if(CMAKE_CROSSCOMPILING)
    set(target --target=${CMAKE_SYSTEM_PROCESSOR}-linux-gnu)
  endif()
  timers_variant(clang_O0 "${CLANG_COMPILER}" -O0 ${target})
  timers_variant(clang_O2 "${CLANG_COMPILER}" -O2 ${target})
endif()

list(JOIN variants "," variants)
file(RELATIVE_PATH folder "${PROJECT_BINARY_DIR}" "${built}")
target_compile_definitions(machine_code_test PRIVATE "TIMERS_VARIANTS=${variants}" TIMERS_FOLDER="${folder}")
