"""HTTP, WebSocket and static files."""
