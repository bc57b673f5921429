/work/main/src/vicinity/detour/detail/stock_chain.hpp.o: det.cpp q.h \
 /work/main/src/vicinity/core/vec3.hpp \
 /work/main/src/vicinity/core/detail/language.hpp
