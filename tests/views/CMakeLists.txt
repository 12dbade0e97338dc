if(NOT TRUELAP_GUI)
  return()
endif()
find_package(Qt6 REQUIRED COMPONENTS Test)

truelap_test(window_test truelap_window truelap_store truelap_test_support Qt6::Test)
add_dependencies(window_test truelap-gui example_files)
foreach(part recorded_target truelap_clocks truelap_inject example_missing_sync)
  if(TARGET ${part})
    add_dependencies(window_test ${part})
  endif()
endforeach()

add_test(NAME window_under_xvfb WORKING_DIRECTORY "${PROJECT_BINARY_DIR}"
  COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/under_xvfb.sh" bin $<TARGET_FILE:window_test>)
set_tests_properties(window_under_xvfb PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 300)
