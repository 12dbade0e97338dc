truelap_folders(records model statistics store import analysis index runs cycles report wording gate
  document sections writers exports)
