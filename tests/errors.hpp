#pragma once

#include <string>

#include <typenet/typenet.hpp>

#include "catch.hpp"

// The message of the typenet::Error that `action` must throw.
std::string error_of(auto action) {
  try {
    action();
  } catch (const typenet::Error& error) {
    return error.what();
  }
  FAIL("no typenet::Error was thrown");
  return {};
}
