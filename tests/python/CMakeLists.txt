if(NOT TARGET depthscope_python)
  return()
endif()
set(depthscope_python_environment PYTHONDONTWRITEBYTECODE=1
    PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/support:${PROJECT_BINARY_DIR}/python)
depthscope_python_test(python_tests)
