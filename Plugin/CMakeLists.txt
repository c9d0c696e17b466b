find_package(Threads REQUIRED)
pkg_check_modules(SODIUM REQUIRED IMPORTED_TARGET GLOBAL libsodium)

set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_compile_definitions(_GNU_SOURCE)
# The plugin finds the engine at ../bin/ctc-cad, so it is installed as it is built: in lib/, beside bin/.
add_compile_definitions(CTC_ENGINE_FROM_PLUGIN="../bin/ctc-cad")

# Results of another model are outdated, even within one version.
set(model ${PROJECT_SOURCE_DIR}/Resources/default.model)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${model})
file(SHA256 ${model} model_hash)
add_compile_definitions(CTC_BUILT_IN_MODEL_SHA256="${model_hash}")

ctc_add_layer(ctc-plugin-platform DIRECTORIES Base Orthanc Http Process USES ctc-review
              LIBRARIES Threads::Threads PkgConfig::SODIUM)
ctc_add_layer(ctc-plugin-store DIRECTORIES Store USES ctc-plugin-platform)
ctc_add_layer(ctc-plugin-analysis DIRECTORIES Analysis USES ctc-plugin-store)
ctc_add_layer(ctc-plugin-review DIRECTORIES Review Delivery USES ctc-plugin-store)
ctc_add_layer(ctc-plugin-pages DIRECTORIES Worklist Viewer USES ctc-plugin-analysis ctc-plugin-review
              LIBRARIES PkgConfig::GIO)

add_library(OrthancCtc MODULE plugin.c)
target_link_libraries(OrthancCtc PRIVATE ctc-plugin-pages ctc-viewer-files)
target_link_options(OrthancCtc PRIVATE LINKER:--no-undefined
                    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
install(TARGETS OrthancCtc LIBRARY DESTINATION lib)
