# SPDX-License-Identifier: GPL-2.0
"""Sweeps: a batch of every combination of drives, settings and seeds, and its statistics."""
