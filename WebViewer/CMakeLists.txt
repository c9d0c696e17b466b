set(node_help "Install it, or configure with -DCTC_PLUGIN=OFF to build only the command line.")
find_program(NODE node)
find_program(NPM npm)
if(NOT NODE OR NOT NPM)
  message(FATAL_ERROR "The viewer needs Node.js 26 or newer with npm, which was not found. ${node_help}")
endif()
execute_process(COMMAND ${NODE} --print process.versions.node OUTPUT_VARIABLE node_version
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
if(node_version VERSION_LESS 26)
  set(old_node ${NODE})
  # The next run of CMake must search again, to find a newly installed version.
  unset(NODE CACHE)
  unset(NPM CACHE)
  message(FATAL_ERROR "The viewer needs Node.js 26 or newer, but ${old_node} is ${node_version}. ${node_help}")
endif()
find_program(COMPILE_RESOURCES glib-compile-resources REQUIRED)

set(installed_packages ${PROJECT_SOURCE_DIR}/node_modules/.package-lock.json)
add_custom_command(
  OUTPUT ${installed_packages}
  COMMAND ${NPM} ci --ignore-scripts --no-audit --no-fund --loglevel=error
  DEPENDS ${PROJECT_SOURCE_DIR}/package-lock.json
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  COMMENT "Installing the viewer's npm packages")

file(GLOB_RECURSE viewer_sources CONFIGURE_DEPENDS *.ts *.tsx *.css *.html *.json)
list(FILTER viewer_sources EXCLUDE REGEX "[.]gen[.]ts$")
add_custom_command(
  OUTPUT files.c
  COMMAND ${NODE} ${CMAKE_CURRENT_SOURCE_DIR}/generateApiTypes.ts
  COMMAND ${NODE} ${CMAKE_CURRENT_SOURCE_DIR}/build.ts ${CMAKE_CURRENT_BINARY_DIR}
  COMMAND ${COMPILE_RESOURCES} --generate-source --internal --c-name ctc_viewer --target files.c files.xml
  DEPENDS ${viewer_sources} ${PROJECT_SOURCE_DIR}/Docs/openapi.yaml ${installed_packages}
  COMMENT "Bundling the viewer")

# A target that links this library gets the viewer's files as GResources under /ctc/.
add_library(ctc-viewer-files OBJECT files.c)
set_target_properties(ctc-viewer-files PROPERTIES POSITION_INDEPENDENT_CODE ON EXPORT_COMPILE_COMMANDS OFF)
target_link_libraries(ctc-viewer-files PUBLIC PkgConfig::GIO)
