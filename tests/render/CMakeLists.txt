if(NOT TARGET depthscope_engine)
  return()
endif()
depthscope_test(render_tests depthscope::interop)
