# What is installed beside the engine and the plugin, and the Debian package.
add_custom_command(
  OUTPUT ctc-cad.1.gz
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/manual.sh $<TARGET_FILE:ctc-cad> ctc-cad.1.gz
  DEPENDS ctc-cad manual.sh
  VERBATIM)
if(NOT CMAKE_CROSSCOMPILING) # The page is made by running the engine.
  add_custom_target(manual ALL DEPENDS ctc-cad.1.gz)
endif()
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/ctc-cad.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 OPTIONAL)

set(docs ${CMAKE_INSTALL_DATAROOTDIR}/doc/orthanc-ctc)
install(FILES ../../README.md ../../NEWS ../../COPYING copyright DESTINATION ${docs})
install(DIRECTORY ../../Docs DESTINATION ${docs})
install(FILES ../ctc.json ../report.pot DESTINATION ${docs}/Resources)
install(DIRECTORY ../Examples DESTINATION ${docs}/Resources)

if(CTC_PLUGIN)
  # With the prefix /usr, this is the directory whose plugins Debian's Orthanc loads.
  file(CREATE_LINK ../../../lib/libOrthancCtc.so ${CMAKE_CURRENT_BINARY_DIR}/libOrthancCtc.so SYMBOLIC)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/libOrthancCtc.so DESTINATION share/orthanc/plugins)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME orthanc-ctc)
set(CPACK_PACKAGE_CONTACT "Orthanc CTC maintainers" CACHE STRING "The Debian package's Maintainer")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "colon polyp detection in CT colonography, for Orthanc")
set(CPACK_PACKAGE_DESCRIPTION "An Orthanc plugin and a command, ctc-cad, that find and measure polyp
candidates, with a reading room in the browser and DICOM reports.
This is research software, not a certified medical device.")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Searched first, so that dpkg-shlibdeps finds Debian's runtime libraries and not the compiler's.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS_PRIVATE_DIRS /lib/${CMAKE_LIBRARY_ARCHITECTURE})
# Without the fonts, a report would show boxes for a name in another script.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "orthanc (>= 1.10.1), fonts-noto-core, fonts-wqy-microhei")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_SOURCE_DIR}/triggers)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
include(CPack)
