# cmake -DSOURCE=DIR -DBUILT=DIR -DCOMPILER=FILE [-DSANITIZERS=LIST] -P: builds the vicinity command, apart from a
# game's flags and with no Detour of its own.

unset(ENV{CXXFLAGS})
cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND ${CMAKE_COMMAND} -S ${SOURCE} -B ${BUILT} -DCMAKE_CXX_COMPILER=${COMPILER}
  -DVICINITY_SANITIZE=${SANITIZERS} -DVICINITY_BUILD_TESTS=OFF -DVICINITY_WITH_DETOUR=OFF -DVICINITY_PRECOMPILE=ON)
execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND ${CMAKE_COMMAND} --build ${BUILT} --target vicinity --parallel ${cores})
