set(data ${PROJECT_SOURCE_DIR}/resources/install)

install(TARGETS oddnode)
# The program looks for its helper relative to itself, so any prefix works and an installed tree can be moved.
install(TARGETS oddnode-core DESTINATION libexec/oddnode)

install(FILES ${data}/oddnode.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
install(FILES ${data}/org.oddnode.oddnode.metainfo.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/metainfo)
install(FILES ${data}/mime.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/mime/packages RENAME oddnode.xml)
install(FILES ${data}/completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME oddnode)
install(FILES resources/icons/oddnode.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
install(FILES ${data}/copyright TYPE DOC)
install(DIRECTORY docs/ TYPE DOC)

# The man page takes its commands and options from --help, so that the two cannot disagree.
set(man_page ${PROJECT_BINARY_DIR}/oddnode.1.gz)
install(CODE "execute_process(COMMAND_ERROR_IS_FATAL ANY
    COMMAND \"${PROJECT_SOURCE_DIR}/scripts/make-man-page\" \"$<TARGET_FILE:oddnode>\" \"${man_page}\")")
install(FILES ${man_page} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The oddnode developers <oddnode@example.invalid>" CACHE STRING "The .deb's maintainer")
set(CPACK_PACKAGE_DESCRIPTION
    "A workbench for cluster admins. It collects or loads the cores, logs, GPU state
and process trees of several nodes, compares them, names the node that stands
out and writes a report.")
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION admin)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What is loaded or started at run time, which dpkg-shlibdeps cannot see.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "qt6-qpa-plugins, qt6-svg-plugins | libqt6svg6 (<< 6.5), fonts-dejavu-core")
if(NOT KF6SyntaxHighlighting_DIR)
    string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", libkf5syntaxhighlighting-tools")
endif()
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS openssh-client)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "clustershell | pdsh, qt6-wayland")
include(CPack)
