find_package(CLI11 REQUIRED)
truelap_program(truelap truelap_import truelap_store truelap_sections truelap_writers truelap_exports truelap_launch CLI11::CLI11)
target_compile_definitions(truelap PRIVATE TRUELAP_VERSION="${PROJECT_VERSION}")
# Argument parsing is slow to optimise and gains nothing from it.
target_compile_options(truelap PRIVATE -O0)
