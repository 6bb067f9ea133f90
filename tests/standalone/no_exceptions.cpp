#include <vector>

#include <typenet/typenet.hpp>

int main() {
  const typenet::Model<typenet::Seq<typenet::Linear<17, 1>>> model;
  static_cast<void>(model(std::vector<float>(15)));
}
