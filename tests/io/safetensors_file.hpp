// Safetensors files put together by hand.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

inline std::string safetensors_bytes(const std::string& header, const std::string& data = "") {
  const std::uint64_t length = header.size();
  return std::string{reinterpret_cast<const char*>(&length), sizeof length} + header + data;
}

class SafetensorsFile {
 public:
  SafetensorsFile& add(const std::string& name, const std::string& shape,
                       const std::vector<float>& numbers, const std::string& type = "F32") {
    header_ += (header_.empty() ? "{\"" : ",\"") + name + R"(":{"dtype":")" + type +
               R"(","shape":)" + shape + R"(,"data_offsets":[)" + std::to_string(data_.size());
    data_.append(reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(float));
    header_.append(",").append(std::to_string(data_.size())).append("]}");
    return *this;
  }

  // `metadata` is the inside of a JSON object.
  std::string str(const std::string& metadata = "") const {
    return safetensors_bytes(
        header_ + (metadata.empty() ? "" : R"(,"__metadata__":{)" + metadata + "}") + "}", data_);
  }

 private:
  std::string header_, data_;
};
