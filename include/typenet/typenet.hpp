// Layers, the expression language, models and training.
#pragma once

// First, because compilers begin each of its errors with the chain of includes that led to it.
#include <typenet/core/diagnostics.hpp>

#include <typenet/layer/all.hpp>
#include <typenet/model/model.hpp>
#include <typenet/model/parts.hpp>
#include <typenet/train/trainer.hpp>
