// The tests of this folder as one unit: each would otherwise spend most of its compile time on the
// same headers and the same networks.

// NOLINTBEGIN(bugprone-suspicious-include)
#include "bad_safetensors_test.cpp"
#include "describe_test.cpp"
#include "edges_test.cpp"
#include "fine_tuning_test.cpp"
#include "flags_test.cpp"
#include "manual_test.cpp"
#include "onnx_advice_test.cpp"
#include "onnx_function_test.cpp"
#include "onnx_graph_test.cpp"
#include "onnx_random_test.cpp"
#include "onnx_saved_test.cpp"
#include "onnx_test.cpp"
#include "permissions_test.cpp"
#include "release_test.cpp"
#include "replacing_test.cpp"
#include "safetensors_test.cpp"
#include "saving_test.cpp"
#include "state_dict_test.cpp"
// NOLINTEND(bugprone-suspicious-include)
