// Every finding. To add one: write its detector in a file of its own, and declare and enter it here.
#include "core/analysis/findings/catalogue.h"

#include <algorithm>

namespace truelap::findings {

Detector find_kernel_fault, find_invalid_reading, find_nothing_ran, find_stopped_early, find_wrong_stream,
    find_queue_full, find_cpu_clock, find_clock_stepped, find_unit_slip, find_absorbed_backlog,
    find_foreign_work, find_first_call, find_allocation, find_gpu_idle, find_recording_cost, find_resolution,
    find_float_precision, find_per_iteration, find_shared_gpu, find_sm_clock, find_submit_time,
    find_printed_zero, find_slow_readings, find_above_peak, find_warm_cache, find_changing_work,
    find_debug_build, find_slow_path, find_profiler_active, find_recompiles, find_too_few_samples;

std::span<const Entry> catalogue() {
  using enum Severity;
  // An end-to-end timer holds more than kernels by its nature, so that is no mistake to mend.
  constexpr Clause end_to_end{"whole_program is_cause",
                              "For kernel time, put a stopwatch round the kernels alone."};
  // clang-format off
  static const std::vector<Entry> entries{
    {"kernel-fault", fault, "A kernel died", "timers.md#kernel-fault", find_kernel_fault, "call result",
     {{"", "{when}a kernel died: {call} returned {result:error}. The work never finished, and nothing after it "
           "ran."}},
     {{"python", "Find the failing kernel by running with CUDA_LAUNCH_BLOCKING=1, and do not go on after a CUDA "
                 "error."},
      {"", "Check what the synchronise returns, and find the fault with compute-sanitizer."}}},

    {"invalid-reading", fault, "The reading failed or is negative", "timers.md#invalid-reading",
     find_invalid_reading, "reason result refused",
     {{"", "{when}"},
      {"", "the elapsed-time call failed ({result:error}) and left its result as it was: "},
      {"refused", "PyTorch refused to give the time: "},
      {"reason=swapped", "the events were passed in the wrong order, so the time is negative."},
      {"reason=overtaken", "the stop event was reached before the start event, on another stream, so the time is "
                           "negative."},
      {"reason=not-ready", "the GPU had not reached the stop event yet."},
      {"reason=no-start", "the start event was never recorded."},
      {"reason=no-stop", "the stop event was never recorded."},
      {"reason=untimed", "an event was created with timing disabled."},
      {"reason=captured", "an event was recorded into a stream capture."},
      {"reason=other", "the events cannot be compared."}},
     {{"reason=swapped", "{order_events}."},
      {"reason=overtaken", "Record both events on the stream that runs the work."},
      {"reason=not-ready", "Call {wait_for_stop} before reading the time."},
      {"reason=untimed", "Create both events {with_timing}."},
      {"reason=captured", "Record the events round the graph's launch, not inside its capture."},
      {"reason=other", "Create and record both events on one device, and check what the call returns."},
      {"", "Record both events before reading the time, and check that the records succeed."}}},

    {"nothing-ran", fault, "Its work never ran", "timers.md#nothing-ran", find_nothing_ran, "reason result",
     {{"reason=failed", "{when}a launch failed ({result:error}), so its kernel never ran."},
      {"reason=captured", "{when}a launch went into a stream capture, which records a kernel and does not run it."},
      {"reason=empty-graph", "{when}the graph that it launched is empty."},
      {"reason=no-kernel", "{when}no kernel ran in it, though the same timing code holds kernels elsewhere. It may time "
                           "a cached answer, or work that was put off to a later call."}},
     {{"reason=no-kernel", "Give each round new inputs, and use the result inside the span. If it is meant to time the "
                           "host alone, it is right."},
      {"result=209", "Compile for this GPU, as with -arch=native, and check each launch for errors."},
      {"result=222", "Compile for this GPU with a toolkit no newer than the driver, and check each launch for errors."},
      {"reason=failed python", "Mend the launch's grid, block or shared memory size, and do not swallow its "
                               "exception."},
      {"reason=failed", "Check {launch_error} {before_stop}, and mend the launch's grid, block or shared memory "
                        "size."},
      {"reason=captured", "Time {graph_launch}, not its capture."},
      {"", "Launch the work on the stream that is being captured, so that it ends up in the graph."}}},

    {"stopped-early", fault, "The clock stopped before the work ended", "timers.md#stopped-early",
     find_stopped_early,
     "missed kernel by_luck staged wait_call waited_for_event waited_device work_device waited_stream work_stream "
     "absorbed_by",
     {{"by_luck", "{when}nothing waited for the last of the work. It had all but finished in time by luck, and "
                  "may not on another input or card."},
      {"!range", "{when}the clock stopped before the GPU finished: {missed} of its work ({kernel:short}) ran "
                 "afterwards."},
      {"range", "{when}the range ended before the GPU finished: {missed} of its work ({kernel:short}) ran "
                "afterwards."},
      {"staged", " A blocking copy to the device returns as soon as its data is staged."},
      {"waited_for_event", " Its {wait_call} was for an event that does not follow that work."},
      {"", " Its {wait_call} waited for device {waited_device}, but the work ran on device {work_device}."},
      {"", " Its {wait_call} waited for stream {waited_stream}, but the work ran on stream {work_stream}."},
      {"", " The stopwatch at {absorbed_by} absorbs it."}},
     {{"", "Select device {work_device} and synchronise it {before_stop}."},
      {"range", "Take the work's time from its operations, not from the range's length."},
      {"", "{synchronise} {before_stop}, or time with {gpu_timer}."},
      {"", "{synchronise} {before_stop}."}}},

    {"wrong-stream", fault, "The events are on another stream than the work", "timers.md#wrong-stream",
     find_wrong_stream, "missed kernel by_luck is_side_work event event_stream work_stream absorbed_by",
     {{"by_luck", "{when}the stop event does not wait for work on another stream. That work had all but finished "
                  "in time by luck."},
      {"", "{when}the {event} event is on "},
      {"", "{event_stream}"},
      {"event !event_stream", "another stream"},
      {"", ", but {kernel:short} ran on {work_stream}: {missed} of the work ran "},
      {"event=start", "before it."},
      {"event=stop", "after it."},
      {"", " The stopwatch at {absorbed_by} absorbs it."}},
     {{"is_side_work", "Record both events on the stream that runs the work, or make their stream wait for it "
                       "with {join_streams} {before_stop}. Leave it if that work is a prefetch that should not "
                       "count."},
      {"", "Record both events on the stream that runs the work, or make their stream wait for it with "
           "{join_streams} {before_stop}."}}},

    {"submit-time", cause, "It times submitting, on purpose", "timers.md#submit-time", find_submit_time, "work timed_by",
     {{"", "It does not wait, so it is the host's time to submit the work. The stopwatch at {timed_by} has the work "
           "itself, {work}."}},
     {}},

    {"queue-full", fault, "A full queue stood in for a wait", "timers.md#queue-full", find_queue_full, "blocked",
     {{"", "{when}the launch queue filled up and blocked the thread for {blocked}. That makes the figure look "
           "plausible, but it leaves out whatever was still queued."}},
     {end_to_end, {"", "{synchronise} {before_stop}."}}},

    {"cpu-clock", fault, "The clock counts CPU time", "timers.md#cpu-clock", find_cpu_clock,
     "reason reading elapsed",
     {{"", "{timer} counts CPU time"},
      {"reason=agrees", ". It agrees with elapsed time here only because one thread was busy, or spun while it "
                        "waited."},
      {"reason=steps", ", and it moves in steps"},
      {"reason=sleeps", ", and it stands still while the thread sleeps"},
      {"reason=threads", ", and it adds up all the threads"},
      {"!reason=agrees", ": it read {reading} while {elapsed} elapsed."}},
     {{"", "Use {steady_clock} or {gpu_timer}."}, {"", "Use {steady_clock}."}}},

    {"clock-stepped", fault, "The clock was set", "timers.md#clock-stepped", find_clock_stepped,
     "direction jump reading elapsed",
     {{"", "{when}the clock was set {direction} by {jump}: it read {reading} while {elapsed} elapsed."}},
     {{"", "Use {steady_clock}, which cannot be set."}}},

    {"unit-slip", note, "A printed unit is off", "timers.md#unit-slip", find_unit_slip,
     "printed unit stated_unit factor too_large",
     {{"", "The printed \"{printed}\" is {derivation} in {unit:unit}, not {stated_unit:unit}: as labelled it is "
           "{factor:time|times} too "},
      {"too_large", "large."},
      {"!too_large", "small."}},
     {{"too_large", "Label it {unit:unit}, or divide it by {factor}."},
      {"", "Label it {unit:unit}, or multiply it by {factor}."}},
     true},

    {"printed-zero", note, "A time is printed as 0", "timers.md#printed-zero", find_printed_zero,
     "printed reading last_digit",
     {{"", "The printed \"{printed}\" keeps no digit of the reading, {reading}: it counts in steps of {last_digit}."}},
     {{"", "Keep the reads and their difference in a floating-point or finer unit, and print more digits."}},
     true},

    {"above-peak", note, "A printed rate is beyond the hardware", "figures.md#above-peak", find_above_peak,
     "printed limit peak factor reason l2_bytes",
     {{"limit=memory", "The printed \"{printed}\" is {factor:x} times the peak of this card's memory, {peak:B/s}."},
      {"limit=link", "The printed \"{printed}\" is {factor:x} times what its link to the host carries, {peak:B/s}."},
      {"limit=arithmetic", "The printed \"{printed}\" is {factor:x} times this card's peak in any dense type, "
                           "{peak:OP/s}."},
      {"reason=wrong-reading", " It rests on a wrong reading."},
      {"reason=cache", " All the program's memory fits in the L2 cache, {l2_bytes:B}, so it is the cache's rate."},
      {"reason=cache-or-count", " Most likely the data is read again from a cache, or fewer bytes move than it counts."},
      {"reason=overcounted", " Less work is done than it counts, as when the compiler drops an unused result."}},
     {{"reason=wrong-reading", "Mend the stopwatch first."},
      {"reason=overcounted", "Check the count, and that each result is used."},
      {"", "Go through several times as much memory as L2 holds ({l2_bytes:B}). truelap verify counts the bytes "
           "that reach DRAM."},
      {"", "Go through several times as much memory as L2 holds. truelap verify counts the bytes that reach DRAM."}},
     true},

    {"warm-cache", note, "A printed bandwidth may be the cache's", "figures.md#warm-cache", find_warm_cache,
     "printed live_bytes l2_bytes dram_share",
     {{"", "The printed \"{printed}\" may be the L2 cache's rate and not the memory's: the program has only "
           "{live_bytes:B} on the GPU, and the cache holds {l2_bytes:B}."},
      {"", "The printed \"{printed}\" is the L2 cache's rate and not the memory's: the counters show that "
           "{dram_share:%} of its bytes reach DRAM."}},
     {{"dram_share", "Go through several times as much memory as L2 holds."},
      {"", "Go through several times as much memory as L2 holds, or get the cold figure from truelap verify."}},
     true},

    {"changing-work", note, "The work changes after its first launch", "figures.md#changing-work",
     find_changing_work, "kernel first later",
     {{"", "The first launch of {kernel:short} ran for {first}, and the later ones for {later}, at the same clock. "
           "It may be changing its own input, as an in-place sort does."}},
     {{"", "Restore the input before each round, outside the span. If the first launch has other arguments, it is "
           "right."}},
     true},

    {"debug-build", note, "The kernels are a debug build", "figures.md#debug-build", find_debug_build, "kernel",
     {{"", "It times {kernel:short} as built with -G, which turns optimisation off and often makes a kernel ten "
           "times slower or more."}},
     {{"", "Build without -G. For source lines in a profiler, use -lineinfo."}},
     true},

    {"slow-path", cause, "The work takes a slow path", "figures.md#slow-path", find_slow_path,
     "reason line is_set launches idle copying rate reading steady extra bytes bytes_back moving evicts",
     {{"reason=blocking is_set", "CUDA_LAUNCH_BLOCKING=1"},
      {"reason=blocking is_set", ", set at {line},"},
      {"reason=blocking is_set", " makes each of its {launches:launch|launches} wait for its kernel."},
      {"reason=blocking !is_set", "Each of its {launches:launch|launches} waits for its kernel, as under "
                                  "CUDA_LAUNCH_BLOCKING=1."},
      {"", " The GPU sits idle for {idle} between them."},
      {"reason=pageable", "The asynchronous copies"},
      {"reason=pageable", " at {line}"},
      {"", " use pageable memory, so they block the host, overlap little and reach only {rate:B/s}: {copying} of "
           "the reading."},
      {"", "The first launch of the graph also uploads it, which took about {extra}: that reading is {reading}"},
      {"reason=graph-upload", ", against {steady} later"},
      {"reason=graph-upload", "."},
      {"!steady", "Pages of managed memory were moving for {moving} of it:"},
      {"", "The first reading is {reading}, against {steady} later. Pages of managed memory were moving for {moving} "
           "of it:"},
      {"moving", " at least {bytes:B} to the GPU"},
      {"bytes bytes_back", " and"},
      {"", " at least {bytes_back:B} back to the host"},
      {"evicts", ", as the GPU's memory is full"},
      {"moving", ". Tracing them makes that up to twice as slow; truelap record --no-migrations gives the true time."},
      {"reason=migrating !moving", "These are the first kernels since {bytes:B} of managed memory was allocated, and "
                                   "nothing prefetched it, so they may be waiting for its pages."},
      {"reason=mapped", "The program has {bytes:B} of pinned host memory and copies none of it, so the kernels may "
                        "be reading it over the link."}},
     {{"reason=blocking", "Unset CUDA_LAUNCH_BLOCKING, which is for debugging."},
      {"reason=pageable", "Put the host's side in {pinned_memory}."},
      {"reason=graph-upload python", "Launch the graph once {before_start}, untimed."},
      {"reason=graph-upload", "Call cudaGraphUpload() {before_start}, or leave the first reading out."},
      {"evicts", "Work on a part that fits in the GPU's memory, and prefetch the next part."},
      {"bytes_back", "Prefetch it to the side that uses it next, or keep it on the GPU. If moving it is the point, it is "
                     "right."},
      {"moving !steady", "Prefetch it to the GPU {before_start}, each time that the host has touched it."},
      {"reason=migrating", "Prefetch it to the GPU {before_start}, or run the work once untimed."},
      {"", "Copy the data to the GPU {before_start}. If reading the host's memory is the point, it is right."}},
     true},

    {"profiler-active", note, "Another profiler was running", "figures.md#profiler-active", find_profiler_active,
     "reading before",
     {{"", "{when}it read {reading} under the program's own profiler, which slows every launch."},
      {"", " Before that began, it read {before}."}},
     {{"", "Take times in a run without that profiler."}},
     true},

    {"too-few-samples", note, "A printed comparison is within the noise", "figures.md#too-few-samples",
     find_too_few_samples, "printed difference noise samples",
     {{"", "The printed \"{printed}\" rests on a difference of {difference:.%}, but with "
           "{samples:reading|readings} chance alone gives up to {noise:.%}."}},
     {{"", "Take more readings of each side, in turn, or make each span longer."}},
     true},

    {"recompiles", cause, "It compiles on every call", "figures.md#recompiles", find_recompiles,
     "setup work line after_line collecting",
     {{"", "Every reading compiles or loads code: {setup}, against {work} of GPU work"},
      {"!after_line", ", at {line}"},
      {"", ". No warm-up can help."}},
     {{"", "{compile_once}."}},
     true},

    {"absorbed-backlog", cause, "It waited for earlier work", "timers.md#absorbed-backlog",
     find_absorbed_backlog, "backlog kernel line left_by left_by_itself outlasts",
     {{"", "{when}{backlog} went to work submitted before the span began ({kernel:short}"},
      {"", ", from {line}"},
      {"", ")."},
      {"outlasts", " That work outlasts the span, so it ran beside it and was not waited for."},
      {"left_by_itself", " An earlier reading left it behind. Over a long loop the two errors cancel, so the mean "
                         "is a fair time per round, but no single reading is."},
      {"", " It is what {left_by} missed: one mistake, two bad numbers."}},
     {{"outlasts", "If that work is meant to run meanwhile, nothing. Otherwise let it end first."}, end_to_end, {"", "{synchronise} {before_start}."}}},

    {"foreign-work", cause, "The GPU ran others' work", "timers.md#foreign-work", find_foreign_work,
     "foreign kernel stream is_earlier",
     {{"!is_earlier", "{when}for {foreign} the GPU ran other threads' or streams' work"},
      {"is_earlier", "{when}for {foreign} the GPU ran work from before the recorded stretch"},
      {"", " ({kernel:short} on stream {stream})"},
      {"", " and none of its own."}},
     {end_to_end,
      {"is_earlier", "{synchronise} {before_start}."},
      {"", "Pause the other work while timing, or give the timed work a non-blocking stream of its own and wait "
           "for that stream only."}}},

    {"first-call", cause, "It includes setting up", "timers.md#first-call", find_first_call,
     "setup setup_kind number reading steady setups total recompiled_in",
     {{"!number", "{when}it includes {setup} of "},
      {"number=1", "The first reading took {reading}, with {setup} of "},
      {"!number=1", "Reading {number} took {reading}, with {setup} of "},
      {"setup_kind=context", "creating the context"},
      {"setup_kind=compiling", "preparing and loading code"},
      {"setup_kind=loading", "loading code"},
      {"!number", ", which a later call would not pay again."},
      {"", "; the steady state is {steady}."},
      {"number !steady", "."},
      {"", " In all, {setups:reading holds|readings hold} {total} of it."},
      {"", " Code was compiled or loaded in mid-run, in reading {recompiled_in}."}},
     {end_to_end,
      {"recompiled_in", "Warm up with every shape and code path that the timed loop will use."},
      {"", "Run the same work once {before_start}, untimed, or leave the first reading out."}}},

    {"allocation", cause, "It includes allocating memory", "timers.md#allocation", find_allocation,
     "allocation calls line",
     {{"", "{when}{allocation} went to allocating or freeing memory, in {calls:call|calls}, while the GPU was "
           "idle."},
      {"", " The longest is at {line}."}},
     {end_to_end,
      {"python", "Run the same work once {before_start} so that the memory pool is filled, and do not empty the "
                 "pool while timing."},
      {"", "Allocate {before_start} and free after the span."}}},

    {"gpu-idle", cause, "The GPU waited for the host", "timers.md#gpu-idle", find_gpu_idle,
     "idle share reason operations each waited line after_line collecting",
     {{"", "{when}the GPU sat idle for {idle} ({share:%})"},
      {"", " between {operations:operation|operations}, about {each} each: "},
      {"reason=waits !line", "the loop waits for the GPU again and again."},
      {"reason=waits", "the loop waits for the GPU again and again, first at {line}."},
      {"reason=short-kernels", "they are too short to hide the cost of launching them."},
      {"reason=one-launch waited", " while {host} launched the work and waited for it."},
      {"reason=one-launch !waited", " while {host} launched the work."},
      {"reason=host-work !line !collecting", " while the host did other work."},
      {"collecting", " while Python's garbage collector ran."},
      {"reason=host-work !after_line", " while the host did other work, most of all at {line}."},
      {"reason=host-work", " while the host did other work, most of all between {after_line} and {line}."},
      {"reason=launching waited", " while work was being launched and waited for."},
      {"reason=launching !waited", " while work was being launched."}},
     {end_to_end,
      {"reason=waits", "Wait once, after the loop. For kernel time alone, use the ledger's kernels term."},
      {"reason=short-kernels", "Fuse the kernels or replay them as {graph}. For kernel time alone, use the "
                               "ledger's kernels term."},
      {"reason=one-launch", "Time several repeats in one span and divide, so that only the first waits for its "
                            "launch."},
      {"reason=launching", "For kernel time alone, use the ledger's kernels term. As an end-to-end time, it is right."},
      {"", "For kernel time, do the host's work {before_start}. As an end-to-end time, it is right."}}},

    {"slow-readings", note, "A few slow readings hold much of the total", "timers.md#slow-readings",
     find_slow_readings, "slow share number reading term in_term line after_line collecting",
     {{"", "{slow:slow reading holds|slow readings hold} {share:%} of all the time. The slowest, reading {number}, took "
           "{reading}"},
      {"", ", with {in_term} of it in {term}"},
      {"collecting", ", while Python's garbage collector ran"},
      {"!after_line", ", at {line}"},
      {"", ", between {after_line} and {line}"},
      {"", "."}},
     {{"collecting", "Keep fewer objects alive, or call gc.freeze() after start-up."},
      {"", "Quote the median and the tail, not the mean, and look at what those readings do that the others do not."}}},

    {"recording-cost", note, "Recording lengthened it", "timers.md#recording-cost", find_recording_cost,
     "cost launches untraced",
     {{"!launches", "{when}{cost} is the cost of recording, which the program does not pay on its own."},
      {"", " With no tool, it would read about {untraced}."},
      {"", "{when}its {launches:launch sets|launches set} the pace, and tracing makes each slower, by up to {cost} in "
           "all."}},
     {{"", "Publish a figure from a run without Truelap. Runs of --untraced-runs still follow each call, so they show only part of this."}}},

    {"resolution", fault, "The span is too short for its timer", "timers.md#resolution", find_resolution,
     "reason step reading elapsed work fixed_cost share repeats needs_graph",
     {{"reason=coarse", "This clock moves in steps of {step}: it read {reading} while {elapsed} elapsed."},
      {"reason=empty", "It holds no GPU work: all of it is the timer's fixed cost."},
      {"", "The work takes only {work}, so the fixed cost of launching and timing it, {fixed_cost}, is {share:%} "
           "of the reading."},
      {"!reason=coarse", " The timer's observed step is {step}."}},
     {end_to_end,
      {"reason=coarse", "Use {steady_clock} or {gpu_timer}, or time {repeats:repeat|repeats} at once and divide."},
      {"reason=coarse", "Use {steady_clock}, or time {repeats:repeat|repeats} at once and divide."},
      {"reason=empty", "Take this as the least that such a span can read."},
      {"needs_graph", "Time {repeats:launch|launches} in one span, as a CUDA graph so that the host keeps up, and "
                      "divide."},
      {"", "Time {repeats:launch|launches} in one span and divide."}}},

    {"float-precision", note, "The float is coarser than the timer", "timers.md#float-precision",
     find_float_precision, "reading step extent",
     {{"", "{when}at {reading}, the float that holds an event reading moves in steps of {step}, coarser than the "
           "timer."},
      {"", " The work's extent is exactly {extent:ns}."}},
     {{"", "If microseconds matter, add up shorter spans in a double, or use {steady_clock}. CUDA has no integer "
           "event reading."}}},

    {"per-iteration", note, "A printed time is per iteration", "timers.md#per-iteration", find_per_iteration,
     "printed divisor reading",
     {{"", "The printed \"{printed}\" is {derivation}, so it does not grow with their number. The whole span took "
           "{reading}."}},
     {}},

    {"shared-gpu", note, "Another process had the GPU", "runs.md#shared-gpu", find_shared_gpu, "share",
     {{"", "{when}another process had the GPU open. If it ran kernels, the two took turns, which stretches kernel "
           "durations and readings alike; no ledger can show that."}},
     {{"", "Measure while nothing else uses the card (nvidia-smi lists what does), and compare."}}},

    {"sm-clock", note, "The SM clock was low", "runs.md#sm-clock", find_sm_clock,
     "slow fast mhz top_mhz lost throttle_reasons",
     {{"", "The work's duration follows the SM clock: {slow} at {mhz} MHz, {fast} at {top_mhz} MHz."},
      {"throttle_reasons", "{when}the SM clock averaged {mhz} MHz, against a top of {top_mhz} MHz. Work bound by "
                           "it lost up to {lost}."},
      {"!throttle_reasons", "{when}the SM clock averaged {mhz} MHz, ramping up to {top_mhz} MHz. Work bound by it "
                            "lost up to {lost}."},
      {"", " The card was throttled by {throttle_reasons:throttling}."}},
     {{"throttle_reasons", "Quote the clock with the time, or lock the clock at a rate that the card can hold "
                           "(nvidia-smi --lock-gpu-clocks)."},
      {"", "Warm the GPU up for longer {before_start}, or lock the clock at a rate that the card can hold "
           "(nvidia-smi --lock-gpu-clocks)."}}},

    {"multimodal", note, "The runs do not agree with each other", "runs.md#multimodal", nullptr,
     "modes fastest slowest cause",
     {{"", "The runs fall into {modes} modes: {each_mode}.{mode_causes}"}},
     {{"", "{mode_fix}"},
      {"", "Quote each mode, not their mean. Look for what else differs between the runs: inputs, memory "
           "placement, an autotuner's choice."}}},
  };
  // clang-format on
  return entries;
}

const Entry* entry_named(std::string_view id) {
  const auto found = std::ranges::find(catalogue(), id, &Entry::id);
  return found == catalogue().end() ? nullptr : &*found;
}

}  // namespace truelap::findings
