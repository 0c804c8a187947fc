"""gRPC is read alike in every language."""

from graphify.frameworks.rpcs import link

__all__ = ["link"]
