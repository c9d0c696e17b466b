# libFuzzer programs, built by the fuzz preset. Other presets only list them for clang-tidy.
function(ctc_add_fuzzer name layer)
  if(CTC_FUZZ)
    add_executable(fuzz-${name} ${name}.c)
    target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(fuzz-${name} OBJECT EXCLUDE_FROM_ALL ${name}.c)
  endif()
  target_link_libraries(fuzz-${name} PRIVATE ${layer})
endfunction()

ctc_add_fuzzer(labels ctc-labels)
ctc_add_fuzzer(model ctc-detection)
ctc_add_fuzzer(requests ctc-review)
