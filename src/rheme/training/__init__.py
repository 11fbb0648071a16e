"""Makes the shipped weights. Nothing else imports it."""

import rheme.analysis.networks  # noqa: F401 (turns off ONNX Runtime's telemetry before the quantiser imports it)
