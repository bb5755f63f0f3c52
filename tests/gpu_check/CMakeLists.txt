if(DEPTHSCOPE_HAS_CUDA)
  add_test(NAME gpu_check_bundle
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/bundle_test.sh ${PROJECT_BINARY_DIR})
endif()
