"""Neural language models: Bengio's feed-forward network, and Mikolov's recurrent one."""
