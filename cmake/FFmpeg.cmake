# The target depthscope_ffmpeg gives FFmpeg's headers and defines DEPTHSCOPE_HAS_FFMPEG; without
# FFmpeg it gives nothing. It does not link: FFmpeg brings over a hundred libraries with it, which
# would slow every start, so code loads it when it is needed (see core/shared_library.h).
include_guard(GLOBAL)
option(DEPTHSCOPE_FFMPEG "Read compressed video and write .mp4 through FFmpeg, when it is found" ON)

add_library(depthscope_ffmpeg INTERFACE)
if(DEPTHSCOPE_FFMPEG)
  pkg_check_modules(ffmpeg libavformat libavcodec libavutil)
endif()
if(DEPTHSCOPE_FFMPEG AND ffmpeg_FOUND)
  target_include_directories(depthscope_ffmpeg SYSTEM INTERFACE ${ffmpeg_INCLUDE_DIRS})
  target_compile_definitions(depthscope_ffmpeg INTERFACE DEPTHSCOPE_HAS_FFMPEG)
else()
  message(STATUS "Leaving FFmpeg out: it needs libavformat-dev and -DDEPTHSCOPE_FFMPEG=ON")
endif()
