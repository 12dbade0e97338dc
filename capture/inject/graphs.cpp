#include "capture/inject/graphs.h"

#include <cstdlib>
#include <memory>

#include "capture/inject/libraries.h"

namespace truelap::inject {
namespace {

void log_nodes(spool::ThreadLog& log, std::uint64_t instance, CUgraph graph, std::size_t count) {
  const std::unique_ptr<CUgraphNode, decltype(&std::free)> nodes(
      static_cast<CUgraphNode*>(std::calloc(count, sizeof(void*))), std::free);
  if (!nodes || cuda.cuGraphGetNodes(graph, nodes.get(), &count) != CUDA_SUCCESS) return;
  std::uint32_t kernels = 0;
  bool has_inner_graph = false;
  for (std::size_t index = 0; index < count; ++index) {
    CUgraphNodeType type = CU_GRAPH_NODE_TYPE_EMPTY;
    CUevent event = nullptr;
    cuda.cuGraphNodeGetType(nodes.get()[index], &type);
    kernels += type == CU_GRAPH_NODE_TYPE_KERNEL;
    // By number: conditional nodes are newer than the oldest headers that build the recorder.
    constexpr int conditional = 13;
    has_inner_graph |= type == CU_GRAPH_NODE_TYPE_GRAPH || static_cast<int>(type) == conditional;
    if (type == CU_GRAPH_NODE_TYPE_EVENT_RECORD && spool::process.control->graph_nodes &&
        cuda.cuGraphEventRecordNodeGetEvent(nodes.get()[index], &event) == CUDA_SUCCESS) {
      log.append(records::GraphEvent{.graph = instance, .event = reinterpret_cast<std::uintptr_t>(event)});
    }
  }
  if (!has_inner_graph) log.append(records::GraphKernels{.count = kernels, .graph = instance});
}

}  // namespace

void describe_graph(spool::ThreadLog& log, CUgraphExec instance, CUgraph graph) {
  const spool::SlowPath slow(log);
  const auto handle = reinterpret_cast<std::uintptr_t>(instance);
  std::size_t nodes = 1;
  cuda.cuGraphGetNodes(graph, nullptr, &nodes);
  log.append(records::Created{.object = nodes == 0 ? records::Object::empty_graph : records::Object::graph,
                              .time = spool::now(),
                              .handle = handle});
  if (nodes > 0) log_nodes(log, handle, graph, nodes);
}

}  // namespace truelap::inject
