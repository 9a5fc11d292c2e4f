"""The readers that ask a hosted model. An SDK is imported only when its reader is built."""

from adapters.readers.hosted.options import HostedOptions
from adapters.readers.hosted.reader import hosted_reader

__all__ = ["HostedOptions", "hosted_reader"]
