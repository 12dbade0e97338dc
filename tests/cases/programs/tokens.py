"""Greedy decoding with a toy language model, reported in tokens a second."""

import time

import torch

BATCH, WIDTH, VOCABULARY, NEW_TOKENS = 512, 4096, 32000, 32
embedding = torch.randn(VOCABULARY, WIDTH, device="cuda")
layers = [torch.randn(WIDTH, WIDTH, device="cuda") / 64 for _ in range(3)]


def generate(tokens, count):
    output = []
    for _ in range(count):
        hidden = embedding[tokens]
        for weights in layers:
            hidden = torch.tanh(hidden @ weights)
        tokens = (hidden @ embedding.T).argmax(-1)
        output.append(tokens)
    return torch.stack(output, 1)


prompt = torch.randint(VOCABULARY, (BATCH,), device="cuda")
generate(prompt, NEW_TOKENS).cpu()
start = time.perf_counter()
text = generate(prompt, NEW_TOKENS)
seconds = time.perf_counter() - start
print(f"generated {text.cpu().numel()} tokens at {BATCH * NEW_TOKENS / seconds:.1f} tokens/s")
