add_test(NAME window_tests
  COMMAND /usr/bin/python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/window_test.py $<TARGET_FILE:depthscope>)
set_tests_properties(window_tests PROPERTIES TIMEOUT 900
  ENVIRONMENT "${depthscope_python_environment}")

add_test(NAME model_window_tests
  COMMAND /usr/bin/python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/model_test.py $<TARGET_FILE:depthscope>)
set_tests_properties(model_window_tests PROPERTIES TIMEOUT 900
  ENVIRONMENT "${depthscope_python_environment}")

add_test(NAME blend_window_tests
  COMMAND /usr/bin/python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/blend_test.py $<TARGET_FILE:depthscope>)
set_tests_properties(blend_window_tests PROPERTIES TIMEOUT 900
  ENVIRONMENT "${depthscope_python_environment}")
