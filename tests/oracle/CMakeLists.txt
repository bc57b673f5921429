vicinity_test(oracle_test
  SOURCES geometry_test.cpp linker_test.cpp models_test.cpp path_and_ray_test.cpp routes_test.cpp walking_test.cpp
  LIBRARIES vicinity_target_oracles)
