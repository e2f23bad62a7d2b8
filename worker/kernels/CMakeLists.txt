cumulo_library(kernels
  SOURCES device.cc cpu/cpu_device.cc cpu/host_memory.cc
  PRIVATE TBB::tbb)

# The CPU kernels for one instruction set: its name, its xsimd architecture and its compiler flags.
function(cpu_kernels name arch)
  set(target cumulo_kernels_${name})
  add_library(${target} OBJECT cpu/link_kernels.cc cpu/list_kernels.cc cpu/sweep_kernels.cc)
  set_target_properties(${target} PROPERTIES UNITY_BUILD OFF)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(${target} PRIVATE xsimd)
  target_compile_definitions(${target} PRIVATE CUMULO_SET=${name} "CUMULO_ARCH=${arch}")
  # Optimised in every build type: they rely on inlining.
  target_compile_options(${target} PRIVATE -O2 -fno-math-errno ${ARGN} ${CUMULO_KERNEL_FLAGS})
  # Else GCC copies a cell's 27 vectors through memory, which takes a third of the sweep's time.
  target_compile_options(${target} PRIVATE
    $<$<CXX_COMPILER_ID:GNU>:--param=sra-max-scalarization-size-Ospeed=8192>)
  target_sources(cumulo_kernels PRIVATE $<TARGET_OBJECTS:${target}>)
endfunction()

cpu_kernels(sse4 xsimd::sse4_2 -msse4.2)
cpu_kernels(avx2 xsimd::fma3<xsimd::avx2> -mavx2 -mfma)
cpu_kernels(avx512 xsimd::avx512f -mavx512dq -mavx512bw -mavx512vl -mfma)

if(CUMULO_HAS_CUDA)
  target_sources(cumulo_kernels PRIVATE cuda/cuda_device.cc cuda/link_kernels.cu cuda/list_kernels.cu
    cuda/sweep_kernels.cu cuda/sampled_timers.cc)
  # Each takes a minute or two, so they are better compiled side by side.
  set_source_files_properties(cuda/link_kernels.cu cuda/list_kernels.cu cuda/sweep_kernels.cu
    PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  target_link_libraries(cumulo_kernels PRIVATE CUDA::cudart_static ${CMAKE_DL_LIBS})
else()
  target_sources(cumulo_kernels PRIVATE cuda/no_cuda.cc)
endif()
