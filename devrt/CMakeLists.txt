add_subdirectory(options)
