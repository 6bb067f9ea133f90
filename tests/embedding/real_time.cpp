// All that may run on a real-time thread. symbols.sh reads the object file.
#include <span>

#include <typenet/typenet.hpp>

#ifdef _GLIBCXX_IOSTREAM
#error "the core includes <iostream>"
#endif

using namespace typenet;

using Net = Seq<Standardize<3>, Linear<3, 80>, BatchNorm<80>, GELU, Dropout<0.1>, Linear<80, 2>>;

float infer(const Model<Net>& model, std::span<const float> x, std::span<float> y) {
  model.predict(x, y);
  return model(x)[0] + model.jacobian(x)[0][0] + static_cast<float>(model.classify(x));
}

double learn(Trainer<Model<Net>, MSE, Adam>& trainer, std::span<const float> x,
             std::span<const float> t) {
  return trainer.step(x, t);
}
