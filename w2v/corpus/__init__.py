"""From text to a vocabulary and word ids."""
