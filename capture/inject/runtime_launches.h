// A launch that the CUDA runtime refuses, as for want of code for this GPU, never reaches the driver.
#pragma once

#include <cupti.h>

namespace truelap::inject {

void follow_runtime_launches(CUpti_SubscriberHandle subscriber);
/// From now on, since some code could not be loaded.
void watch_runtime_launches();
void note_calling_thread();
void on_runtime_launch(const CUpti_CallbackData& call);
/// The thread's current runtime call, if any, has passed its launch on.
void launch_reached_driver();

}  // namespace truelap::inject
