add_executable(control_loop main.cpp)
typenet_embed(control_loop NAME policy FILE policy.onnx)

# Writes policy.onnx.
add_executable(train_policy EXCLUDE_FROM_ALL train.cpp)
target_link_libraries(train_policy PRIVATE $<TARGET_NAME_IF_EXISTS:typenet::io>)
