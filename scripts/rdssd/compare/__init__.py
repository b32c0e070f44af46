# SPDX-License-Identifier: GPL-2.0
"""rdssd-compare: from an application to a page that compares drives."""
