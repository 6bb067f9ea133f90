// Every built-in layer.
#pragma once

#include <typenet/layer/activation.hpp>
#include <typenet/layer/batch_norm.hpp>
#include <typenet/layer/blocks.hpp>
#include <typenet/layer/dropout.hpp>
#include <typenet/layer/join.hpp>
#include <typenet/layer/keep.hpp>
#include <typenet/layer/linear.hpp>
#include <typenet/layer/parameter.hpp>
#include <typenet/layer/prelu.hpp>
#include <typenet/layer/reduce.hpp>
#include <typenet/layer/relabel.hpp>
#include <typenet/layer/row_norm.hpp>
#include <typenet/layer/scaling.hpp>
#include <typenet/layer/seq.hpp>
#include <typenet/layer/softmax.hpp>
