"""A Ray cluster that talks to nothing but this machine."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

import ray

SETTINGS = {
    "RAY_USAGE_STATS_ENABLED": "0",
    # On any system, this keeps every address on the loopback interface.
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    # On a busy machine, Ray would take a slow start for a failure.
    "RAY_agent_register_timeout_ms": "600000",
    "RAY_health_check_timeout_ms": "600000",
    "RAY_worker_register_timeout_seconds": "600",
    "RAY_worker_niceness": "0",
}


@contextmanager
def local_ray(cpus: int) -> Iterator[None]:
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home,
        mock.patch.dict(os.environ, SETTINGS, HOME=home),
        mock.patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False),
    ):
        # Without this file Ray asks cloud providers' metadata services where it runs, even with usage statistics off.
        Path(home, "ray_bootstrap_config.yaml").write_text("provider: {type: local}")
        ray.init("local", num_cpus=cpus, include_dashboard=False, object_store_memory=500_000_000, _temp_dir=home)
        try:
            yield
        finally:
            ray.shutdown()
