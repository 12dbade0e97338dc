find_package(Boost REQUIRED)
truelap_library(truelap_statistics PUBLIC truelap_model PRIVATE Boost::headers)
