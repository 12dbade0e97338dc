# The stages, in order. Each links the one before it, and so sees none that comes after.
truelap_folders(work numbers spans ledgers steps blame printed groups verdicts figures findings)
truelap_library(truelap_analysis PUBLIC truelap_findings)
