truelap_program(tile_capture truelap_store)
set_target_properties(tile_capture PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
