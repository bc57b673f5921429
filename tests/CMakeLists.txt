add_subdirectory(io)
add_subdirectory(oracle)
add_subdirectory(scene)
