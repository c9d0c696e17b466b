# The required compilers and language standards, and the options that all C and C++ code is compiled with.

# Clang builds only the fuzzers, since GCC has no libFuzzer.
if(CTC_FUZZ)
  set(required_id Clang)
  set(required_version 22)
  set(required_name "Clang 22")
else()
  set(required_id GNU)
  set(required_version 16)
  set(required_name "GCC 16")
endif()
foreach(language C CXX)
  if(NOT CMAKE_${language}_COMPILER_ID STREQUAL required_id
     OR CMAKE_${language}_COMPILER_VERSION VERSION_LESS required_version)
    message(FATAL_ERROR "Orthanc CTC needs ${required_name} or later, but ${CMAKE_${language}_COMPILER} is "
                        "${CMAKE_${language}_COMPILER_ID} ${CMAKE_${language}_COMPILER_VERSION}. Install it (see "
                        "Docs/installing.md), name it in CC and CXX, and delete ${CMAKE_BINARY_DIR}.")
  endif()
  set(CMAKE_${language}_STANDARD 23)
  set(CMAKE_${language}_STANDARD_REQUIRED ON)
endforeach()
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

add_compile_options(-Wall -Wextra -Wshadow)
if(CTC_SANITIZE)
  add_compile_options(-fsanitize=${CTC_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer -g1 -O1)
  add_link_options(-fsanitize=${CTC_SANITIZE})
endif()

# ctc_link_distribution_libstdcxx(<target>)
#
# Links <target> against the libstdc++ of the distribution instead of the compiler's, so that it runs where GCC 16 is
# not installed, and a symbol that is too new fails at link time. The distribution's is the oldest one in its library
# directory. libsupc++ supplies the helpers of the exception ABI that newer compilers call.
function(ctc_link_distribution_libstdcxx target)
  file(GLOB libraries ${CMAKE_SYSROOT}/usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/libstdc++.so.6.0.*[0-9])
  if(libraries AND NOT CTC_SANITIZE)
    list(SORT libraries COMPARE NATURAL)
    list(GET libraries 0 oldest_library)
    target_link_options(${target} PRIVATE -nostdlib++)
    target_link_libraries(${target} PRIVATE $<LINK_ONLY:ctc-distribution-libstdcxx>)
    add_library(ctc-distribution-libstdcxx INTERFACE)
    target_link_libraries(ctc-distribution-libstdcxx INTERFACE ${oldest_library} supc++)
  endif()
endfunction()
