"""Text to `Document`: windows, the networks on ONNX Runtime, and one decoder for each layer."""
