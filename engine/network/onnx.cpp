// Turns an ONNX graph into layers, with the weights laid out for the filter kernel.
#include <onnx/onnx_pb.h>

#include <cstring>

#include "engine/core/error.h"
#include "engine/network/network.h"

namespace limn {
namespace {

void require(bool condition, const std::string& what) {
  if (!condition) {
    throw Error("The network is not supported: " + what + ".");
  }
}

std::vector<float> floatsOf(const onnx::TensorProto& tensor) {
  require(tensor.data_type() == onnx::TensorProto::FLOAT, "a constant is not float");
  std::vector<float> values(tensor.raw_data().size() / sizeof(float));
  std::memcpy(values.data(), tensor.raw_data().data(), values.size() * sizeof(float));
  return values;
}

const onnx::AttributeProto& attribute(const onnx::NodeProto& node, const std::string& name) {
  const auto found = std::ranges::find(node.attribute(), name, &onnx::AttributeProto::name);
  require(found != node.attribute().end(), node.op_type() + " has no " + name);
  return *found;
}

// The value of an attribute that must be the same along every axis.
int uniform(const onnx::NodeProto& node, const std::string& name) {
  const auto& values = attribute(node, name).ints();
  require(!values.empty() && std::ranges::count(values, values[0]) == values.size(), name + " differ between axes");
  return static_cast<int>(values[0]);
}

Footprint footprintOf(const onnx::NodeProto& node) {
  require(uniform(node, "pads") <= 1, "padding is over one pixel");
  return {.side = uniform(node, "kernel_shape"), .stride = uniform(node, "strides"), .padding = uniform(node, "pads")};
}

class GraphReader {
 public:
  explicit GraphReader(const onnx::GraphProto& graph) {
    for (int input = 0; input < graph.input_size(); ++input) {
      values_[graph.input(input).name()] = input;
    }
    for (const onnx::TensorProto& tensor : graph.initializer()) {
      constants_[tensor.name()] = &tensor;
    }
  }

  void read(const onnx::NodeProto& node, Network& network) {
    const std::string& type = node.op_type();
    if (type == "Constant") {
      constants_[node.output(0)] = &attribute(node, "value").t();
      return;
    }
    const int input = mapNamed(node.input(0));
    const auto lastMap = [&network] { return network.inputCount + countOf(network.layers) - 1; };
    const bool readsInput = input < network.inputCount;
    if (type == "Conv") {
      network.layers.push_back({convolution(node, readsInput), {input}});
    } else if (type == "Relu") {
      auto* last = readsInput ? nullptr : std::get_if<Convolve>(&network.layers.back().operation);
      require(last != nullptr && input == lastMap(), "Relu must follow Conv");
      last->filters.rectified = true;
      values_.erase(node.input(0));
    } else if (type == "AveragePool") {
      require(uniform(node, "pads") == 0 || attribute(node, "count_include_pad").i() == 0,
              "AveragePool counts padding");
      network.layers.push_back({Average{footprintOf(node)}, {input}});
    } else if (type == "Resize") {
      require(attribute(node, "mode").s() == "linear" &&
                  attribute(node, "coordinate_transformation_mode").s() == "half_pixel",
              "Resize is not linear between pixel centres");
      const auto factor = static_cast<int>(floatsOf(*constants_.at(node.input(2))).at(3));
      enlargements_[node.output(0)] = {.input = input, .factor = factor};
      return;
    } else {
      require(type == "Add" || type == "Div", "it uses " + type);
      const auto enlarged = enlargements_.find(node.input(1));
      const Enlargement second =
          enlarged != enlargements_.end() ? enlarged->second : Enlargement{mapNamed(node.input(1)), 1};
      network.layers.push_back(
          {MergeEnlarged{type == "Add" ? Merge::Add : Merge::Divide, second.factor}, {input, second.input}});
    }
    values_[node.output(0)] = lastMap();
  }

  [[nodiscard]] int mapNamed(const std::string& name) const {
    require(values_.contains(name), name + " is no layer's output");
    return values_.at(name);
  }

 private:
  // No layer of its own, but a part of the one that uses it.
  struct Enlargement {
    int input;
    int factor;
  };

  [[nodiscard]] Convolve convolution(const onnx::NodeProto& node, bool readsInput) const {
    require(attribute(node, "group").i() == 1 && uniform(node, "dilations") == 1, "Conv is grouped or dilated");
    const Footprint footprint = footprintOf(node);
    const onnx::TensorProto& kernel = *constants_.at(node.input(1));
    const auto outputs = static_cast<int>(kernel.dims(0));
    const auto inputs = static_cast<int>(kernel.dims(1));
    const int depth = readsInput ? inputs : roundUp(inputs, kFilterBlock);
    const int area = square(footprint.side);
    const std::vector<float> weights = floatsOf(kernel);
    require(countOf(weights) == outputs * inputs * area, "a kernel has the wrong size");

    Filters filters(area * depth, outputs);
    for (int place = 0; place < area; ++place) {
      for (int input = 0; input < inputs; ++input) {
        for (int output = 0; output < outputs; ++output) {
          filters.weights(place * depth + input, output) = weights[(output * inputs + input) * area + place];
        }
      }
    }
    if (node.input_size() > 2) {
      const std::vector<float> bias = floatsOf(*constants_.at(node.input(2)));
      require(countOf(bias) == outputs, "a bias has the wrong size");
      std::ranges::copy(bias, filters.bias[0]);
    }
    return {.footprint = footprint, .filters = filters};
  }

  std::map<std::string, const onnx::TensorProto*> constants_;
  std::map<std::string, int> values_;
  std::map<std::string, Enlargement> enlargements_;
};

}  // namespace

Network readOnnx(std::string_view bytes) {
  onnx::ModelProto model;
  require(model.ParseFromArray(bytes.data(), countOf(bytes)), "it is no ONNX file");
  Network network;
  network.inputCount = model.graph().input_size();
  GraphReader reader(model.graph());
  for (const onnx::NodeProto& node : model.graph().node()) {
    reader.read(node, network);
  }
  for (const auto& output : model.graph().output()) {
    network.outputs.push_back(reader.mapNamed(output.name()));
  }
  for (const auto& entry : model.metadata_props()) {
    network.metadata[entry.key()] = entry.value();
  }
  return network;
}

}  // namespace limn
