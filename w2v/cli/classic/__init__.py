"""The five commands under the C tools' names: the same jobs, with their messages, layouts and exit codes."""
