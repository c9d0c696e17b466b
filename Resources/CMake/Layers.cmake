# ctc_add_layer(<target> DIRECTORIES <directory>... [USES <layer>...] [LIBRARIES <library>...])
#
# Adds a static library of the sources in DIRECTORIES (except main.c), with their headers as its header set. DIRECTORIES
# are relative to the current source directory. Each may include headers from itself, from the directories before it,
# and from the layers that USES names directly or indirectly. Any other include fails the build.
function(ctc_add_layer target)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "DIRECTORIES;USES;LIBRARIES")
  set(lower_directories)
  foreach(lower_layer IN LISTS layer_USES)
    get_target_property(directories ${lower_layer} CTC_VISIBLE_DIRECTORIES)
    list(APPEND lower_directories ${directories})
  endforeach()
  list(REMOVE_DUPLICATES lower_directories)

  foreach(directory IN LISTS layer_DIRECTORIES)
    cmake_path(ABSOLUTE_PATH directory)
    file(GLOB directory_sources CONFIGURE_DEPENDS ${directory}/*.c ${directory}/*.cpp)
    file(GLOB directory_headers CONFIGURE_DEPENDS ${directory}/*.h)
    cmake_path(RELATIVE_PATH directory BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
    list(APPEND own_directories ${directory})
    list(APPEND sources ${directory_sources})
    list(APPEND headers ${directory_headers})
  endforeach()

  set(check_script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/CheckIncludes.cmake)
  add_custom_command(
    OUTPUT ${target}.checked
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} "-DDIRECTORIES=${own_directories}"
            "-DLOWER_DIRECTORIES=${lower_directories}" -P ${check_script}
    COMMAND ${CMAKE_COMMAND} -E touch ${target}.checked
    DEPENDS ${sources} ${headers} ${check_script}
    COMMENT "Checking the includes of ${target}"
    VERBATIM)

  list(FILTER sources EXCLUDE REGEX "/main[.]c$")
  add_library(${target} STATIC ${sources} ${target}.checked)
  target_sources(${target} PUBLIC FILE_SET HEADERS BASE_DIRS ${PROJECT_SOURCE_DIR} FILES ${headers})
  target_link_libraries(${target} PUBLIC ${layer_USES} ${layer_LIBRARIES})
  set_target_properties(${target} PROPERTIES CTC_VISIBLE_DIRECTORIES "${lower_directories};${own_directories}")
endfunction()
