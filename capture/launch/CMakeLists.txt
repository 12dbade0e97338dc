find_package(ZLIB REQUIRED)
find_library(DW_LIBRARY dw REQUIRED)
find_library(ELF_LIBRARY elf REQUIRED)
truelap_library(truelap_launch
  PUBLIC truelap_model truelap_records
  truelap_store truelap_machine_code PRIVATE ZLIB::ZLIB ${DW_LIBRARY} ${ELF_LIBRARY} Threads::Threads ${CMAKE_DL_LIBS})
target_compile_definitions(truelap_launch PRIVATE TRUELAP_VERSION="${PROJECT_VERSION}")
