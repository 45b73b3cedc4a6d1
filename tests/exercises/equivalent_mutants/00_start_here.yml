first_mean:
  306 is divisible by 3:
    - "(98 + 103 + 105) / 3 -> (98 + 103 + 105) // 3"
