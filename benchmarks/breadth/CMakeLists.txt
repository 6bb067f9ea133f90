find_package(OpenMP REQUIRED)
add_executable(breadth main.cpp activations.cpp layers.cpp graphs.cpp objectives.cpp calls.cpp
               latency.cpp parallel.cpp)
target_link_libraries(breadth PRIVATE typenet::typenet typenet_warnings benchmark::benchmark
                      OpenMP::OpenMP_CXX)
