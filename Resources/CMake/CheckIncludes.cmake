# cmake -DROOT=<path> -DDIRECTORIES=<list> -DLOWER_DIRECTORIES=<list> -P CheckIncludes.cmake
#
# Fails if a file in one of DIRECTORIES includes a project header from anywhere but its own directory, an earlier one
# of DIRECTORIES, or one of LOWER_DIRECTORIES. All are relative to ROOT, as the paths in #include are.
cmake_minimum_required(VERSION 4.4)

set(visible_directories ${LOWER_DIRECTORIES})
foreach(directory IN LISTS DIRECTORIES)
  list(APPEND visible_directories ${directory})
  file(GLOB files RELATIVE ${ROOT} ${ROOT}/${directory}/*.[ch] ${ROOT}/${directory}/*.cpp)
  foreach(file IN LISTS files)
    file(STRINGS ${ROOT}/${file} includes REGEX "^[ \t]*#[ \t]*include[ \t]*[\"<]")
    foreach(include IN LISTS includes)
      string(REGEX MATCH "([\"<])([^\">]+)" _ "${include}")
      set(header ${CMAKE_MATCH_2})
      cmake_path(GET header PARENT_PATH header_directory)
      if((CMAKE_MATCH_1 STREQUAL "\"" OR EXISTS ${ROOT}/${header}) AND NOT header_directory IN_LIST visible_directories)
        message(SEND_ERROR "${file} includes ${header}, but ${directory} may include only itself and the directories "
                           "below it (see Docs/architecture.md).")
      endif()
    endforeach()
  endforeach()
endforeach()
