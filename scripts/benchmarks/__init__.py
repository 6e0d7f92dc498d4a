"""The measurements that scripts/bench.py runs. They need Linux or macOS."""
