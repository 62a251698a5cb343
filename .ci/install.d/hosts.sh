# The programs that host testvet in the tests.
conda_install nvim=0.12.2
conda_install actionlint=1.7.12
conda_install pre-commit=4.7.0
