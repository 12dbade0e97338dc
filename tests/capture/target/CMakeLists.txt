# It has no run path, so the library path decides whether it runs on the double or on a real GPU.
truelap_program(recorded_target double_driver double_cupti Threads::Threads ${CMAKE_DL_LIBS})
# The dynamic linker needs more stack than its small fibre has.
target_link_options(recorded_target PRIVATE LINKER:-z,now)
target_compile_options(recorded_target PRIVATE -O2 -g)
set_target_properties(recorded_target PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin" SKIP_BUILD_RPATH ON)
