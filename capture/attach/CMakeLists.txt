if(TARGET truelap_inject)
  truelap_target_library(truelap_attach truelap_clocks truelap_inject)
endif()
