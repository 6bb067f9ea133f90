// Layers, the expression language, models and training.
#pragma once

// First, because compilers begin each of its errors with the chain of includes that led to it.
#include <typenet/core/diagnostics.hpp>

#include <typenet/layer/activation.hpp>
#include <typenet/layer/batch_norm.hpp>
#include <typenet/layer/blocks.hpp>
#include <typenet/layer/dropout.hpp>
#include <typenet/layer/gated.hpp>
#include <typenet/layer/linear.hpp>
#include <typenet/layer/residual.hpp>
#include <typenet/layer/row_norm.hpp>
#include <typenet/layer/scaling.hpp>
#include <typenet/layer/seq.hpp>
#include <typenet/layer/slice.hpp>
#include <typenet/layer/softmax.hpp>
#include <typenet/model/model.hpp>
#include <typenet/train/trainer.hpp>
