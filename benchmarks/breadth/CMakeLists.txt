add_executable(breadth main.cpp activations.cpp layers.cpp objectives.cpp calls.cpp latency.cpp)
target_link_libraries(breadth PRIVATE typenet::typenet typenet_warnings benchmark::benchmark)
