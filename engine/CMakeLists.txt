file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(limn_engine STATIC ${sources})
target_include_directories(limn_engine PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(limn_engine
  PUBLIC Eigen3::Eigen opencv_core opencv_imgproc
  PRIVATE hwy::hwy onnx_proto GEOS::geos_c)
# The kernels keep arrays of vectors, which vectors of unknown length do not allow.
target_compile_definitions(limn_engine PRIVATE
  "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")
# Parsing these anew is most of the time of a build.
target_precompile_headers(limn_engine PRIVATE ${common_headers} <Eigen/Core> <opencv2/imgproc.hpp>)
