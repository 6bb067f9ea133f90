#include <typenet/io/header.hpp>
#include <typenet/io/onnx.hpp>

#include "models.hpp"

int main() {
  save_onnx(typenet::Model<models::Large>{typenet::Seed{1}}, "large.onnx");
  save_header(models::edges, "edges.hpp", "edges");
  save_header(typenet::Model<models::Edges>{}, "namesake.hpp", "edges");
}
