# SPDX-License-Identifier: GPL-2.0
"""Pictures, through gnuplot. Only fio's logs need NumPy, which is slow to load in a guest."""
