"""Opening input and writing output, and all that differs between platforms."""
