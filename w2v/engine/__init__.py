"""What every model shares: the schedule, the training loop, executors, replicas and checkpoints."""
