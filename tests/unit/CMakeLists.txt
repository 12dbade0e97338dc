truelap_folders(model store import analysis index runs cycles wording exports machine_code)
