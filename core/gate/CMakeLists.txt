find_package(Boost REQUIRED)
truelap_library(truelap_gate PUBLIC truelap_wording PRIVATE Boost::headers)
