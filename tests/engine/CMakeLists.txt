depthscope_test(engine_tests depthscope::engine)
depthscope_expose(engine_tests tests/engine)
target_link_options(engine_tests PRIVATE LINKER:--wrap=_Znwm,--wrap=_ZnwmSt11align_val_t)

add_test(NAME pass_reference_is_current
  COMMAND sh -c [["$0" passes --markdown | diff -u "$1" -]]
          $<TARGET_FILE:depthscope> ${PROJECT_SOURCE_DIR}/docs/passes.md)
