# Any other argument of Lightning's Trainer may be added, as trainer.num_nodes=2.
max_steps: 30000
max_epochs: null  # passes over the data, if they end before max_steps
accelerator: auto  # a CUDA GPU when there is one
devices: 1
precision: auto  # bf16-mixed where the device computes bfloat16 natively, else 32-true
gradient_clip_val: 10
val_check_interval: 1500  # steps
log_every_n_steps: 50
num_sanity_val_steps: 0
enable_progress_bar: false  # the command has its own
enable_model_summary: false
