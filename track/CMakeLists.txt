depthscope_library(track)
target_link_libraries(depthscope_track PUBLIC depthscope::core)
# These let the compiler vectorise the pyramids, and change no result.
target_compile_options(depthscope_track PRIVATE $<$<CONFIG:Release>:-O3> -fno-trapping-math)
set_target_properties(depthscope_track PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
