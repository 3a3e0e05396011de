"""The benchmark. It is not part of the test run: python3 manage.py bench [SECTION...]"""
