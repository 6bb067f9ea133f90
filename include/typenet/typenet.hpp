// Layers, the expression language, models and training.
#pragma once

// First, because compilers begin each of their errors with the chain of includes that led there.
#include <typenet/core/diagnostics.hpp>
#include <typenet/layer/errors.hpp>

#include <typenet/layer/all.hpp>
#include <typenet/model/model.hpp>
#include <typenet/model/parts.hpp>
#include <typenet/train/trainer.hpp>
