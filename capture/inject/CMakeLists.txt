# Only the toolkit's headers are needed: CUPTI is loaded at run time, and one build serves CUDA 12 and 13.
find_package(CUDAToolkit 12 QUIET)
find_path(TRUELAP_CUPTI_INCLUDE cupti.h
  HINTS ${CUDAToolkit_INCLUDE_DIRS} "${CUDAToolkit_LIBRARY_ROOT}/extras/CUPTI/include"
    "${CUDAToolkit_BIN_DIR}/../extras/CUPTI/include")
if(NOT TRUELAP_CUPTI_INCLUDE OR NOT (CUDAToolkit_FOUND OR CMAKE_CROSSCOMPILING))
  message(STATUS "No CUDA Toolkit 12 or later with CUPTI: the recorder is not built")
  return()
endif()

add_library(truelap_cuda_headers INTERFACE)
target_include_directories(truelap_cuda_headers SYSTEM INTERFACE
  "${TRUELAP_CUPTI_INCLUDE}" ${CUDAToolkit_INCLUDE_DIRS})

truelap_target_library(truelap_inject truelap_spool truelap_cuda_headers)
truelap_folders(counters)
