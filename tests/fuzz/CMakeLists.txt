# The fuzzers always compile, so that they are linted and stay current. They link only in the build that
# run.sh makes with Clang.
find_library(ZSTD_LIBRARY zstd REQUIRED)
set(capture_layers truelap_store ${ZSTD_LIBRARY})
set(import_layers truelap_import)
set(spool_layers truelap_launch)
set(trace_layers truelap_import truelap_sections truelap_writers truelap_exports)
foreach(name IN ITEMS capture import spool trace)
  add_library(${name}_fuzzing OBJECT ${name}_fuzzer.cpp)
  truelap_expose_folder(${name}_fuzzing PRIVATE)
  target_link_libraries(${name}_fuzzing PRIVATE truelap_warnings
    PUBLIC ${${name}_layers})
  if(TRUELAP_FUZZ)
    add_executable(${name}_fuzzer)
    target_link_libraries(${name}_fuzzer PRIVATE ${name}_fuzzing)
    target_link_options(${name}_fuzzer PRIVATE -fsanitize=fuzzer)
  endif()
endforeach()
