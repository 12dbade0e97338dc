find_library(CAPSTONE_LIBRARY capstone REQUIRED)
find_path(CAPSTONE_INCLUDE_DIR capstone/capstone.h REQUIRED)
truelap_library(truelap_machine_code PUBLIC truelap_records PRIVATE ${CAPSTONE_LIBRARY})
target_include_directories(truelap_machine_code SYSTEM PRIVATE ${CAPSTONE_INCLUDE_DIR})
