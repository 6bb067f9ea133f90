// 7 and 8 are padded to the same size on every target with SIMD.
// expect: does not take the width
// expect: AtLayer<1>, .*Expected<8>, .*Given<7>

#include <typenet/typenet.hpp>

using namespace typenet;

const Model<Seq<Linear<3, 7>, Linear<8, 1>>> model;
