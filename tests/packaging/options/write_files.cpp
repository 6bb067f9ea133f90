#include <typenet/io/header.hpp>
#include <typenet/io/onnx.hpp>
#include <typenet/io/safetensors.hpp>

#include "../../graph/branched.hpp"
#include "models.hpp"

int main() {
  save_onnx(typenet::Model<models::Large>{typenet::Seed{1}}, "large.onnx");
  save_safetensors(typenet::Model<branched::Net>{typenet::Seed{1}}, "branched.safetensors");
  save_header(models::edges, "edges.hpp", "edges");
  save_header(typenet::Model<models::Edges>{}, "namesake.hpp", "edges");
}
