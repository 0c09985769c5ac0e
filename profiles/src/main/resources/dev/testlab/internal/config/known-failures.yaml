# Failures that do not fail a run until they expire. A run prints each failure's signature.
#
#   - signature: Checkout-at_most_one_capture-0123456789ab
#     issue: https://example.com/issues/1
#     owner: payments
#     expires: 2027-01-31
version: 1
failures:
