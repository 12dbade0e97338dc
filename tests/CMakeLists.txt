find_package(GTest REQUIRED)
include(GoogleTest)

set(TRUELAP_SAMPLES "${PROJECT_SOURCE_DIR}/../shared/samples" CACHE PATH
  "Files from other profilers; the tests that read them are skipped if it does not exist")

# truelap_test(name targets...): one GoogleTest program from all sources in and below this folder.
function(truelap_test name)
  truelap_program(${name} ${ARGN} GTest::gmock GTest::gtest_main)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
  # Optimising test bodies costs more time than it saves.
  target_compile_options(${name} PRIVATE -O0)
  # Paths are relative to the build folder, where the tests run, so a built tree can move to a GPU box.
  file(RELATIVE_PATH source "${PROJECT_BINARY_DIR}" "${PROJECT_SOURCE_DIR}")
  file(RELATIVE_PATH samples "${PROJECT_BINARY_DIR}" "${TRUELAP_SAMPLES}")
  target_compile_definitions(${name} PRIVATE TRUELAP_SOURCE="${source}" TRUELAP_SAMPLES="${samples}")
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
    WORKING_DIRECTORY "${PROJECT_BINARY_DIR}" PROPERTIES TIMEOUT 300)
endfunction()

truelap_folders(support unit golden cases cli views capture python gpu bench fuzz)
