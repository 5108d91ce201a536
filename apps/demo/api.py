"""What the demo app offers."""

from .building import create_demo, demo_for, ensure_demo
from .simulation import PLANTED_GAP

__all__ = ["PLANTED_GAP", "create_demo", "demo_for", "ensure_demo"]
