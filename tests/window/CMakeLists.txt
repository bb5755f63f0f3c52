foreach(script window model blend placing fly pointing network)
  set(name ${script}_window_tests)
  if(script STREQUAL window)
    set(name window_tests)
  endif()
  add_test(NAME ${name}
    COMMAND /usr/bin/python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/${script}_test.py $<TARGET_FILE:depthscope>)
  set_tests_properties(${name} PROPERTIES TIMEOUT 900 ENVIRONMENT "${depthscope_python_environment}")
endforeach()
