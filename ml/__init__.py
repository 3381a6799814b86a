import os

# Read when torch loads. Its threads would otherwise spin while they wait for each other, and one busy
# process beside them, such as an import, then makes scoring ten times slower.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
