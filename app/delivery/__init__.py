"""Outgoing traffic: webhooks, calls to sites' scorers, and email."""
