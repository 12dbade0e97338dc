# Debian's Python, which has the packages that ./dev installs.
find_program(TRUELAP_TEST_PYTHON python3 HINTS /usr/bin)
file(GLOB files CONFIGURE_DEPENDS test_*.py)
foreach(file IN LISTS files)
  get_filename_component(name "${file}" NAME_WE)
  add_test(NAME python_${name} WORKING_DIRECTORY "${PROJECT_BINARY_DIR}"
    COMMAND "${TRUELAP_TEST_PYTHON}" -B -m pytest -q -rs -p no:cacheprovider "${file}")
  set_tests_properties(python_${name} PROPERTIES TIMEOUT 300 ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/python"
    SKIP_REGULAR_EXPRESSION "\n[0-9]+ skipped in")
endforeach()
