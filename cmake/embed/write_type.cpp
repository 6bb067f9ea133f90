// Writes the type of an ONNX file's network.
#include "settings.hpp"

namespace typenet_embed {
void write_type(const Settings& settings);
}

int main(int count, char** arguments) {
  return typenet_embed::run(count, arguments, typenet_embed::write_type);
}
