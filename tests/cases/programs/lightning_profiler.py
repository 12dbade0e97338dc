"""Lightning's simple profiler, which the user asks for, beside the timers that Lightning keeps anyway."""

import pytorch_lightning as lightning
import torch
from torch import nn


class Model(lightning.LightningModule):
    def __init__(self):
        super().__init__()
        self.layers = nn.Sequential(nn.Linear(4096, 4096), nn.ReLU(), nn.Linear(4096, 4096))
        self.register_buffer("inputs", torch.randn(8192, 4096))

    def training_step(self, batch, index):
        return self.layers(self.inputs).square().mean()

    def configure_optimizers(self):
        return torch.optim.SGD(self.parameters(), lr=0.01)


trainer = lightning.Trainer(max_steps=12, profiler="simple", logger=False, enable_checkpointing=False)
trainer.fit(Model(), torch.utils.data.DataLoader(range(12)))
