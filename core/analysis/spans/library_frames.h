// What one frame of a stack says by itself. Only libraries' names are known here: the user's never count.
#pragma once

#include <string_view>

#include "core/model/entities.h"

namespace truelap::spans {

/// The installed Python package that holds a frame's code: "torch". Empty if none does.
std::string_view package_of(const Frame& frame);

/// Without the return type that a template's name starts with, which may be std's when the function is not.
std::string qualified_name(const Frame& frame);

/// "torch", "libomp.so.5".
std::string library_of(const Frame& frame);

bool is_library_code(const Frame& frame);
bool is_interpreter(const Frame& frame);

/// A library's function that hands its caller the time: steady_clock::now(), omp_get_wtime().
bool gives_the_time(const Frame& frame);

/// A library's function that exists to time its caller's code: timeit(), do_bench().
bool times_for_caller(const Frame& frame);

/// Part of how IPython gets from a line such as "%timeit f()" to the function that it names.
bool dispatches_magic(const Frame& frame);

/// A part of a framework that reads clocks only if the user has switched it on: Lightning's profilers.
bool times_on_request(const Frame& frame);

/// A package that starts other people's code, and so is not the program even if it was started first.
bool is_runner(std::string_view package);

}  // namespace truelap::spans
