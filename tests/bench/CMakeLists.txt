truelap_folders(support analysis tile window files)
