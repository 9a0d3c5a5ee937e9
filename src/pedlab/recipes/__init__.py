"""Each method from scenes to a detector, in steps that the workflow can run as separate jobs.

A step draws from a random stream of its own, so `pedlab.train` and the workflow give one model.
"""
