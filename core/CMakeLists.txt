find_package(TBB REQUIRED GLOBAL)
find_package(tomlplusplus REQUIRED GLOBAL)

depthscope_library(core)
depthscope_list(depthscope_core pass_list.inc passes/*.cpp objects/*.cpp)
file(GLOB presets CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/assets/presets/*.toml)
depthscope_embed(depthscope_core embedded_presets ${presets})
target_link_libraries(depthscope_core
  PUBLIC fmt::fmt Threads::Threads
  PRIVATE TBB::tbb tomlplusplus::tomlplusplus)
