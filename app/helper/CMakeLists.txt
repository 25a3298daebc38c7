# Cores are read in this program, so that a damaged one cannot take the window down.
add_executable(oddnode-core main.cpp ../cores/channel.cpp)
target_link_libraries(oddnode-core PRIVATE oddnode_elf)
target_precompile_headers(oddnode-core REUSE_FROM pch_core)
set_target_properties(oddnode-core PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
add_dependencies(oddnode oddnode-core)
