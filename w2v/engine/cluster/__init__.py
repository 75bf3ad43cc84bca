"""Training on several machines, through MPI. docs/cluster.md describes the scheme."""
