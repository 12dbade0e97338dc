truelap_target_library(truelap_spool truelap_records)
target_link_options(truelap_spool PRIVATE -static-libgcc LINKER:--exclude-libs,ALL)
