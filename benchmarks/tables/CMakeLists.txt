# compare.py runs this program, and scikit-learn's MLP beside it.
add_executable(typenet_tables fit_table.cpp)
target_link_libraries(typenet_tables PRIVATE typenet::typenet typenet_warnings)
