version: 1
failures:
  - signature: checkout-at_most_one-0123456789ab
    issue: https://example.com/issues/1#top
    owner: payments
    expires: 2027-01-31
