"""Word vectors from a pretrained encoder, such as BERT."""
