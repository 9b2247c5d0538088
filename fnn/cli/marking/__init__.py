"""`fnn grade`: from a course site's download to marks that it can import.

How one file is marked is in fnn.lab.work.grading.
"""
