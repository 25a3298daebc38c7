# Everything under knowledge/ is built in as :/knowledge/NAME.
file(GLOB knowledge RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS knowledge/*)
add_library(oddnode_knowledge STATIC ${PROJECT_BINARY_DIR}/empty.cpp)
target_link_libraries(oddnode_knowledge PRIVATE Qt6::Core)
qt_add_resources(oddnode_knowledge knowledge PREFIX / FILES ${knowledge})
