find_package(OpenMP REQUIRED COMPONENTS C)
pkg_check_modules(BASE_LIBRARIES REQUIRED IMPORTED_TARGET glib-2.0 jansson)
pkg_check_modules(GIO REQUIRED IMPORTED_TARGET GLOBAL gio-2.0)
pkg_check_modules(GSL REQUIRED IMPORTED_TARGET gsl)
pkg_check_modules(GRAPHICS_LIBRARIES REQUIRED IMPORTED_TARGET pangocairo libdeflate libturbojpeg)
pkg_check_modules(ZIP REQUIRED IMPORTED_TARGET libzip)
pkg_check_modules(CODECS REQUIRED IMPORTED_TARGET charls libopenjp2)
# Debian 12's openjph.pc does not name the library.
find_library(OPENJPH_LIBRARY openjph REQUIRED)
find_library(SVM_LIBRARY svm REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
find_library(NIFTI_LIBRARY nifti2 REQUIRED)
find_library(ZNZ_LIBRARY znz REQUIRED)
find_path(NIFTI_INCLUDE_DIR nifti1.h PATH_SUFFIXES nifti REQUIRED)
# Debian's GDCMConfig.cmake would also require its VTK, Python and Java components.
find_path(GDCM_INCLUDE_DIR gdcmReader.h PATH_SUFFIXES gdcm-3.0 gdcm-3.2 REQUIRED)

# The first two let loops with sqrtf and comparisons vectorize. Without fused multiply-adds, every CPU gives the same
# numbers.
add_compile_options(-fno-math-errno -fno-trapping-math -ffp-contract=off)

# The plugin links these four layers, so they are position-independent and use no GDCM.
ctc_add_layer(ctc-base DIRECTORIES Base LIBRARIES PkgConfig::BASE_LIBRARIES ${CSV_LIBRARY} m)
ctc_add_layer(ctc-model DIRECTORIES Model USES ctc-base)
ctc_add_layer(ctc-labels DIRECTORIES Labels USES ctc-model)
ctc_add_layer(ctc-review DIRECTORIES Review Messages USES ctc-labels)
set_target_properties(ctc-base ctc-model ctc-labels ctc-review PROPERTIES POSITION_INDEPENDENT_CODE ON)

ctc_add_layer(ctc-image DIRECTORIES Image Dicom USES ctc-model
              LIBRARIES OpenMP::OpenMP_C PkgConfig::GIO PkgConfig::GSL PkgConfig::ZIP PkgConfig::CODECS
                        ${OPENJPH_LIBRARY} ${NIFTI_LIBRARY} ${ZNZ_LIBRARY} gdcmMSFF gdcmDSED gdcmDICT gdcmCommon)
ctc_add_layer(ctc-colon DIRECTORIES Lumen Cleansing Centerline Anatomy Registration USES ctc-image)
ctc_add_layer(ctc-detection DIRECTORIES Learning Candidates WallMap HeightMap Sections Detection USES ctc-colon
              LIBRARIES ${SVM_LIBRARY})
ctc_add_layer(ctc-rendering DIRECTORIES Rendering Unfolding USES ctc-detection LIBRARIES PkgConfig::GRAPHICS_LIBRARIES)
ctc_add_layer(ctc-export DIRECTORIES Export/Dicom Export/Pdf Export/Viewer Export/Research
              USES ctc-rendering ctc-review)
ctc_add_layer(ctc-analysis DIRECTORIES Analysis USES ctc-export)
ctc_add_layer(ctc-simulation DIRECTORIES Simulation Simulation/Phantom Simulation/Lesions Simulation/Augmentation
              USES ctc-analysis)
ctc_add_layer(ctc-training DIRECTORIES Training Evaluation USES ctc-simulation)
ctc_add_layer(ctc-cli DIRECTORIES Cli USES ctc-training)

target_include_directories(ctc-image SYSTEM PUBLIC ${GDCM_INCLUDE_DIR} ${NIFTI_INCLUDE_DIR})
# Besides checking bounds, this instantiates std::string here; otherwise C++23 imports a member that Debian 12 lacks.
target_compile_definitions(ctc-image PRIVATE $<$<COMPILE_LANGUAGE:CXX>:_GLIBCXX_ASSERTIONS>)
target_compile_options(ctc-detection PRIVATE --embed-dir=${PROJECT_SOURCE_DIR}/Resources)

add_executable(ctc-cad Cli/main.c)
target_link_libraries(ctc-cad PRIVATE ctc-cli)
ctc_link_distribution_libstdcxx(ctc-cad)
install(TARGETS ctc-cad)
