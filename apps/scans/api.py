"""What the scans app offers."""

from .serving import page_urls

__all__ = ["page_urls"]
